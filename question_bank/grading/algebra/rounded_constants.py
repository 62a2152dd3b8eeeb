"""Whether a response would be right but for rounded constants, as 0.0953b is for b ln(1.1).

Each number that could be a rounding is set free, and moved by Gauss-Newton steps until the response meets
the key. It was a rounding if the two then agree everywhere and the number has hardly moved.
"""

from collections.abc import Iterator
from decimal import Decimal, localcontext

from question_bank.expressions import Node, NoValue
from question_bank.expressions.arithmetic import FLOATS, Arithmetic, Real, decimals
from question_bank.expressions.constants import effort
from question_bank.expressions.errors import OutOfReach
from question_bank.expressions.estimates import Estimate, estimate
from question_bank.expressions.tree import name, replace, significant_digits
from question_bank.grading.algebra.domains import ROWS, Point
from question_bank.grading.algebra.equivalence import division_for
from question_bank.grading.algebra.functions import Budget, Function

_FEWEST_DIGITS = 3
_MOST_CONSTANTS = 5
_STEPS = 8


def rounding_in(key: Function, response: Function, tolerance: Decimal | None, budget: Budget) -> str | None:
    """Gives "tolerated" if the constants meet the tolerance, "rounded" if they are only rightly rounded."""
    fewest = 1 if tolerance else _FEWEST_DIGITS
    texts = sorted(
        text
        for text in response.literals - key.literals
        # A round number such as the 100 of b/100 is meant as it stands.
        if (len(text.rstrip("0")) >= _FEWEST_DIGITS if text.isdigit() else significant_digits(text) >= fewest)
        and abs(Decimal(text).adjusted()) < 100
    )
    if not 0 < len(texts) <= _MOST_CONSTANTS:
        return None
    digits = max(map(significant_digits, texts))
    arithmetic = FLOATS if digits < 9 and not key.space.narrow else decimals(100 if digits > 20 else 40)
    with localcontext(arithmetic.context or decimals(40).context):
        half_units = [Decimal((0, (5,), int(Decimal(text).as_tuple().exponent) - 1)) for text in texts]
        if tolerance:
            slack = [Decimal(text) * tolerance / (1 - tolerance) for text in texts]
            found = _Fit(key, response, texts, slack, arithmetic, budget).constants()
            share = arithmetic.convert(tolerance * Decimal("1.000000001"))
            if found and all(
                abs(true - arithmetic.convert(text)) <= share * true for text, true in found.items()
            ):
                return "tolerated"
        rounded = [index for index, text in enumerate(texts) if significant_digits(text) >= _FEWEST_DIGITS]
        fit = _Fit(
            key, response, [texts[i] for i in rounded], [half_units[i] for i in rounded], arithmetic, budget
        )
        return "rounded" if rounded and fit.constants() else None


