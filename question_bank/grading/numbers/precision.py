"""When a number is near enough to another. All of it is exact decimal arithmetic."""

from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal

from question_bank.expressions import round_to
from question_bank.expressions.constants import EXACT
from question_bank.grading import fields
from question_bank.grading.results import PartError

_MOST_DIGITS = 50


def to_significant(amount: Decimal, digits: int) -> Decimal:
    return round_to(amount, amount.adjusted() - digits + 1)


def gap(first: Decimal, second: Decimal) -> Decimal:
    return EXACT.subtract(first, second).copy_abs()


def within(amount: Decimal, target: Decimal, share: Decimal) -> bool:
    return gap(amount, target) <= EXACT.multiply(share, target.copy_abs())


def written(amount: Decimal) -> str:
    if -10 < amount.adjusted() < 22 or not amount:
        return f"{amount:f}"
    is_padded = 0 < amount.adjusted() < len(amount.as_tuple().digits)  # with zeros, out to its units
    return f"{amount.normalize(EXACT) if is_padded else amount:e}".replace("e+", "e")


@dataclass(frozen=True)
class Precision:
    """Exactly one of the three is set."""

    decimals: int | None = None
    digits: int | None = None
    tolerance: Decimal | None = None

    @classmethod
    def of(cls, line: fields.Line) -> Precision:
        decimals = fields.whole(line, "decimals", -_MOST_DIGITS, _MOST_DIGITS)
        digits = fields.whole(line, "digits", 1, _MOST_DIGITS)
        tolerance = fields.tolerance(line)
        unset = (decimals, digits, tolerance).count(None)
        if unset < 2:
            raise PartError("Set only one of `decimals`, `digits` and `tolerance`.")
        return cls(digits=3) if unset == 3 else cls(decimals, digits, tolerance)

    @property
    def instruction(self) -> str:
        if self.tolerance is not None:
            return f"to within {self.tolerance.scaleb(2).normalize():f}%" if self.tolerance else "exactly"
        if self.decimals is None:
            return f"to {self.digits} significant digit{'s' * (self.digits != 1)}"
        if self.decimals > 0:
            return f"to {self.decimals} decimal place{'s' * (self.decimals != 1)}"
        return f"to the nearest {10**-self.decimals:,}" if self.decimals else "to the nearest whole number"

    def last_place(self, amount: Decimal) -> int:
        """The power of ten of the last digit asked for; under a tolerance, of one that is sure to meet it."""
        if self.decimals is not None:
            return -self.decimals
        if self.digits is not None:
            return amount.adjusted() - self.digits + 1
        return amount.adjusted() + (min(self.tolerance.adjusted(), -2) if self.tolerance else -24)

    def fits(self, amount: Decimal, target: Decimal) -> bool:
        if self.tolerance is not None:
            return within(amount, target, self.tolerance)
        if self.digits is not None and not (amount and target):
            return amount == target
        its_place, target_place = self.last_place(amount), self.last_place(target)
        distance = gap(amount, target)
        if distance and distance.adjusted() > max(its_place, target_place):
            return False
        half_unit = Decimal((0, (5,), min(its_place, target_place) - 1))
        return distance <= half_unit or round_to(amount, its_place) == round_to(target, target_place)

    def rounded(self, amount: Decimal) -> Decimal:
        if self.decimals is not None:
            return round_to(amount, -self.decimals)
        if not amount:
            return Decimal(0)
        nearest = round_to(amount, self.last_place(amount))
        if self.digits is None:
            return nearest.normalize(EXACT)
        return round_to(nearest, self.last_place(nearest))  # 9.996 is 10.0, not 10.00

    def truncated(self, amount: Decimal) -> Decimal | None:
        return round_to(amount, self.last_place(amount), ROUND_DOWN) if self.tolerance is None else None
