import pytest

from question_bank.generation import draw
from question_bank.grading import Rules
from tests.question_bank.authoring import bank_of, outcome, variant_of

CHANGE = """
[parts.answer]
kind = "change"
rule = "log-log-change"
given = { slope = -0.4984531, percent = 10 }
other_unit = "deaths"
decimals = 1
"""
INTERVAL = """
[parts.answer]
kind = "interval"
rule = "log-linear-change"
given = { slope = 'end', step = 1, base = 'e' }
ends = [0.06052391, 0.08907932]
mistaken_ends.symmetric-interval = ['5.5', '10.1']
decimals = 2
"""
POOL = """
[parts.answer]
kind = "{kind}"
show = 3
[parts.answer.options]
one = {{ text = 'True one', right_if = true }}
two = {{ text = 'True two', right_if = true }}
sum = {{ text = 'False sum', mistake = "log-of-sum", why = 'Try u = v = 1.' }}
product = {{ text = 'False product', mistake = "product-of-logs" }}
other = {{ text = 'False other' }}
"""


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("4.6 | percent | lower", "correct"),
        ("4.6% | percent | lower", "correct"),
        ("4,64 | percent | lower", "correct"),
        ("-4.6 | percent | higher", "correct"),
        ("100(1 - 1.1^-0.4984531) | percent | lower", "correct"),
        ("-4.6 | percent | lower", "invalid"),
        ("100(1.1^-0.4984531 - 1) | percent | lower", "invalid"),
        ("-4.6 | percent | higher", "correct"),
        ("4.6 | percent | higher", "wrong-sign"),
        ("4.6 | points | lower", "points-for-percent"),
        ("4.6 | deaths | lower", "wrong-unit"),
        ("5.0 | percent | lower", "approximation-for-exact"),
        ("5.0 | deaths | lower", "incorrect"),
        ("95.4 | percent | higher", "ratio-for-change"),
        ("4.8 | percent | lower", "compounded-one-percent"),
        ("4.6% lower | percent | lower", "invalid"),
        ("4.6 |  | lower", "invalid"),
        ("undefined | percent | lower", "invalid"),
        ("4.6", "invalid"),
    ],
)
def test_change(tmp_path, response, expected):
    assert outcome(variant_of(tmp_path, CHANGE).parts["answer"].mark(response)) == expected


def test_a_change_shows_no_unit_until_it_is_answered(tmp_path):
    part = variant_of(tmp_path, CHANGE).parts["answer"]
    assert (part.unit, part.shown_answer()) == ("", "4.6% lower")


def test_a_change_follows_the_courses_decimal_mark(tmp_path):
    part = variant_of(tmp_path, CHANGE).parts["answer"]
    assert outcome(part.mark("4,640 | percent | lower", Rules(decimal_mark=","))) == "correct"


@pytest.mark.parametrize(
    ("response", "expected", "score"),
    [
        ("6.24 | 9.32", "correct", 1),
        ("9.32% | 6.24%", "correct", 1),
        ("6.05 | 8.91", "approximation-for-exact", 0.5),
        ("106.24 | 109.32", "ratio-for-change", 0),
        ("5.5 | 10.1", "symmetric-interval", 0),
        ("6.24 | 77", "partial", 0.5),
        ("6.24 | ", "invalid", None),
        ("6.24 | 9.3.2", "invalid", None),
    ],
)
def test_interval(tmp_path, response, expected, score):
    result = variant_of(tmp_path, INTERVAL).parts["answer"].mark(response)
    assert (outcome(result), result.score) == (expected, score)


def test_one_choice_draws_one_right_option_and_every_target(tmp_path):
    bank = bank_of(tmp_path, POOL.format(kind="choice"), top="targets = ['log-of-sum']")
    parts = [draw(bank, "trial", seed).parts["answer"] for seed in range(40)]
    assert {part.answer() for part in parts} == {"a", "b", "c"}
    assert {part.shown_answer() for part in parts} == {"True one", "True two"}
    for part in parts:
        result = part.mark(part.wrong_answers()["log-of-sum"])
        assert result.diagnosis == "log-of-sum" and "Try u = v = 1." in part.feedback(result)
        assert [outcome(part.mark(response)) for response in ("", "z", "a, b")] == ["invalid"] * 3


