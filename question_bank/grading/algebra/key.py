"""Marks an expression."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from question_bank.expressions import (
    Node,
    NoValue,
    names,
    number,
    parse_response,
    tidy,
    to_latex,
    to_text,
    value,
)
from question_bank.expressions.arithmetic import FLOATS
from question_bank.expressions.constants import AUTHORS_ONLY, fold_authors_functions
from question_bank.expressions.tree import apply, divide
from question_bank.grading import fields
from question_bank.grading.algebra.domains import Point, Space
from question_bank.grading.algebra.equivalence import Comparison, LastingFunction, compare, missing_value
from question_bank.grading.algebra.functions import Budget, Function, OutOfWork
from question_bank.grading.algebra.rounded_constants import rounding_in
from question_bank.grading.bases import with_other_bases
from question_bank.grading.diagnoses import diagnosed
from question_bank.grading.forms import FORMS, is_plain_number, types_back
from question_bank.grading.key import Key, answer_start, no_value, wrong_form
from question_bank.grading.results import (
    CORRECT,
    DEFAULT_RULES,
    INCORRECT,
    NOTHING,
    UNDECIDED,
    PartError,
    Reading,
    Result,
    Rules,
    with_notes,
)
from question_bank.grading.solutions import Solutions

_HUNDRED = number(100)
_THOUSANDS = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2}\.[0-9]{3}(?![0-9])")


def declared_function(given: object, field: str, space: Space) -> Function:
    kind = LastingFunction if field in ("key", "approximate") else Function
    function = kind(fields.formula(given, field, space.variables), space)
    if not any(node.op in AUTHORS_ONLY for node in function.nodes):
        return function
    try:
        return kind(fold_authors_functions(function.tree), space)
    except NoValue:
        raise PartError(
            f"`{field}` may use min, max, round, comparisons and the like only on numbers that have a value, "
            "since students cannot type them."
        ) from None


def require_value(function: Function, field: str) -> None:
    if reason := missing_value(function, Budget()):
        raise PartError(f"`{field}` has no value anywhere on its domain, because {reason}.")


def read_function(
    text: str, start: int, space: Space, rules: Rules, budget: Budget
) -> tuple[Function, tuple[str, ...]]:
    tree, notes = parse_response(text, space.variables, rules.decimal_mark, start)
    function = Function(tree, space)
    if reason := missing_value(function, budget):
        raise no_value(reason, notes, text, start)
    return function, notes


def has_form(form: str, response: Node, key: Function, budget: Budget) -> bool:
    def equal(first: Node, second: Node) -> bool:
        return bool(compare(Function(first, key.space), Function(second, key.space), budget).equal)

    return FORMS[form].test(response, key.tree, equal)


def where_it_fails(comparison: Comparison, variables: frozenset[str]) -> str:
    """For a response that is right on only part of the domain: where it is not, and why."""
    point = comparison.witness
    if point is None or not (comparison.reason or comparison.agreed_elsewhere) or not variables:
        return ""
    places = [each for each in zip(point.variables, point.coordinates, strict=True) if each[0] in variables]
    near = ", ".join(f"{variable} = {amount:.4g}" for variable, amount in places)
    negative = " and ".join(variable for variable, amount in places if amount < 0)
    allowed = f" In this question {negative} can be negative." if negative else ""
    if comparison.reason:
        return f"It has no value near {near}, because there {comparison.reason}.{allowed}"
    return f"It works for some values but not for all: try {near}.{allowed}"


class ExpressionKey(Key):
    def __init__(self, line: fields.Line) -> None:
        self.space = space = Space.of(line)
        self.solutions = Solutions(line, lambda given, field: declared_function(given, field, space))
        require_value(self.solutions.exact[0], "key")
        for function in self.solutions.approximate:
            require_value(function, "approximate")
        self.subject = fields.text(line.get("subject"), "subject")
        self.unit = fields.text(line.get("unit"), "unit")
        self.tolerance = fields.tolerance(line)
        self.form = fields.choice(line, "form", FORMS)
        self.original = fields.original(line)
        self.instruction = FORMS[self.form].instruction if self.form else ""

    def _function(self, text: str, rules: Rules, budget: Budget) -> tuple[Function, tuple[str, ...]]:
        if self.unit == "percent":
            text = text.rstrip().removesuffix("%")
        return read_function(text, answer_start(text, self.subject), self.space, rules, budget)

    def _read(self, text: str, rules: Rules) -> Reading:
        function, notes = self._function(text, rules, Budget())
        latex = to_latex(function.tree)
        if self.unit == "percent":
            latex = rf"\left({latex}\right)\%" if function.tree.op == "sum" else rf"{latex}\%"
        return Reading(True, latex, notes)

    def _tree(self, text: str, rules: Rules) -> Node:
        return self._function(text, rules, Budget())[0].tree

    def _mark(self, text: str, rules: Rules) -> Result:
        budget = Budget()
        response, notes = self._function(text, rules, budget)
        result = self._by_value(response, rules, budget)
        if result.score:
            key = self.solutions.wanted[0]
            if self.form and not has_form(self.form, response.tree, key, budget):
                return wrong_form(self.form, result, rules)
            if self.original and types_back(response.tree, self.original, key.tree):
                return wrong_form("", result, rules)
        return with_notes(result, notes)

    def _by_value(self, response: Function, rules: Rules, budget: Budget) -> Result:
        comparisons: dict[Function, Comparison] = {}

        def fits(candidate: Function) -> bool:
            comparisons[candidate] = found = compare(candidate, response, budget)
            return found.equal is True

        def close_enough() -> bool:
            return self._worst_gap <= rules.closeness

        solutions = self.solutions
        result = solutions.match(fits, close_enough, rules)
        if result is not None and result.verdict == "correct":
            return result
        if any(
            comparisons.get(each, (False,))[0] is None for each in solutions.exact + solutions.approximate
        ):
            return UNDECIDED
        if result is not None:
            return result
        right = solutions.right(close_enough)
        with suppress(OutOfWork):
            for candidate in right:
                rounding = rounding_in(candidate, response, self.tolerance, budget)
                if rounding == "tolerated":
                    return CORRECT["exact" if candidate in solutions.exact else "approximate"]
                if rounding:
                    return diagnosed("rounded-constant", rules)
        key = solutions.wanted[0]
        for slip, candidate in self._slips:
            if fits(candidate):
                return diagnosed(slip, rules)
        if comparisons[key].agreed_elsewhere or comparisons[key].reason:
            failure = where_it_fails(comparisons[key], names(response.tree) or names(key.tree))
            return Result("incorrect", NOTHING, message=f"That is not right. {failure}".strip())
        return INCORRECT

    @cached_property
    def _slips(self) -> list[tuple[str, Function]]:
        slips = []
        for key in (each.tree for each in self.solutions.wanted[:4]):
            if self.unit == "percent":
                slips.append(("proportion-for-percent", divide(key, _HUNDRED)))
            if self.unit == "proportion":
                slips.append(("percent-for-proportion", apply("product", _HUNDRED, key)))
            slips.append(("wrong-sign", apply("neg", key)))
            slips += [("wrong-base", each) for each in with_other_bases(key)]
        return [(slip, Function(tree, self.space)) for slip, tree in slips]

    @cached_property
    def _worst_gap(self) -> float:
        """The approximation's largest relative error, where the variables have ends to measure it between."""
        exact, rough = self.solutions.exact[0], self.solutions.approximate[0]
        axes = [self.space.variables.index(each) for each in sorted(names(exact.tree) | names(rough.tree))]
        if not all(self.space.domains[axis].bounded for axis in axes):
            return 0.0
        corners = self.space.points[:1]
        for axis in axes[:6]:
            corners = [point.moved(axis, end) for point in corners for end in self.space.domains[axis][:2]]
        pairs = filter(None, map(self._both_at, corners + self.space.points))
        return max((abs(b - a) / abs(a) - 1e-12 for a, b in pairs if a), default=0.0)

    def _both_at(self, point: Point) -> tuple[float, float] | None:
        exact, rough = (
            each[0].at(point, FLOATS, Budget()) for each in (self.solutions.exact, self.solutions.approximate)
        )
        return None if isinstance(exact, NoValue) or isinstance(rough, NoValue) else (exact[0], rough[0])

    def _typed(self, function: Function, rules: Rules) -> str:
        tree = tidy(function.tree)
        if self.form == "number" and not is_plain_number(tree):
            with suppress(NoValue):
                tree = _as_fraction(value(tree))
        return typed_text(tree, rules)

    def answer(self, rules: Rules = DEFAULT_RULES) -> str:
        return self._typed(self.solutions.wanted[0], rules)

    def _wrong_answers(self, rules: Rules) -> Iterable[tuple[str, str]]:
        return ((diagnosis, self._typed(each, rules)) for diagnosis, each in self.solutions.wrong())

    def comparison(self) -> str | None:
        if not self.solutions.approximate:
            return None
        exact, rough = self.solutions.exact[0].tree, self.solutions.approximate[0].tree
        both = f"The exact answer is {to_text(tidy(exact))} and the rule of thumb is {to_text(tidy(rough))}."
        example = tuple(domain.example for domain in self.space.domains)
        values = self._both_at(Point(self.space.variables, example))
        if values is None:
            return both
        used = names(exact) | names(rough)
        at = " and ".join(
            f"{each} = {x:g}" for each, x in zip(self.space.variables, example, strict=True) if each in used
        )
        gives = f"At {at} they give" if at else "They come to"
        return (
            f"{both} {gives} {values[0]:.4g} and {values[1]:.4g}, a gap of {abs(values[0] - values[1]):.3g}."
        )


def _as_fraction(amount: Decimal) -> Node:
    """A value as it stands if it is a short decimal, or else as the fraction that it rounds."""
    if len(amount.as_tuple().digits) < 20:
        return number(amount)
    ratio = Fraction(amount).limit_denominator(10**9)
    quotient = divide(number(abs(ratio.numerator)), number(ratio.denominator))
    return apply("neg", quotient) if ratio < 0 else quotient


def typed_text(tree: Node, rules: Rules) -> str:
    """Under a decimal comma 1.054 would be a thousand and fifty-four, so it gains a zero."""
    text = to_text(tree)
    return text if rules.decimal_mark == "." else _THOUSANDS.sub(r"\g<0>0", text)
