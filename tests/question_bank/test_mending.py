"""Mending the keys of a variant that has been stored."""

import json
import math

import pytest

from question_bank.bank import builtin
from question_bank.generation import draw
from question_bank.language.errors import AuthorError
from question_bank.mending import NewKey, NewPolicy, OptionVerdict, revised, shows_the_same
from question_bank.variant import Variant
from tests.question_bank.authoring import bank_of, variant_of

OPTIONS = """
[parts.answer]
kind = "{kind}"
shuffle = false
options.one = {{ text = "one", right_if = 'true' }}
options.two = {{ text = "two" }}
options.three = {{ text = "three" }}
"""


def stored(variant):
    return Variant.from_json(json.loads(json.dumps(variant.to_json())))


def verdict(variant, response, part="answer"):
    return variant.mark({part: response})[part].verdict


def test_every_built_in_question_can_be_worked_again_from_what_its_variant_stores():
    bank = builtin()
    for question in bank.questions.values():
        variant = stored(draw(bank, question.id, 0))
        again = question.model_copy(update={"revision": "another"})
        mended = revised(bank, again, variant)
        assert mended.to_json()["parts"] == variant.to_json()["parts"], question.id
        assert mended.solution == variant.solution and shows_the_same(again, variant), question.id


def test_a_typed_key_uses_the_figures_as_shown_and_in_full():
    variant = stored(draw(builtin(), "exact-change-from-output", 3))
    mended = NewKey(part="change", formulas=("100*(exp(fit.x.upper) - 1)",)).applied(variant)
    upper = variant.values.find("fit.x.upper")
    assert verdict(mended, f"{100 * math.expm1(upper.full):.1f}", "change") == "correct"
    assert (mended.prompt, mended.exhibits) == (variant.prompt, variant.exhibits)
    assert "withdrawn" in mended.solution and mended.source_revision == variant.revision != mended.revision


def test_a_part_that_follows_a_mended_one_is_mended_too(tmp_path):
    body = """parts.first = { kind = "number", key = '2' }
parts.answer = { kind = "number", key = '10*first', follows = ["first"] }"""
    variant = stored(variant_of(tmp_path, body, prompt="[[first]] [[answer]]"))
    assert verdict(NewKey(part="first", formulas=("3",)).applied(variant), "30") == "correct"


def test_an_interval_that_follows_a_mended_part_is_mended_too(tmp_path):
    body = """parts.first = { kind = "number", key = '20' }
parts.answer = { kind = "interval", key = 'first + end', ends = [-5, 5], follows = ["first"] }"""
    variant = stored(variant_of(tmp_path, body, prompt="[[first]] [[answer]]"))
    assert NewKey(part="first", formulas=("30",)).applied(variant).parts["answer"].answer() == "25.0 | 35.0"


def test_an_interval_takes_a_formula_for_each_end(tmp_path):
    variant = variant_of(tmp_path, """parts.answer = { kind = "interval", key = 'end', ends = [1, 2] }""")
    assert (
        NewKey(part="answer", formulas=("5", "4")).applied(variant).parts["answer"].answer() == "4.00 | 5.00"
    )


def test_accepting_either_keeps_a_coarse_rule_of_thumb_that_was_asked_for(tmp_path):
    body = """parts.answer = { kind = "number", key = '200', approximate = '100', accept = "approximate" }"""
    mended = NewPolicy(part="answer", accept="either").applied(variant_of(tmp_path, body))
    assert verdict(mended, "100") == verdict(mended, "200") == "correct"


@pytest.mark.parametrize(
    ("kind", "change", "right"),
    [
        ("choice", "accepted", {"a", "b"}),
        ("choice", "right", {"b"}),
        ("choices", "accepted", {"a", "a, b"}),
        ("choices", "right", {"a, b"}),
    ],
)
def test_options(tmp_path, kind, change, right):
    variant = variant_of(tmp_path, OPTIONS.format(kind=kind))
    mended = OptionVerdict(part="answer", option="two", verdict=change).applied(variant)
    assert {each for each in ("a", "b", "c", "a, b", "a, c") if verdict(mended, each) == "correct"} == right
    with pytest.raises(AuthorError, match="no option would be right"):
        OptionVerdict(part="answer", option="one", verdict="wrong").applied(variant)


def test_a_revision_mends_a_records_hidden_field_but_nothing_that_was_shown(tmp_path):
    def body(shown, times):
        return f"""params.case.one_of = [{{ name = "only", times = {times} }}]
values.shown = '{shown}'
parts.answer = {{ kind = "number", key = 'shown*case.times' }}"""

    prompt = "{{ case.name }} {{ shown }} [[answer]]"
    variant = stored(variant_of(tmp_path, body(5, 2), prompt=prompt))
    bank = bank_of(tmp_path, body(7, 3), prompt=prompt)
    assert verdict(revised(bank, bank.questions["trial"], variant), "15") == "correct"


def test_a_revision_with_other_parts_is_refused(tmp_path):
    variant = variant_of(tmp_path, OPTIONS.format(kind="choice"))
    bank = bank_of(tmp_path, """parts.answer = { kind = "number", key = '1' }""")
    with pytest.raises(AuthorError, match="other parts"):
        revised(bank, bank.questions["trial"], variant)
