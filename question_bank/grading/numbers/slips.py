"""The near misses of a number that the checker works out for itself."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cached_property

from question_bank.expressions import Node, NoValue, number, round_to, value, walk
from question_bank.expressions.arithmetic import FLOATS
from question_bank.expressions.constants import fold_authors_functions
from question_bank.expressions.estimates import estimate
from question_bank.expressions.tree import replace, significant_digits
from question_bank.grading.bases import with_other_bases
from question_bank.grading.numbers.precision import Precision, to_significant, within
from question_bank.grading.numbers.quantities import Amount

_EARLY_ROUNDING_REACH = Decimal("0.05")
_EARLY_ROUNDING_DIGITS = range(2, 9)
_LARGEST_FORMULA = 60  # nodes; the search for early rounding grows with the square of this


class Target:
    """A value that a response may be aiming at: the key, the other solution or a mistake."""

    def __init__(self, formula: Node | str, precision: Precision) -> None:
        self.formula = formula
        self.precision = precision

    @cached_property
    def amount(self) -> Amount | None:
        """None if the formula has no value, as a mistake's may not."""
        try:
            return self.evaluate()
        except NoValue:
            return None

    def evaluate(self) -> Amount:
        if isinstance(self.formula, str):
            return self.formula
        amount = value(self.formula)
        digits = self.digits_for(amount)
        return amount if digits == 25 else value(self.formula, digits)

    def digits_for(self, amount: Decimal) -> int:
        return min(max(25, amount.adjusted() - self.precision.last_place(amount) + 10), 200)

    def fits(self, response: Amount) -> bool:
        amount = self.amount
        if isinstance(amount, Decimal) and isinstance(response, Decimal):
            return self.precision.fits(response, amount)
        return response == amount

    def is_truncation(self, response: Decimal) -> bool:
        return isinstance(self.amount, Decimal) and 0 != response == self.precision.truncated(self.amount)

    def is_short_rounding(self, response: Decimal, typed: Node | None) -> bool:
        """Whether the response is this value, rightly rounded to two digits or more but fewer than asked."""
        amount = self.amount
        if not isinstance(amount, Decimal) or typed is None or not amount:
            return False
        typed = typed.args[0] if typed.op == "neg" else typed
        if typed.op != "number" or significant_digits(typed.text) < 2:
            return False
        places = range(self.precision.last_place(amount) + 1, amount.adjusted())
        return within(response, amount, _EARLY_ROUNDING_REACH) and any(
            response == round_to(amount, place) or abs(response - amount) == Decimal((0, (5,), place - 1))
            for place in places[-30:]
            if response == round_to(response, place)
        )

    def is_early_rounding(self, response: Decimal) -> bool:
        # Twice the reach spares the search for a response that could not round to anything inside it.
        if not isinstance(self.amount, Decimal) or not within(
            response, self.amount, 2 * _EARLY_ROUNDING_REACH
        ):
            return False
        return any(self.precision.fits(response, each) for each in self._rounded_early)

    def is_wrong_base(self, response: Decimal) -> bool:
        return any(self.precision.fits(response, each) for each in self._in_other_bases)

    @cached_property
    def _in_other_bases(self) -> list[Decimal]:
        if isinstance(self.formula, str):
            return []
        return list(_values(with_other_bases(fold_authors_functions(self.formula))))

    @cached_property
    def _rounded_early(self) -> set[Decimal]:
        assert isinstance(self.formula, Node) and isinstance(self.amount, Decimal)
        formula = fold_authors_functions(self.formula)
        inner = [node for node in walk(formula)[1:_LARGEST_FORMULA] if node.op not in ("over", "neg")]
        inner += [
            Node(node.op, node.args[:size]) for node in walk(formula) for size in range(2, len(node.args))
        ][:_LARGEST_FORMULA]
        formulas = [
            _with(formula, node, number(rounded))
            for node in dict.fromkeys(inner)
            for amount in _values([node])
            for rounded in {to_significant(amount, digits) for digits in _EARLY_ROUNDING_DIGITS} - {amount}
        ]
        return {each for each in _values(formulas) if within(each, self.amount, _EARLY_ROUNDING_REACH)}


def _with(formula: Node, old: Node, new: Node) -> Node:
    """Swap a subtree, or the running total at the start of a longer sum or product."""
    size = len(old.args)
    longer = {
        node: Node(node.op, (new, *node.args[size:]))
        for node in (walk(formula) if old.op in ("sum", "product") else ())
        if node.op == old.op and len(node.args) > size and node.args[:size] == old.args
    }
    return replace(formula, {old: new, **longer})


def _values(formulas: list[Node]) -> Iterator[Decimal]:
    """Twelve digits of each that has a value: from floats where they are good enough."""
    for formula in formulas:
        with suppress(NoValue):
            amount, error, _ = estimate(formula, {}, FLOATS)
            if error <= abs(amount) * 1e-12:
                yield Decimal(f"{amount:.12g}")
                continue
        with suppress(NoValue):
            yield value(formula, 12)
