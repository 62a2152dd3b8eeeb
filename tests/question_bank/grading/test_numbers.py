"""Numbers: precision, units, directions, separators and the slips that need no work by the author."""

import random
from decimal import Decimal
from fractions import Fraction

import pytest

from question_bank.expressions import to_text
from question_bank.grading import Rules, prepare

RISE = {"key": "100*(exp(0.2) - 1)", "unit": "percent", "decimals": 1}
FALL = {"key": "-4.63968", "unit": "percent", "decimals": 1}
PROPORTION = {"key": "exp(0.2) - 1", "unit": "proportion"}
FACTOR = {"key": "exp(0.2)", "unit": "factor"}
POINTS = {"key": "10", "unit": "points"}
DOLLARS = {"key": "1221.40", "unit": "dollars", "decimals": 2}
EARLY = {"key": "-306.7 + 106.4*log2(10.3)", "decimals": 1}

# A part, then for each outcome (a diagnosis, or else the verdict) the responses that get it, between bars.
OUTCOMES = [
    (
        RISE,
        "correct",
        "22.1|22.1%|22.1 percent|+22.1 %|22.1% increase|up 22.1%|22.14|22.1 per cent|22.1 PERCENT",
    ),
    (
        RISE,
        "correct",
        "=22.1|≈ 22.1%|about 22.1%|approx. 22.1|~22.1|22.1%.|22.1.|22,1 %|%22.1|２２．１％|22.1 pct",
    ),
    (
        RISE,
        "correct",
        "an increase of 22.1%|increases by 22.1%|a 22.1% rise|22.1% more|goes up by 22.1 percent|↑22.1%",
    ),
    (
        RISE,
        "correct",
        "100(e^0.2 - 1)|100(e^0.2 - 1)%|(100e^.2 - 100)%|2.21e1|221/10|22.1% change",
    ),
    (RISE, "invalid", "-22.1% decrease|down -22.1"),
    (RISE, "proportion-for-percent", "0.221|.2214|0,221|e^0.2 - 1|0.221%"),
    (
        RISE,
        "points-for-percent",
        "22.1 pp|22.1pp|22.1 percentage points|22.1 p.p.|22.1 %-points|up 22.1 points",
    ),
    (RISE, "wrong-sign", "-22.1|22.1% decrease|down 22.1%|−22.1%|a fall of 22.1 percent"),
    (RISE, "too-few-digits", "22|22%|22.0"),
    (RISE, "wrong-base", "58.5|14.9"),
    (RISE, "incorrect", "22.2|0|1|100|20|2.21|221|30 pp|undefined|inf"),
    (
        RISE,
        "invalid",
        "|%|up|12% + 3|19.1 + 3%|22.1%%|$22.1|1.22x|22.1 apples|"
        "up 22.1% lower|22.1 or 22.2|20-25%|22 .1|22. 1",
    ),
    (
        FALL,
        "correct",
        "-4.6|4.6% decrease|down 4.6%|4.6% lower|−4.6 %|- 4.6|minus 4.6|negative 4.6%|falls by 4.6%",
    ),
    (FALL, "correct", "4.6% less|a 4.6 percent drop|-4.6% higher|down 4.6% lower|-4,6|–4.6"),
    (FALL, "invalid", "-4.6% lower|down -4.6|100(e^-0.0475 - 1)% decrease"),
    (FALL, "wrong-sign", "4.6|4.6% higher|(4.6)"),
    (RISE, "invalid", "22.1% per year"),
    (
        {**RISE, "unit_words": ["per year"]},
        "correct",
        "22.1% per year|22.1%/yr|22.1 a year|22.1% each year|22.1% per annum",
    ),
    ({"key": "3162", "digits": 2}, "correct", "3.2 x 10^3|3.2X10^3|3.2x10³"),
    ({"key": "58.1", "unit": "kilowatt-hours"}, "correct", "58.1 kWh"),
    ({"key": "54.6", "unit": "hectares"}, "correct", "54.6 ha"),
    ({"key": "1.5", "form": "number"}, "correct", "1½|1 + 1/2"),
    ({"key": "1.5", "form": "number"}, "wrong-form", "2 - 1/2|0 + 3/2|1 + 0.5|1 + 1/sqrt(4)"),
    ({"key": "0.848", "subject": "R^2"}, "correct", "R² = .848|R2=0.848|r^2 ≈ 0.848"),
    (PROPORTION, "correct", "0.221|.221|22.1%|22.14 percent|0,221|,221|up 22.1%|0.221 increase"),
    (PROPORTION, "percent-for-proportion", "22.1|22.14"),
    (PROPORTION, "too-few-digits", "0.22|22%"),
    (PROPORTION, "incorrect", "0.221%|0.2"),
    (
        FACTOR,
        "correct",
        "1.22|1.22x|1.22 times|122%|1.22×|×1.22|x1.22|1.22X|1.22-fold|a factor of 1.22|e^0.2|1,22",
    ),
    (
        FACTOR,
        "correct",
        "1.22 times as large|1.22 times higher|multiplied by 1.22|122% as large|exp(0.2) times",
    ),
    (FACTOR, "invalid", "122% increase|22% higher|1.22 times lower|1.22 pp"),
    (FACTOR, "incorrect", "122|1|0.22"),
    (
        POINTS,
        "correct",
        "10|10 pp|10 percentage points|10 points|+10 pts|10 percentage-point increase|10.0 ppt",
    ),
    (POINTS, "percent-for-points", "10%|10 percent|up 10 %"),
    (
        DOLLARS,
        "correct",
        "1221.4|$1,221.40|1.221,40|1 221.40|1 221,40|1'221.40|1221,40|1221.40$|$ 1221.4|1\u202f221,4",
    ),
    (
        DOLLARS,
        "correct",
        "1221.40 dollars|1221.40 Dollar|US$1,221.40|1221.40 USD|$1,221.40 dollars|1.2214 thousand|$1.2214k",
    ),
    (DOLLARS, "wrong-sign", "-$1,221.40|$-1221.40|$1221.40 less"),
    (DOLLARS, "invalid", "€1221.40|1221.40 years|1221.40%|1,22,1.40|1,221,40|12 21.40"),
    (
        {"key": "7.5", "unit": "years"},
        "correct",
        "7.5 years|7.5 yrs|7.5y|7.5 year|7½ years|7.5 more years|15/2 years",
    ),
    ({"key": "7.5", "unit": "years"}, "invalid", "7.5 months|7 years 6 months|7 1/2"),
    (
        {"key": "12.5", "unit": "dollars per hour"},
        "correct",
        "$12.50|12.5 dollars per hour|$12.50/hr|$12.50 an hour",
    ),
    ({"key": "12.5", "unit": "dollars per hour"}, "invalid", "$12.50 per year|12.5 hours"),
    (
        {"key": "5", "unit": "thousands of dollars"},
        "correct",
        "5|5 thousand dollars|$5k|5 thousands of dollars",
    ),
    ({"key": "5", "unit": "thousands of dollars"}, "invalid", "5 million"),
    ({"key": "3", "unit": "geese", "unit_words": ["goose"]}, "correct", "3 geese|3 goose"),
    ({"key": "40", "unit": "m²"}, "correct", "40 m²"),
    ({"key": "12", "unit": "deaths per 1,000 births"}, "correct", "12|12 deaths|12 deaths per 1,000 births"),
    (
        {"key": "1234567", "decimals": 0},
        "correct",
        "1,234,567|1.234.567|1 234 567|12,34,567|1.234567e6|1.234567 × 10^6",
    ),
    ({"key": "1054", "decimals": 0}, "correct", "1,054|1054.|1054.4"),
    ({"key": "1054", "decimals": 0}, "incorrect", "1.054"),
    ({"key": "5", "subject": "x"}, "correct", "x = 5|X=5|= 5|x ≈ 5"),
    ({"key": "5", "subject": "x"}, "invalid", "y = 5|2 + 3 = 5|5%|x"),
    # Precision
    ({"key": "2.675", "decimals": 2}, "correct", "2.67|2.68|2.675|2.684|2.6800000"),
    ({"key": "2.675", "decimals": 2}, "incorrect", "2.669|2.685"),
    ({"key": "-2.675", "decimals": 2}, "correct", "-2.67|-2.68"),
    ({"key": "1.005*100", "decimals": 0}, "correct", "100|101"),
    ({"key": "exp(ln(2.5))", "decimals": 0}, "correct", "2|3"),
    ({"key": "7.48", "decimals": 1}, "correct", "7.5|7.43|7.54"),
    ({"key": "100", "digits": 2}, "correct", "100|99.5|104|105|1e2"),
    ({"key": "100", "digits": 2}, "incorrect", "96|99.4|106"),
    ({"key": "99.96", "digits": 3}, "correct", "100|100.4|99.91"),
    ({"key": "0.00012345"}, "correct", "0.000123|1.23e-4|1.23*10^-4"),
    ({"key": "0.00012345"}, "incorrect", "0|0.0001"),
    ({"key": "1", "tolerance": 0.1}, "correct", "0.9|1.1"),
    ({"key": "1", "tolerance": 0.1}, "incorrect", "0.8999|1.1000000000000000000000000000000000001"),
    ({"key": "-0.3", "tolerance": 0.07}, "correct", "-0.321|-0.279"),
    ({"key": "1250", "decimals": -2}, "correct", "1200|1300"),
    ({"key": "10^30 + 1", "decimals": 0}, "correct", "1000000000000000000000000000001|10^30 + 1"),
    ({"key": "ln(1.1) + ln(1/1.1)"}, "correct", "0|0.00|-0|ln(1)|ln 6 - ln 2 - ln 3"),
    ({"key": "ln(1.1) + ln(1/1.1)", "tolerance": 0.01}, "incorrect", "1e-30"),
    ({"key": "0", "decimals": 2}, "correct", "0|0.004"),
    ({"key": "2", "also": ["-2"]}, "correct", "2|-2"),
    # Words
    (
        {"key": "undefined"},
        "correct",
        "undefined|NaN|DNE|does not exist|Doesn’t exist.|not defined|it is undefined|#NUM!",
    ),
    ({"key": "undefined"}, "incorrect", "0|-inf"),
    ({"key": "undefined"}, "invalid", "ln(-5)|1/0"),
    ({"key": "-inf"}, "correct", "-inf|-infinity|−∞|- Inf|negative infinity|minus infinity"),
    ({"key": "-inf"}, "wrong-sign", "inf|∞|+infinity"),
    ({"key": "2"}, "invalid", "9^9^9^9|9^9^9|1e99999|exp(-1e30)|0^0|sqrt(-4)|2 x 1|2x|2a|0.002k|.|2 e e x"),
    ({"key": "3", "unit": "percent per year"}, "correct", "3%|3% a year|3 percent per year|3%/yr"),
    # Slips
    ({"key": "7.767", "decimals": 1}, "truncated", "7.7|7.70"),
    ({"key": "7.767", "decimals": 1}, "incorrect", "8|7|7.71"),
    ({"key": "-7.767", "digits": 3}, "truncated", "-7.76"),
    ({"key": "7.767", "decimals": 3}, "too-few-digits", "7.8|7.77"),
    ({"key": "51740.7", "decimals": 2}, "too-few-digits", "52000|51,700|51741"),
    ({"key": "1.02", "decimals": 2}, "incorrect", "1"),
    ({"key": "0.07", "decimals": 1}, "incorrect", "0"),
    (EARLY, "rounded-early", "50.8|49.9"),
    (EARLY, "incorrect", "55.1|46.8"),
    ({"key": "100*(exp(0.074802) - 1)", "decimals": 2}, "rounded-early", "7.79"),
    ({"key": "1000*exp(0.0748*12)", "decimals": 0}, "rounded-early", "2460"),
    ({"key": "2/7*350.5", "decimals": 2}, "rounded-early", "100.24|101.65"),
    ({"key": "ln(100)", "decimals": 2}, "wrong-base", "2|6.64"),
    ({"key": "log10(1000)"}, "wrong-base", "6.91"),
    ({"key": "100*(2^0.19 - 1)", "decimals": 1}, "wrong-base", "20.9"),
    # Forms
    ({"key": "log(8, 4)", "form": "number"}, "correct", "1.5|3/2|6/4|15e-1|1,5"),
    ({"key": "log(8, 4)", "form": "number"}, "wrong-form", "log(8, 4)|1 + 0.5|ln 8/ln 4|1.5^1"),
    ({"key": "200*1.15", "original": "200*1.15"}, "correct", "230"),
    ({"key": "200*1.15", "original": "200*1.15"}, "wrong-form", "200*1.15|1.15*200 + 0"),
    ({"key": "5", "original": "log2(32)"}, "wrong-form", "log2(32)|1*log_2(32)|log(32, 2) + ln 1"),
]