def test_several_choices_are_all_or_nothing(tmp_path):
    bank = bank_of(tmp_path, POOL.format(kind="choices"))
    parts = (draw(bank, "trial", seed).parts["answer"] for seed in range(40))
    part = next(part for part in parts if "," in part.answer())
    first, second = part.answer().split(", ")
    assert [part.mark(response).score for response in (f"{second},{first}", first, "a, b, c")] == [1, 0, 0]


DERIVATION = """
[params]
k = { one_of = [3] }
[variables]
x = "real"
y = "positive"
[parts.answer]
kind = "derivation"
start = 'ln(y) = 2 + k*x'
working = ['y = exp(2 + k*x)', 'y = exp(2)*exp(k*x)']
form = "split-powers"
mistakes.exp-of-sum = 'y = exp(2) + exp(k*x)'
"""


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("y = e^(2 + 3x)\ny = e^2 e^(3x)", "correct"),
        ("y = e^(2 + 3x)\ny = e^2 + e^(3x)", "exp-of-sum"),
        ("y = e^(2 + 3x)", "wrong-form"),
    ],
)
def test_derivation(tmp_path, response, expected):
    part = variant_of(tmp_path, DERIVATION, top="targets = ['exp-of-sum']").parts["answer"]
    assert outcome(part.mark(response)) == expected
    assert part.mark(part.answer()).score == 1


@pytest.mark.parametrize("key", ["1.054", "1054"])
@pytest.mark.parametrize("mark", [".", ","])
def test_the_shown_answer_scores_under_either_decimal_mark(tmp_path, key, mark):
    part = variant_of(tmp_path, f"[parts.answer]\nkind = 'number'\nkey = {key}\ndigits = 4").parts["answer"]
    rules = Rules(decimal_mark=mark)
    assert part.mark(part.shown_answer(rules), rules).score == 1


def test_another_right_value_is_worked_out_for_each_end(tmp_path):
    part = variant_of(tmp_path, INTERVAL + "also = ['1000*end']").parts["answer"]
    assert outcome(part.mark("60.52 | 89.08")) == "correct"


@pytest.mark.parametrize("key", ["key = 'k'", "key = '7'\napproximate = 'k'\naccept = 'approximate'"])
def test_feedback_leaves_out_a_formula_that_would_print_the_key(tmp_path, key):
    body = f"[values]\nk = '2 + 4'\n[parts.answer]\nkind = 'number'\n{key}\n"
    variant = variant_of(tmp_path, body + "mistakes = { change-for-ratio = 'k - 1', wrong-row = '4*3' }")
    part = variant.parts["answer"]
    assert part.mark("5").diagnosis == "change-for-ratio"
    assert "6" not in part.feedback(part.mark("5"))
    assert part.feedback(part.mark("12")).startswith("Your answer matches")


def test_a_factor_has_no_word_beside_its_box_but_may_be_typed_with_one(tmp_path):
    part = variant_of(tmp_path, "[parts.answer]\nkind = 'number'\nkey = '3'\nunit = 'factor'").parts["answer"]
    assert (part.unit, part.shown_answer()) == ("", "3.00")
    assert part.mark("3 times").verdict == "correct"


def test_a_number_may_be_typed_after_its_subject(tmp_path):
    part = variant_of(tmp_path, 'parts.answer = { kind = "number", key = 5, subject = "x" }').parts["answer"]
    assert [outcome(part.mark(typed)) for typed in ("x = 5", "x = 6", "y = 5")] == [
        "correct",
        "incorrect",
        "invalid",
    ]


@pytest.mark.parametrize(
    ("response", "score"),
    [("25 | 35", 1), ("35 | 25", 1), ("15 | 25", 1), ("15 | 35", 0.5), ("35 | 99", 0.5), ("98 | 99", 0)],
)
def test_an_interval_follows_from_an_earlier_wrong_answer(tmp_path, response, score):
    body = """parts.centre = { kind = "number", key = '20' }
parts.answer = { kind = "interval", key = 'centre + end', ends = [-5, 5], follows = ["centre"] }"""
    variant = variant_of(tmp_path, body, prompt="[[centre]] [[answer]]")
    assert variant.mark({"centre": "30", "answer": response})["answer"].score == score
