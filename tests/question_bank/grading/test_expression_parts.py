"""What an expression part adds to equivalence: forms, solutions, slips, and following an earlier answer."""

import pytest

from question_bank.expressions import number, parse_formula
from question_bank.grading import PartError, Rules, follow_through, prepare

POSITIVE = dict.fromkeys("xyz", "positive") | dict.fromkeys("ab", "real")
EXPAND = {"key": "ln(5) + 3*ln(x) + ln(y)/2 - 2*ln(z)", "form": "expanded"}
CHANGE = {
    "key": "100*(exp(b) - 1)",
    "approximate": "100*b",
    "unit": "percent",
    "mistakes": {"ratio": "100*exp(b)"},
}

OUTCOMES = [
    (EXPAND, "correct", "0.5ln y - 2ln z + 3ln x + ln5;3ln|x| + (ln y - 4ln z)/2 + ln 10 - ln 2"),
    (
        EXPAND,
        "wrong-form",
        "ln(5x^3 √y/z^2);ln5 + ln(x^3) + ln(y)/2 - 2ln z;ln(5x) + 2ln x + ln(y)/2 - 2ln z",
    ),
    (EXPAND, "rounded-constant", "1.609 + 3ln x + 0.5ln y - 2ln z"),
    (
        {"key": "ln(x) + ln(y)", "form": "expanded"},
        "wrong-form",
        "ln(xy + 0);ln(xy);ln(x + 0) + ln y;1/log_(xy)(e)",
    ),
    ({"key": "ln(x) + ln(x + 2*y)", "form": "expanded"}, "correct", "ln(2y + x) + ln x;ln x + ln(x + y + y)"),
    ({"key": "ln(x) + ln(x + 2*y)", "form": "expanded"}, "wrong-form", "ln(x^2 + 2xy);ln(x(x + 2y))"),
    ({"key": "ln(x^2/y)", "form": "single-log"}, "correct", "log(x*x/y);ln(x^2 y^-1);log_e(x²/y)"),
    (
        {"key": "ln(x^2/y)", "form": "single-log"},
        "wrong-form",
        "-ln(y/x^2);2ln(x/√y);ln(x^2/y) + 0;ln(e^(2ln x - ln y))",
    ),
    ({"key": "ln(e^2*x)", "form": "single-log"}, "correct", "ln(x exp(2))"),
    ({"key": "x^2", "form": "no-logs"}, "correct", "x*x;(x^4)^(1/2)"),
    ({"key": "x^2", "form": "no-logs"}, "wrong-form", "e^(2ln x);x^log2(4);x^2 e^0"),
    ({"key": "3/2", "form": "number"}, "correct", "1.5;3/2"),
    ({"key": "3/2", "form": "number"}, "wrong-form", "log(8, 4);3x/(2x)"),
    ({"key": "exp(a + b)", "form": "single-power"}, "correct", "e^(b + a)"),
    ({"key": "exp(a + b)", "form": "single-power"}, "wrong-form", "e^a e^b;(e^a e^b)^1;exp(ln(e^a e^b))"),
    ({"key": "exp(a)/exp(b)", "form": "split-powers"}, "correct", "e^a/e^b;e^a e^-b"),
    ({"key": "exp(a)/exp(b)", "form": "split-powers"}, "wrong-form", "e^(a - b);e^(2(a - b)/2);1/e^(b - a)"),
    ({"key": "ln(x)/ln(2)", "form": "natural-logs"}, "wrong-form", "log2(x);log10(x)/log10(2)"),
    ({"key": "x*y", "original": "exp(ln(x) + ln(y))"}, "correct", "yx"),
    (
        {"key": "x*y", "original": "exp(ln(x) + ln(y))"},
        "wrong-form",
        "exp(ln x + ln y);e^(log y + log x);1*e^(ln x + ln y + 0);"
        "2e^(ln(x*1) + ln y)/2 + x - x;√(exp(ln x + ln y)^2)",
    ),
    ({"key": "2*ln(x)", "original": "ln(x) + ln(x)"}, "correct", "2ln x"),
    ({"key": "2*ln(x)", "original": "ln(x) + ln(x)"}, "wrong-form", "ln x + ln x"),
    ({"key": "ln(x)/2 + ln(x)/2", "original": "ln(x)"}, "correct", "ln(x)/2 + ln(x)/2"),
    (CHANGE, "correct", "100(e^b - 1);100(e^b - 1)%;= 100e^b - 100;100 expm1(b)"),
    (CHANGE, "approximation-for-exact", "100b;100b%"),
    (CHANGE, "ratio", "100e^b"),
    (CHANGE, "proportion-for-percent", "e^b - 1"),
    (CHANGE, "wrong-sign", "100(1 - e^b)"),
    (CHANGE, "wrong-base", "100(10^b - 1);100(2^b - 1)"),
    (CHANGE, "invalid", "y = 100b;100(e^k - 1);ln(-5);b/0;sqrt(-1 - b^2);ln(-x);1/(x - x);x^9^9^9^9"),
    (CHANGE, "incorrect", "0;1;100;sqrt(b - 1e6);sqrt(1 - (b - 500)^2)"),
    (CHANGE | {"accept": "approximate"}, "exact-for-approximate", "100(e^b - 1)"),
    (CHANGE | {"accept": "either"}, "correct", "100b;100(e^b - 1)"),
    (CHANGE | {"accept": "either", "variables": {"b": [0, 0.2]}}, "correct", "100b"),
    (CHANGE | {"accept": "either", "variables": {"b": [0, 0.5]}}, "approximation-too-coarse", "100b"),
    ({"key": "ln(x)/ln(10)"}, "wrong-base", "log(x)"),
    ({"key": "sqrt(x)", "also": ["-sqrt(x)"]}, "correct", "√x;-√x"),
    ({"key": "x", "mistakes": {"one": "2*x", "other": "x + x"}}, "incorrect", "2x"),
    ({"key": "a + b*x", "subject": "y"}, "correct", "y = a + bx;y=a+bx;ŷ = a + bx;= a + bx;y_hat = a + bx"),
    ({"key": "a + b*x", "subject": "ln(y)"}, "correct", "ln y = a + bx;log(y) = a + bx"),
    ({"key": "a + b*x", "subject": "y"}, "invalid", "z = a + bx;y = a + bx = bx + a;y ="),
    ({"key": "log2(x)"}, "correct", "log(x, base = 2);= log(x, base=2)"),
    ({"key": "round(2.675, 2)*x"}, "correct", "2.68x"),
]