def outcome(part, response, rules=Rules()):  # noqa: B008
    result = prepare({"kind": "number", **part}).mark(response, rules)
    return result.diagnosis or result.verdict


@pytest.mark.parametrize(("part", "expected", "responses"), OUTCOMES)
def test_outcomes(part, expected, responses):
    found = {response: outcome(part, response) for response in responses.split("|")}
    assert found == dict.fromkeys(found, expected)


@pytest.mark.parametrize(
    ("accept", "slope", "exact", "approximate"),
    [
        ("exact", 0.2, "correct", "approximation-for-exact"),
        ("approximate", 0.2, "exact-for-approximate", "correct"),
        ("either", 0.2, "correct", "correct"),
        ("either", 0.5, "correct", "approximation-too-coarse"),
    ],
)
def test_policies(accept, slope, exact, approximate):
    part = {
        "key": f"100*(exp({slope}) - 1)",
        "approximate": f"100*{slope}",
        "accept": accept,
        "unit": "percent",
    }
    key = prepare({"kind": "number", **part})
    for solution, expected, typed in (
        ("exact", exact, part["key"]),
        ("approximate", approximate, f"{100 * slope}%"),
    ):
        result = key.mark(typed)
        assert (result.diagnosis or result.verdict, result.matched) == (expected, solution)
        assert result.score == (1 if expected == "correct" else Fraction(1, 2))


