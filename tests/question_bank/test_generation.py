import json
from decimal import Decimal

import pytest

from question_bank.generation import draw
from question_bank.language.errors import AuthorError
from question_bank.variant import Variant
from tests.question_bank.authoring import bank_of, outcome, variant_of

STEP = """
[params]
k = { one_of = [1, 2, 3] }
[parts.answer]
kind = "number"
rule = "log-linear-change"
given = { slope = 0.2, step = 'k', base = 'e' }
decimals = 1
"""
FITTED = """
[models.fit]
outcome = 'ln(y)'
terms = { x = 'x' }
[exhibits.output]
kind = "coefficient-table"
model = "fit"
[parts.answer]
kind = "number"
key = '100*(exp(fit.x.coef) - 1)'
decimals = 5
"""
CHAIN = """
[parts.factor]
kind = "number"
key = 'exp(0.2)'
[parts.change]
kind = "number"
key = '100*(factor - 1)'
follows = ["factor"]
[parts.way]
kind = "choice"
follows = ["factor"]
shuffle = false
options.up = { text = 'Up', right_if = 'factor > 1' }
options.down = { text = 'Down', right_if = 'factor < 1' }
"""


def test_a_seed_decides_the_variant(tmp_path):
    bank = bank_of(tmp_path, STEP, prompt="{{ k }} [[answer]]")
    assert draw(bank, "trial", 7) == draw(bank, "trial", 7)
    assert len({draw(bank, "trial", seed).prompt for seed in range(30)}) == 3


def test_a_target_is_redrawn_until_it_is_apart_from_the_key(tmp_path):
    bank = bank_of(tmp_path, STEP, prompt="{{ k }} [[answer]]", top="targets = ['step-ignored']")
    assert {draw(bank, "trial", seed).prompt[0] for seed in range(30)} == {"2", "3"}


def test_another_mistake_that_meets_the_key_costs_nothing(tmp_path):
    part = draw(bank_of(tmp_path, STEP), "trial", 0, pinned={"k": Decimal(1)}).parts["answer"]
    assert "step-ignored" not in part.wrong_answers()
    assert outcome(part.mark("22.1")) == "correct"


def test_redraws_are_bounded_and_name_their_cause(tmp_path):
    with pytest.raises(AuthorError, match="k > 5 is false"):
        variant_of(tmp_path, STEP, top="require = ['k > 5']")


def test_a_hint_cannot_name_an_answer(tmp_path):
    with pytest.raises(AuthorError, match=r"unknown name answers\.answer"):
        variant_of(tmp_path, STEP, prompt="{{ answers.answer }} [[answer]]")


@pytest.mark.parametrize("style", ["r", "r-tidy", "stata", "statsmodels", "journal"])
def test_a_stored_variant_accepts_work_from_printed_and_from_full_coefficients(tmp_path, style):
    texts = {"prompt": "{{ output }} [[answer]]", "solution": "{{ fit.x.coef }} {{ fit.x.coef.d8 }}"}
    bank = bank_of(tmp_path, FITTED, top="scenario = { shapes = ['log-linear'] }", **texts)
    variant = Variant.from_json(json.loads(json.dumps(draw(bank, "trial", 0, style, "wages").to_json())))
    part, printed = variant.parts["answer"], variant.solution.split()[0]
    assert printed.lstrip("0") in json.dumps(variant.exhibits)
    assert outcome(part.mark(f"100(e^{printed} - 1)")) == "correct"
    assert outcome(part.mark(part.check["also"][0])) == "correct"


def test_later_parts_follow_from_the_students_own_mistake(tmp_path):
    variant = variant_of(tmp_path, CHAIN, prompt="[[factor]] [[change]] [[way]]")
    results = variant.mark({"factor": "0.8", "change": "-20", "way": "b"})
    assert [result.verdict for result in results.values()] == ["incorrect", "correct", "correct"]
    results = variant.mark({"factor": "0.8", "change": "22.1", "way": "a"})
    assert [result.verdict for result in results.values()] == ["incorrect", "correct", "correct"]
    results = variant.mark({"factor": "1.22", "change": "-20", "way": "b"})
    assert [result.verdict for result in results.values()] == ["correct", "incorrect", "incorrect"]


def test_feedback_explains_a_mistake_in_the_variants_numbers_without_the_key(tmp_path):
    variant = draw(bank_of(tmp_path, STEP), "trial", 0, pinned={"k": Decimal(1)})
    feedback = variant.feedback("answer", variant.mark({"answer": "122.1"})["answer"])
    assert "0.2" in feedback and "subtract 1" in feedback and "22.1" not in feedback


def test_feedback_does_not_open_up_a_value(tmp_path):
    body = (
        "[values]\nn = '2^4'\n[parts.answer]\nkind = 'number'\nkey = 'log2(n)'\nmistakes.wrong-base = 'n/2'"
    )
    assert "4" not in variant_of(tmp_path, body).parts["answer"].notes["wrong-base"].split(".")[0]


@pytest.mark.parametrize(("key", "response"), [("undefined", "NaN"), ("-inf", "−∞")])
def test_a_key_may_be_a_word(tmp_path, key, response):
    body = f"[params]\ncase.one_of = [{{ formula = '{key}' }}]\n[parts.answer]\nkind = 'number'\nkey = 'case'"
    part = variant_of(tmp_path, body).parts["answer"]
    assert part.mark(response).score == part.mark(part.shown_answer()).score == 1
