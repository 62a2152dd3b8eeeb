"""Finds keys that a student could not reach, as the prompt leaves out a random number or rounds a value."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal

from question_bank import expressions
from question_bank.expressions import Node
from question_bank.language.declaration import PLACEHOLDER
from question_bank.language.errors import AuthorError, Redraw
from question_bank.language.scope import Derived, Scope
from question_bank.parts.typed import TypedDeclaration
from question_bank.question import Question
from question_bank.rule import Rule
from question_bank.variant import Variant

_NUMERAL = re.compile(r"-?\d+(\.\d+)?")


def ungiven_faults(question: Question, variant: Variant, rules: Mapping[str, Rule]) -> Iterator[str]:
    """Only for questions that are all numbers, since options and working can show figures too."""
    if question.kinds != ["number"]:
        return
    scope, placeholders = variant.values.scope(), set(PLACEHOLDER.findall(question.prompt))
    for name, part in question.parts.items():
        assert isinstance(part, TypedDeclaration)
        key = part.key_formula(rules)
        for param in sorted(_behind(key, scope) - set(variant.values.seen)):
            if param in question.params and _varies(question, param):
                yield f"parts.{name}: the answer depends on {param}, so put {{{{ {param} }}}} in the prompt"
        if question.exhibits or part.follows:
            continue
        for value in sorted(placeholders & _behind(key, scope)):
            sources = _behind(expressions.name(value), scope) & question.params.keys()
            if not sources.difference(each.partition(".")[0] for each in placeholders):
                continue  # it can be worked out in full
            answer = _from_rounded(key, value, scope)
            if answer is not None and variant.mark({name: f"{answer:.12f}"})[name].verdict != "correct":
                yield (
                    f"parts.{name}: the prompt rounds {value}, and an answer worked from that figure is "
                    f"marked wrong; define it as round(…, 3), or ask for less precision"
                )


def _behind(formula: Node, scope: Scope) -> set[str]:
    """The names that it uses, at first hand or through values."""
    found, waiting = set[str](), set(expressions.names(formula))
    while waiting:
        found.add(name := waiting.pop())
        if isinstance(value := scope.find(name), Derived):
            waiting |= expressions.names(value.formula) - found
    return found


def _varies(question: Question, name: str) -> bool:
    param = question.params[name]
    return param.either_sign or (len(param.one_of) > 1 if param.one_of else param.low != param.high)


def _from_rounded(key: Node, name: str, scope: Scope) -> Decimal | None:
    """The key from a value as the prompt prints it, or None if that loses nothing."""
    with suppress(AuthorError, Redraw):
        printed = scope.fill(f"{{{{ {name} }}}}").replace(",", "").replace("−", "-")
        if _NUMERAL.fullmatch(printed) and Decimal(printed) != scope.number(expressions.name(name)):
            rounded = Scope(pinned={name: Decimal(printed)})
            rounded.attach(scope.find)
            return rounded.number(key)
    return None