def test_shown_and_full_coefficients_count_alike():
    part = {
        "key": "100*(exp(0.075) - 1)",
        "also": ["100*(exp(0.074802) - 1)"],
        "approximate": ["7.5", "7.4802"],
        "mistakes": {"ratio-for-change": ["100*exp(0.075)", "100*exp(0.074802)"]},
        "unit": "percent",
        "decimals": 2,
    }
    assert {outcome(part, each) for each in ("7.79", "7.77")} == {"correct"}
    assert {outcome(part, each) for each in ("7.50", "7.48")} == {"approximation-for-exact"}
    assert {outcome(part, each) for each in ("107.79", "107.77")} == {"ratio-for-change"}
    assert outcome(part, "7.76") == "truncated"
    assert outcome(part | {"accept": "approximate"}, "7.77") == "exact-for-approximate"


def test_order_of_diagnoses():
    part = {
        "key": "7.767",
        "decimals": 1,
        "approximate": "7.7",
        "mistakes": {"a": "7.7", "b": "-7.767", "c": "7.8"},
    }
    assert [outcome(part, each) for each in ("7.8", "7.7", "-7.8")] == [
        "correct",
        "approximation-for-exact",
        "b",
    ]


def test_an_answer_that_fits_two_mistakes_gets_no_diagnosis():
    assert outcome({"key": "5", "mistakes": {"a": "-5", "b": "-5.001", "c": "ln(-1)"}}, "-5") == "incorrect"


