"""Giving an old variant the keys of its question's new revision."""

import random
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from question_bank.bank import Bank
from question_bank.generation import about_parts, build_parts
from question_bank.language.errors import AuthorError, Redraw
from question_bank.language.params import Param
from question_bank.language.scope import Derived, Value
from question_bank.language.stored import StoredValues
from question_bank.mending.edits import check_keys
from question_bank.parts import Draw
from question_bank.question import Question
from question_bank.variant import Variant

_NO_SOLUTION = "This question was revised after it was set, and its new solution does not fit these figures."


def revised(bank: Bank, question: Question, variant: Variant) -> Variant:
    """Its prompt, exhibits and options stay as they were. Raises AuthorError if the keys cannot be had."""
    if variant.source_revision == question.revision:
        return variant
    kinds = {name: part.kind for name, part in variant.parts.items()}
    if kinds != {name: part.kind for name, part in question.parts.items()}:
        raise AuthorError("the new revision has other parts than the question that was answered")
    values = _values_under(question, variant.values)
    scope = values.scope()
    # The generator is never used: the options are those that the variant has.
    context = Draw(
        scope,
        random.Random(0),
        question.variables,
        frozenset(),
        bank.rules,
        bank.misconceptions,
        variant.parts,
    )
    try:
        parts = build_parts(question.parts, context)
    except Redraw as error:
        raise AuthorError(f"the new revision does not suit these figures: {error}") from error
    check_keys(variant.model_copy(update={"parts": parts}))
    for name, part in parts.items():
        if part.kind == "change" and part.check["unit"] not in dict(variant.parts[name].options):
            raise AuthorError(f"the new unit of “{part.label}” was not on the menu")
    values = values.with_values({name: scope.get(name) for name in parts if name in scope.known()})
    hints, solution = variant.hints, _NO_SOLUTION
    with suppress(AuthorError, Redraw):
        if len(question.hints) >= len(hints):  # as many must stay as may have been paid for
            hints = tuple(scope.fill(hint) for hint in question.hints)
    scope.attach(partial(about_parts, parts))
    with suppress(AuthorError, Redraw):
        solution = scope.fill(question.solution)
    texts = {"hints": hints, "solution": solution, "steps": ()}
    return variant.model_copy(
        update={"revision": question.revision, "parts": parts, "values": values, **texts}
    )


def shows_the_same(question: Question, variant: Variant) -> bool:
    """Whether the new revision would word the prompt as this variant has it."""
    try:
        return _values_under(question, variant.values).scope().fill(question.prompt) == variant.prompt
    except AuthorError, Redraw:
        return False


def _values_under(question: Question, stored: StoredValues) -> StoredValues:
    """The revision's own formulas and record fields, except any that stand behind what was shown."""
    defined: dict[str, Value] = {name: Derived(formula) for name, formula in question.values.items()}
    for name, param in question.params.items():
        defined |= _same_record(name, param, stored)
    unseen = {name: value for name, value in defined.items() if name not in stored.seen}
    return stored.with_values(unseen).model_copy(update={"variables": tuple(question.variables)})


def _same_record(name: str, param: Param, stored: StoredValues) -> Mapping[str, Value]:
    """The record that was drawn, as the revision has it: the one that agrees most with what was shown."""
    records = [
        {f"{name}.{field}": value for field, value in pick.items()}
        for pick in param.one_of or ()
        if isinstance(pick, dict)
    ]

    def likeness(record: Mapping[str, Value]) -> tuple[int, int]:
        written = StoredValues().with_values(record).written
        same = [field for field in record if written[field] == stored.written.get(field)]
        return sum(field in stored.seen for field in same), len(same)

    best = max(map(likeness, records), default=(0, 0))
    alike = [record for record in records if likeness(record) == best]
    return alike[0] if len(alike) == 1 and best[1] else {}