class _Fit:
    """Each constant is its typed value plus a share, from -1 to 1, of its slack."""

    def __init__(
        self,
        key: Function,
        response: Function,
        texts: list[str],
        slack: list[Decimal],
        arithmetic: Arithmetic,
        budget: Budget,
    ) -> None:
        self.key, self.response, self.texts = key, response, texts
        self.arithmetic, self.budget = arithmetic, budget
        self.typed = [arithmetic.convert(text) for text in texts]
        self.slack = [arithmetic.convert(each) for each in slack]
        self.freed = replace(response.tree, {Node("number", (), text): name(text) for text in texts})
        self.effort = effort(response.nodes, arithmetic) + 4
        self.zero = arithmetic.zero[0]

    def constants(self) -> dict[str, Real] | None:
        """The true value of each constant, if there are such values within the slack."""
        points = self._usable_points()
        if not points:
            return None
        shares = self._solve(points)
        if shares is None or not any(abs(share) * 10**6 > 1 for share in shares):
            return None
        if any(abs(share) * 10**6 > 10**6 + 1 for share in shares) or not self._agrees_everywhere(shares):
            return None
        return dict(zip(self.texts, self._constants(shares), strict=True))

    def _constants(self, shares: list[Real]) -> list[Real]:
        return [
            typed + share * slack for typed, share, slack in zip(self.typed, shares, self.slack, strict=True)
        ]

    def _response_at(self, point: Point, shares: list[Real], blur: Real = 0) -> Estimate:
        """`blur` is the share of each constant's slack to count as its error."""
        self.budget.spend(self.effort)
        values = dict(point.values(self.arithmetic))
        for text, amount, slack in zip(self.texts, self._constants(shares), self.slack, strict=True):
            values[text] = (amount, slack * blur + amount * self.arithmetic.rounding * 100, amount)
        return estimate(self.freed, values, self.arithmetic)

    def _usable_points(self) -> list[tuple[Point, Real, Real]]:
        """Points, with the key's value and the slack's reach; none if the key is ever out of that reach."""
        usable = []
        for point in self._candidates():
            expected = self.key.at(point, self.arithmetic, self.budget)
            if isinstance(expected, NoValue):
                continue
            try:
                given, reach, _ = self._response_at(point, [self.zero] * len(self.texts), blur=1)
            except NoValue:
                continue
            if abs(given - expected[0]) > 2 * (reach + expected[1]):
                return []
            if reach > expected[1] * 100:
                usable.append((point, expected[0], reach))
            if len(usable) == 2 * len(self.texts) - 1:
                break
        return usable

    def _candidates(self) -> Iterator[Point]:
        yield from self.key.space.points[:ROWS]
        if self.key.kinks:
            yield from (
                point for piece in division_for(self.key, self.key, self.budget).pieces for point in piece
            )

    def _solve(self, points: list[tuple[Point, Real, Real]]) -> list[Real] | None:
        def misses(shares: list[Real]) -> list[Real]:
            return [(self._response_at(point, shares)[0] - wanted) / reach for point, wanted, reach in points]

        size = len(self.texts)
        shares = [self.zero] * size
        nudge = self.arithmetic.convert("0.01")
        try:
            missed = misses(shares)
            # The constants move so little that the slopes at the start serve for every step.
            slopes = [
                [
                    (b - a) / nudge
                    for a, b in zip(missed, misses([nudge * (i == j) for j in range(size)]), strict=True)
                ]
                for i in range(size)
            ]
            for _ in range(_STEPS if self.arithmetic is FLOATS else 3 * _STEPS):
                step = _least_squares(slopes, missed, self.arithmetic.convert("1e-11"))
                shares = [share - each for share, each in zip(shares, step, strict=True)]
                moves = zip(step, self.slack, self.typed, strict=True)
                if all(
                    abs(each) * slack < typed * self.arithmetic.rounding * 50 for each, slack, typed in moves
                ):
                    break
                missed = misses(shares)
        except NoValue, ArithmeticError:
            return None
        return shares

    def _agrees_everywhere(self, shares: list[Real]) -> bool:
        points = self.key.space.points[:6]
        if self.key.kinks or self.response.kinks:
            points += [piece[0] for piece in division_for(self.key, self.response, self.budget).pieces]
        settled = False
        for point in points:
            expected = self.key.at(point, self.arithmetic, self.budget)
            if isinstance(expected, NoValue):
                continue
            try:
                given = self._response_at(point, shares)
            except OutOfReach:
                continue
            except NoValue:
                return False
            error = 100 * (given[1] + expected[1])
            if abs(given[0] - expected[0]) > error:
                return False
            settled = settled or error * 100 < min(given[2], expected[2])
        return settled


def _least_squares(columns: list[list[Real]], wanted: list[Real], damping: Real) -> list[Real]:
    """Solve the normal equations. Damping picks the least move where constants can offset each other."""

    def dot(first: list[Real], second: list[Real]) -> Real:
        return sum([a * b for a, b in zip(first, second, strict=True)])

    rows = [[dot(first, second) for second in (*columns, wanted)] for first in columns]
    for index, row in enumerate(rows):
        row[index] += damping
    for index, pivot in enumerate(rows):
        for row in rows:
            if row is not pivot:
                ratio = row[index] / pivot[index]
                row[:] = [a - ratio * b for a, b in zip(row, pivot, strict=True)]
    return [row[-1] / row[index] for index, row in enumerate(rows)]
