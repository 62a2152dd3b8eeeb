"""Finds keys that a student could not reach, because they rest on a fitted figure that is not on the page."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal

from question_bank import expressions
from question_bank.expressions import Node
from question_bank.expressions.tree import CONDITIONS
from question_bank.language.errors import AuthorError, Redraw
from question_bank.language.scope import Derived, Measured
from question_bank.parts import AnyDeclaration, Part
from question_bank.parts.choice import ChoiceDeclaration, ChoicePart
from question_bank.parts.interval import IntervalDeclaration
from question_bank.parts.typed import TypedDeclaration
from question_bank.plain import describe
from question_bank.question import Question
from question_bank.regression.names.of_fit import PATTERN
from question_bank.regression.names.of_values import SHAPE
from question_bank.rule import Rule
from question_bank.variant import Variant

_NUMERAL = re.compile(r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:e[-+] ?\d{1,3}\b)?")
# A numeral with fewer digits than this must be the very figure, or any 1 would pass for 1.234.
_ROUNDED_DIGITS = 3
_PLOT_VERDICTS = frozenset({*PATTERN, *SHAPE})
# A tiny p is printed only as a bound, and any of these lets a student judge a test.
_EVIDENCE = ("p", "t", "se", "lower")


def unprinted_faults(question: Question, variant: Variant, rules: Mapping[str, Rule]) -> Iterator[str]:
    if not question.models or any(exhibit.kind == "dataset" for exhibit in question.exhibits.values()):
        return
    described, page = describe(variant), _Page(question, variant)
    owners = [("", question.parts, variant.parts, described["prompt"])]
    for index, (declared, step) in enumerate(zip(question.steps, variant.steps, strict=True)):
        owners.append(
            (f"steps.{index + 1}.", declared.parts, step.parts, described["steps"][index]["prompt"])
        )
    for prefix, declarations, parts, text in owners:
        page.read(text)
        for name, declaration in declarations.items():
            formulas = _deciding_formulas(declaration, parts[name], rules)
            is_choice = isinstance(declaration, ChoiceDeclaration)
            for missing in sorted({found for f in formulas for found in page.lacks(f, is_choice)}):
                yield (
                    f"{prefix}parts.{name}: the answer depends on {missing}, which is not shown; "
                    "print it, or work from figures that are"
                )


def _deciding_formulas(declaration: AnyDeclaration, part: Part, rules: Mapping[str, Rule]) -> list[Node]:
    if isinstance(declaration, ChoiceDeclaration) and isinstance(part, ChoicePart):
        return [declaration.options[option.name].right_if for option in part.keys.values() if option.right]
    if isinstance(declaration, TypedDeclaration):
        ends = declaration.ends if isinstance(declaration, IntervalDeclaration) else ()
        return [declaration.key_formula(rules), *ends]
    return list(declaration.working[-1]) if declaration.kind == "derivation" else []


class _Page:
    """The numbers that a student has been shown so far, whichever exhibit or sentence printed them."""

    def __init__(self, question: Question, variant: Variant) -> None:
        self._models, self._scope, self._mentioned = (
            question.models,
            variant.values.scope(),
            variant.values.seen,
        )
        self._numerals: set[Decimal] = set()

    def read(self, text: str) -> None:
        self._numerals |= {Decimal(re.sub("[, ]", "", numeral)) for numeral in _NUMERAL.findall(text)}

    def lacks(self, formula: Node, is_choice: bool) -> Iterator[str]:
        for name in expressions.names(formula):
            value, (owner, _, figure) = self._scope.find(name), name.rpartition(".")
            if isinstance(value, Derived):
                if value.formula.op in CONDITIONS or not self._shows(name):
                    yield from self.lacks(value.formula, is_choice)
            elif name.partition(".")[0] not in self._models or figure in _PLOT_VERDICTS:
                continue
            elif is_choice and name in self._mentioned:
                continue  # a word, such as "rises", can be enough to choose by
            elif is_choice and figure.removeprefix("robust_") in ("p", "significant"):
                errors = "robust_" if figure.startswith("robust_") else ""
                if not any(self._shows(f"{owner}.{errors}{evidence}") for evidence in _EVIDENCE):
                    yield name
            elif isinstance(value, Measured) and not self._shows(name):
                yield name

    def _shows(self, name: str) -> bool:
        # A formula with a student's variable in it is no number.
        with suppress(AuthorError, Redraw):
            size = abs(self._scope.number(expressions.name(name)))
            return any(_is_rounding(numeral, size) for numeral in self._numerals)
        return False


def _is_rounding(numeral: Decimal, value: Decimal) -> bool:
    _, digits, exponent = numeral.as_tuple()
    margin = Decimal(5).scaleb(int(exponent) - 1) if len(digits) >= _ROUNDED_DIGITS else 0
    return abs(numeral - value) <= margin