@pytest.mark.parametrize(("part", "expected", "responses"), OUTCOMES)
def test_outcomes(part, expected, responses):
    key = prepare({"variables": POSITIVE, **part})
    results = {response: key.mark(response) for response in responses.split(";")}
    assert {typed: each.diagnosis or each.verdict for typed, each in results.items()} == dict.fromkeys(
        results, expected
    )
    assert key.mark(key.answer()).score == 1


def test_wording_for_a_part():
    key = prepare({"variables": {"b": "real"}, **CHANGE})
    assert key.wrong_answers() == {"approximation-for-exact": "100*b", "ratio": "100*exp(b)"}
    assert key.comparison().endswith("At b = 0.2 they give 22.14 and 20, a gap of 2.14.")
    assert prepare({"variables": POSITIVE, **EXPAND}).instruction == "fully expanded"
    assert prepare({"key": "log(2, 8)", "form": "number"}).answer() == "1/3"


def test_a_wrong_answer_is_told_how_it_was_read():
    assert (
        "Only 2 is read as the power"
        in prepare({"key": "exp(2*x)", "variables": POSITIVE}).mark("e^2x").message
    )


def test_the_answer_shown_scores_under_a_decimal_comma():
    key, comma = prepare({"key": "1.054^x", "variables": POSITIVE}), Rules(decimal_mark=",")
    assert key.mark(key.answer(comma), comma).score == key.mark("1,054^x", comma).score == 1


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ([], "must be an object"),
        ({}, "needs `key`"),
        ({"key": "2x"}, "character 2"),
        ({"key": True}, "must be a formula"),
        ({"key": "x"}, "not one of the part's `variables`"),
        ({"key": "ln(-x)", "variables": {"x": "positive"}}, "no value anywhere"),
        ({"key": "x", "variables": ["x"]}, "must map names"),
        ({"key": "x", "variables": {"x": "complex"}}, "positive, negative"),
        ({"key": "x", "variables": {"x": [2, 1]}}, "low end below"),
        ({"key": "x", "variables": {"x": [0, float("nan")]}}, "must be a number"),
        ({"key": "1", "variables": {"e": "real"}}, "cannot name a variable"),
        ({"key": "max(x, 0)", "variables": {"x": "real"}}, "students cannot type"),
        ({"key": "1", "kind": "essay"}, "`kind` must be one of"),
        ({"key": "1", "form": "pretty"}, "`form` must be one of"),
        ({"key": "1", "accept": "approximate"}, "no `approximate`"),
        ({"key": "1", "mistakes": {"a": "1 +"}}, "`mistakes.a`"),
        ({"kind": "number", "key": "1/0"}, "divides by zero"),
        ({"kind": "number", "key": "1", "decimals": 1, "digits": 2}, "only one of"),
        ({"kind": "number", "key": "1", "decimals": 1.5}, "whole number"),
        ({"kind": "number", "key": "1", "digits": True}, "must be a number"),
        ({"kind": "number", "key": "1", "tolerance": -0.1}, "relative"),
        ({"kind": "number", "key": "1", "unit": 5}, "short text"),
    ],
)
def test_a_bad_part_is_refused_with_its_cause(part, cause):
    with pytest.raises(PartError, match=cause):
        prepare(part)


PERCENT = {
    "kind": "number",
    "key": "100*(exp(slope) - 1)",
    "approximate": "100*slope",
    "unit": "percent",
    "decimals": 1,
}


def test_a_later_part_follows_the_students_own_answer():
    earlier = {"slope": parse_formula("0.3")}
    result = follow_through(PERCENT, earlier, "35.0%")
    assert (result.verdict, result.score) == ("correct", 1)
    assert "your earlier answer" in result.message
    assert [follow_through(PERCENT, earlier, typed) for typed in ("22.1", "30", "35 +")] == [None] * 3


def test_an_expression_can_be_followed():
    part = {"key": "exp(line)", "variables": POSITIVE}
    assert follow_through(part, {"line": parse_formula("a - b*ln(x)")}, "e^a/x^b").score == 1


@pytest.mark.parametrize(
    ("key", "earlier", "response"),
    [
        ("100*(exp(v) - 1)", 0, "0"),
        ("250*v", 1, "250"),
        ("ln(v)", 1, "0"),
        ("ln(v)", -2, "undefined"),
        ("7/(v - 2)", 2, "inf"),
    ],
)
def test_nothing_follows_from_an_answer_that_makes_the_part_trivial_or_impossible(key, earlier, response):
    assert follow_through({"kind": "number", "key": key}, {"v": number(earlier)}, response) is None