def test_course_settings():
    comma = Rules(decimal_mark=",")
    assert outcome({"key": "1.054", "decimals": 3}, "1,054", comma) == "correct"
    assert outcome({"key": "1054", "decimals": 0}, "1.054", comma) == "correct"
    assert outcome({"key": "22.14", "decimals": 2}, "22.14", comma) == "correct"
    assert prepare({"kind": "number", "key": "1.054", "decimals": 3}).answer(comma) == "1,054"
    either = {"key": "22.14", "approximate": "20", "accept": "either"}
    assert outcome(either, "20", Rules(closeness=Decimal("0.05"))) == "approximation-too-coarse"
    key = prepare({"kind": "number", "key": "7.767", "decimals": 1})
    for share, verdict in ((Fraction(0), "incorrect"), (Fraction(3, 4), "partial"), (Fraction(1), "correct")):
        result = key.mark("7.7", Rules(credit={"truncated": share}))
        assert (result.verdict, result.score, result.diagnosis) == (verdict, share, "truncated")


def test_the_answer_shown_scores_in_full_and_constant_guesses_rarely_score():
    rng = random.Random(1)
    lucky = 0
    for _ in range(300):
        precision = rng.choice(
            [{"decimals": rng.randint(2, 6)}, {"digits": rng.randint(3, 6)}, {"tolerance": 0.002}]
        )
        key = prepare(
            {"kind": "number", "key": f"exp({rng.uniform(-4, 30):.4f})*{rng.choice([1, -1])}", **precision}
        )
        for rules in (Rules(), Rules(decimal_mark=",")):
            assert key.mark(key.answer(rules), rules).score == 1
        lucky += sum(bool(key.mark(guess).score) for guess in ("0", "1", "100"))
    assert lucky <= 2


