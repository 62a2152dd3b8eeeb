"""The values that variables may take, and the points at which formulas are compared."""

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from question_bank.expressions.arithmetic import FLOATS, Arithmetic
from question_bank.expressions.errors import OutOfReach
from question_bank.expressions.estimates import Values, exactly
from question_bank.grading import fields
from question_bank.grading.results import PartError

Coordinate = float | Decimal  # a Decimal only beyond the range of floats

ROWS = 12  # of ordinary points
_MOST_VARIABLES = 12
# The first three are ordinary sizes on both sides of 1. The rest serve where those overflow or hide a term.
_SIZES = (0.6, 2.3, 5.5, 0.2, 1.3, 0.02, 40.0, 1e-3, 900.0, 1e-5, 1e5, 1e-9)
_SHARES = (0.38, 0.79, 0.12, 0.55, 0.93, 0.02, 0.25, 1e-3, 0.67, 1e-5, 0.99, 1e-9)
_INTEGERS = (3, -4, 6, 5, -7, 8, 11, -6, 9, -3, 14, -13)
# Tried as well, but never trusted to show agreement: 0 and 1 make too many different things equal.
_AWKWARD_INTEGERS = (0, 1, -1, 2, -2, 4, -5, 10, 101, -30, 1000, -1001)


def scatter(index: int) -> float:
    """A share between 0 and 1 that no formula would hit by chance, and the same on every machine."""
    return (math.sqrt(2.0 + 7.3 * index) * 1009.0) % 1.0


class Domain(NamedTuple):
    low: float
    high: float
    integer: bool = False

    @property
    def bounded(self) -> bool:
        return self.high - self.low < math.inf

    @property
    def example(self) -> float:
        """A round value to quote, small enough for a rule of thumb to be near the mark."""
        usual = [each for each in ((2.0,) if self.integer else (0.2, -0.2)) if self.low < each < self.high]
        return usual[0] if usual else (self.low + self.high) / 2

    def sample(self, row: int, column: int) -> float:
        if self.integer:
            integers = _INTEGERS if row < ROWS else _AWKWARD_INTEGERS
            return float(integers[(row + column * (1 + row // 3)) % ROWS])
        row %= ROWS
        noise = scatter(row * _MOST_VARIABLES + column)
        turn = (row + column) % 3 if row < 3 else row  # so that no variable is always the largest
        if self.bounded:
            share = _SHARES[turn]
            return self.low + (self.high - self.low) * (share + min(share, 1 - share) * (noise - 0.5) * 0.6)
        size = _SIZES[turn] * (0.7 + 0.6 * noise)
        negative = self.high <= 0 or (self.low < 0 and row > 0 and (row >> column % 3) & 1)
        return -size if negative else size


_NAMED = {
    "real": Domain(-math.inf, math.inf),
    "positive": Domain(0.0, math.inf),
    "negative": Domain(-math.inf, 0.0),
    "integer": Domain(-math.inf, math.inf, integer=True),
}


class Point:
    """A value for each variable. Points are compared by identity, which makes them cheap to look up."""

    __slots__ = ("_floats", "coordinates", "variables")

    def __init__(self, variables: tuple[str, ...], coordinates: tuple[Coordinate, ...]) -> None:
        self.variables = variables
        self.coordinates = coordinates
        self._floats: Values | None = None

    def values(self, arithmetic: Arithmetic) -> Values:
        if arithmetic is FLOATS and self._floats is not None:
            return self._floats
        values = {
            variable: exactly(amount, arithmetic)
            for variable, amount in zip(self.variables, self.coordinates, strict=True)
        }
        if arithmetic is FLOATS:
            self._floats = values
        return values

    def moved(self, axis: int, to: Coordinate) -> Point:
        return Point(self.variables, (*self.coordinates[:axis], to, *self.coordinates[axis + 1 :]))


class Space:
    """A part's variables, with their domains."""

    def __init__(self, domains: Sequence[tuple[str, Domain]]) -> None:
        self.domain_of = dict(domains)
        self.variables = tuple(self.domain_of)
        self.domains = tuple(self.domain_of.values())
        self.integers = frozenset(variable for variable, domain in domains if domain.integer)
        # Over a short interval, different functions can agree to all the digits of a float.
        self.narrow = frozenset(
            variable
            for variable, (low, high, _) in domains
            if high - low < 0.05 * max(1, abs(low), abs(high))
        )

    @staticmethod
    def of(line: fields.Line) -> Space:
        declared = fields.table(line, "variables")
        if len(declared) > _MOST_VARIABLES:
            raise PartError(f"A part can have at most {_MOST_VARIABLES} variables.")
        return _space(tuple([(variable, _domain(variable, given)) for variable, given in declared.items()]))

    @cached_property
    def points(self) -> list[Point]:
        rows = 2 * ROWS if self.integers else ROWS if self.variables else 1
        return [
            Point(
                self.variables, tuple([each.sample(row, column) for column, each in enumerate(self.domains)])
            )
            for row in range(rows)
        ]

    def beside(self, point: Point, step: int) -> Point:
        """A neighbour that is off any stray point or curve that `point` is on."""
        moved: list[Coordinate] = []
        for column, (domain, amount) in enumerate(zip(self.domains, point.coordinates, strict=True)):
            if isinstance(amount, Decimal):
                raise OutOfReach("it is too far out to have neighbours")
            room = min(amount - domain.low, domain.high - amount, abs(amount) or 1.0)
            shift = step * (column + 1) if domain.integer else room * 1e-7 * step * (1 + scatter(column))
            moved.append(amount + shift)
        return Point(self.variables, tuple(moved))


@lru_cache(maxsize=256)
def _space(domains: tuple[tuple[str, Domain], ...]) -> Space:
    return Space([(fields.variable_name(variable), domain) for variable, domain in domains])


def _domain(variable: str, given: object) -> Domain:
    field = f"variables.{variable[:40]}"
    if given is None or (isinstance(given, str) and given in _NAMED):
        return _NAMED[given or "real"]
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise PartError(f"`{field}` must be {', '.join(_NAMED)} or an interval [low, high].")
    low, high = (float(fields.decimal(end, field)) for end in given)
    if not high - low > 1e-13 * max(abs(low), abs(high)):
        raise PartError(f"`{field}` must have its low end below its high end, within their first 13 digits.")
    return Domain(low, high)