def test_preview_shows_the_reading_and_never_depends_on_the_key():
    for response, latex in {
        "down 4.6%": r"-4.6\%",
        "1,054": r"1054\%",
        "ln 2": r"\ln(2)\%",
        "DNE": r"\text{undefined}",
    }.items():
        readings = {prepare({"kind": "number", **part}).read(response) for part in (RISE, FALL)}
        assert [reading.latex for reading in readings] == [latex]
    assert prepare({"kind": "number", **PROPORTION}).read("22.1%").latex == r"22.1\% = 0.221"


def test_what_a_response_stands_for_is_in_the_parts_unit():
    key = prepare({"kind": "number", **PROPORTION})
    assert to_text(key.response_tree("down 4.6%")) == "-0.046"
    assert key.response_tree("undefined") is key.response_tree("4 +") is None


def test_wording_for_a_part():
    key = prepare(
        {"kind": "number", **RISE, "approximate": "20", "mistakes": {"ratio": "100*exp(0.2)", "same": "22.1"}}
    )
    assert (key.instruction, key.answer()) == ("to 1 decimal place", "22.1")
    assert key.wrong_answers() == {"approximation-for-exact": "20.0", "ratio": "122.1"}
    assert key.comparison() == (
        "The exact value is 22.1% and the rule of thumb gives 20.0%, "
        "a gap of 2.1 percentage points (9.7% of the exact value)."
    )
    assert not any("22" in key.mark(typed).message for typed in ("20", "122.1", "0.221", "-22.1", "7"))


def test_unknown_words_after_a_percent_sign_are_named():
    result = prepare({"kind": "number", **RISE}).mark("22.1% per pupil")
    assert result.message.startswith("“per pupil” is not understood")


@pytest.mark.parametrize(
    ("precision", "answer"),
    [({"decimals": 0}, "1e40"), ({"decimals": 2}, "1e40"), ({"digits": 3}, "1.00e40")],
)
def test_a_huge_answer_is_written_without_padding(precision, answer):
    key = prepare({"kind": "number", "key": "10^40", **precision})
    assert key.answer() == answer
    assert key.mark(answer).verdict == "correct"
