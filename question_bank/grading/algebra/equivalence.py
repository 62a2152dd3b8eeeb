"""Whether a response has the key's value wherever the key has one.

Floats settle nearly every case. Where they cannot (overflow, cancellation, a long literal, a term too small
to see), the same points are tried again with more and more digits, within a fixed budget.
"""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from decimal import localcontext
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from question_bank.expressions import Node, NoValue, walk
from question_bank.expressions.arithmetic import FLOATS, Arithmetic, Real, decimals
from question_bank.expressions.errors import OutOfReach, Singular
from question_bank.expressions.tree import significant_digits
from question_bank.grading.algebra.domains import ROWS, Point, Space
from question_bank.grading.algebra.functions import Budget, Function, OutOfWork
from question_bank.grading.algebra.kinks import Division, divide
from question_bank.grading.algebra.magnifier import magnified
from question_bank.grading.shapes import shape

_POINTS_NEEDED = 3
_DIGITS = (40, 100, 300)
_MOST_DIGITS = 1100
# Past this many new digits, a response's numbers could be chosen to match the key as far as floats can see.
_INNOCENT_DIGITS = 12
_KEYS_OWN_WORK = 25_000


class Comparison(NamedTuple):
    equal: bool | None  # None if it cannot be told
    witness: Point | None = None  # where they differ
    reason: NoValue | None = None  # why the response has no value there, if it has none
    agreed_elsewhere: bool = False


EQUAL, UNKNOWN = Comparison(True), Comparison(None)


class _At(Enum):
    """What one point shows."""

    SAME = auto()
    NO_KEY = auto()
    UNSURE = auto()  # they agree, but a piece of one may have been lost in rounding
    OUT_OF_REACH = auto()


_SETTLED = (_At.SAME, _At.NO_KEY)


class _Found(Exception):
    def __init__(self, point: Point, reason: NoValue | None = None) -> None:
        self.point = point
        self.reason = reason


class LastingFunction(Function):
    """A key that will meet many responses. The pieces between its kinks are found once, at its own cost."""

    @cached_property
    def division(self) -> Division:
        return divide(self.kinks, self.space, Budget(_KEYS_OWN_WORK))


def division_for(key: Function, response: Function, budget: Budget) -> Division:
    """The pieces between both formulas' kinks."""
    extra = [kink for kink in response.kinks if kink not in key.kinks]
    if any(kink.args for kink in extra) and len(key.nodes) + len(response.nodes) < 100:
        known = {_zeros(kink) for kink in key.kinks}
        extra = [kink for kink in extra if _zeros(kink) not in known]
    if isinstance(key, LastingFunction) and not extra:
        return key.division
    return _divide_within((*key.kinks, *extra), key.space, budget)


def _zeros(kink: Node) -> Hashable:
    """The same for kinks that are plainly multiples of each other: x - 1, 1 - x and 2x - 2."""
    _, op, parts = shape(kink, seeing_through=True)
    if op != "sum" or isinstance(parts, tuple):
        return op, parts
    terms = [term for term, _ in parts]
    return frozenset(
        frozenset((term.coefficient / unit.coefficient, term[1:]) for term in terms) for unit in terms[:8]
    )


def _divide_within(kinks: tuple[Node, ...], space: Space, budget: Budget) -> Division:
    """The search leaves a third of the budget, for comparing at the points that it finds."""
    budget.spend(sum(len(walk(kink)) for kink in kinks))
    allowed = budget.left * 2 // 3
    share = Budget(allowed)
    division = divide(kinks, space, share)
    budget.spend(allowed - share.left)
    return division


def compare(key: Function, response: Function, budget: Budget) -> Comparison:
    if key.tree == response.tree:
        return EQUAL
    check = _Check(key, response, budget)
    try:
        if check.run():
            return EQUAL
    except _Found as found:
        return Comparison(False, found.point, found.reason, check.agreed)
    except OutOfWork:
        alike = len(response.nodes) < 2 * len(key.nodes) and shape(key.tree) == shape(response.tree)
        return EQUAL if alike else UNKNOWN
    # Every piece has been searched for a hole, so padding that cancels can be ignored.
    same = shape(key.tree, seeing_through=True) == shape(response.tree, seeing_through=True)
    return EQUAL if same else UNKNOWN


def missing_value(function: Function, budget: Budget) -> NoValue | None:
    """Why the function has no value anywhere on its domain; None if it has one, or may have."""

    def reason_at(point: Point) -> NoValue | None:
        found = function.at(point, FLOATS, budget)
        for digits in _DIGITS[: 2 if function.space.variables else 3]:
            if isinstance(found, OutOfReach):
                found = function.at(point, decimals(digits), budget)
        return found if isinstance(found, NoValue) else None

    def telling_points() -> Iterator[tuple[Point, bool]]:
        """Each with whether it is ordinary; that a value is out of reach far away shows nothing."""
        yield from ((point, row < _POINTS_NEEDED) for row, point in enumerate(function.space.points))
        if function.kinks:
            pieces, probes, complete = _divide_within(function.kinks, function.space, budget)
            yield from ((piece[0], True) for piece in pieces)
            yield from ((point, False) for point in probes)
            if not complete:
                raise OutOfWork

    reasons: dict[bool, NoValue] = {}
    try:
        if not reason_at(function.space.points[0]):
            return None
        for point, ordinary in telling_points():
            if not (reason := reason_at(point)):
                return None
            if ordinary:
                reasons.setdefault(isinstance(reason, OutOfReach), reason)
    except OutOfWork:
        return None
    return next(iter(reasons.values())) if len(reasons) == 1 else None


class _Check:
    def __init__(self, key: Function, response: Function, budget: Budget) -> None:
        self.key = key
        self.response = response
        self.budget = budget
        self.space = key.space
        self.has_integers = self._uses(self.space.integers)
        self.needed_in_piece = _POINTS_NEEDED if self.has_integers else 1
        self.agreed = False
        self.clearest: tuple[Real, Point] | None = None  # the unsure point with its detail least buried

    def _uses(self, variables: frozenset[str]) -> bool:
        return bool(variables) and any(
            node.text in variables for node in self.key.nodes + self.response.nodes
        )

    def run(self) -> bool:
        """Whether every piece of the domain is settled. Raises _Found at the first difference."""
        points = self.space.points
        agreeing = self._in_floats(points[:ROWS], _POINTS_NEEDED)
        new_digits = sum(map(significant_digits, self.response.literals - self.key.literals))
        trust_floats = not self._uses(self.space.narrow) and new_digits <= _INNOCENT_DIGITS
        unsettled = [] if agreeing and trust_floats else [points[:ROWS]]
        probes = points if self.has_integers else []  # whole numbers do coincide by chance
        complete = True
        if self.key.kinks or self.response.kinks:
            division = division_for(self.key, self.response, self.budget)
            unsettled += [
                piece
                for piece in division.pieces
                if not (self._in_floats(piece, self.needed_in_piece) and trust_floats)
            ]
            probes, complete = probes + division.probes, division.complete
        for point in probes:
            self._probe(point)
        # Every piece gets its cheap chance to show a difference before any gets a costly one.
        hard = list(filter(None, map(self._hardest_left, unsettled)))
        settled = [self._with_many_digits(point) for point in hard]
        if not complete:
            raise OutOfWork
        return all(settled) and self.agreed

    def _probe(self, point: Point) -> None:
        """Look for a plain difference. More digits are spent only to get values at all."""
        if self._at(point, FLOATS) is _At.OUT_OF_REACH:
            for digits in _DIGITS[: 1 + self.has_integers]:  # whole numbers land on exact zeros
                if self._in_decimals(point, digits) is not _At.OUT_OF_REACH:
                    break

    def _in_floats(self, piece: list[Point], needed: int) -> bool:
        outside = 0
        for point in piece:
            seen = self._at(point, FLOATS)
            if seen is _At.SAME:
                needed -= 1
                if not needed:
                    return True
            if seen is _At.UNSURE and self.has_integers:
                return False
            outside += seen in _SETTLED
        return outside == len(piece)

    def _hardest_left(self, piece: list[Point]) -> Point | None:
        """Try a piece at 40 digits. Gives the point to go on with, if that does not settle it."""
        self.clearest = None
        needed = self.needed_in_piece if len(piece) < ROWS else 2
        outcomes = []
        for point in piece:
            outcomes.append(self._in_decimals(point, _DIGITS[0]))
            if outcomes.count(_At.SAME) == needed:
                break
        # A whole number can cancel the very term that is in doubt elsewhere, as 3 does in (n^2 - 9)*1e-60.
        enough = _At.SAME in outcomes and not (self.has_integers and _At.UNSURE in outcomes)
        open_points = [point for point, seen in zip(piece, outcomes, strict=False) if seen not in _SETTLED]
        if enough or not open_points or (_At.NO_KEY in outcomes and needed == 1):
            return None
        return self.clearest[1] if self.clearest else open_points[0]

    def _with_many_digits(self, point: Point) -> bool:
        if any(self._in_decimals(point, digits) in _SETTLED for digits in _DIGITS[1:]):
            return True
        return self._magnifying(point) or self._in_decimals(point, _MOST_DIGITS) in _SETTLED

    def _magnifying(self, point: Point) -> bool:
        """Compare with the vanishingly small terms dropped, and then with all of them scaled up alike."""
        views = magnified(self.key, self.response, point, self.budget)
        if views is None:
            return False
        dropped, enlarged = (_Check(*view, self.budget) for view in (views.dropped, views.enlarged))
        try:
            if dropped._in_decimals(point, 100) is not _At.SAME:
                return False
        except _Found:
            return False
        try:
            same = enlarged._in_decimals(point, 300) is _At.SAME
        except _Found:
            if views.differ_at_first_order():
                raise
            return False
        self.agreed = self.agreed or same
        return same

    def _in_decimals(self, point: Point, digits: int) -> _At:
        arithmetic = decimals(digits)
        with suppress(ArithmeticError), localcontext(arithmetic.context):
            return self._at(point, arithmetic)
        return _At.OUT_OF_REACH

    def _at(self, point: Point, arithmetic: Arithmetic) -> _At:
        expected = self.key.at(point, arithmetic, self.budget)
        if isinstance(expected, NoValue):
            return _At.OUT_OF_REACH if isinstance(expected, OutOfReach) else _At.NO_KEY
        given = self.response.at(point, arithmetic, self.budget)
        if isinstance(given, NoValue):
            if isinstance(given, OutOfReach) or (isinstance(given, Singular) and self._is_stray(point)):
                return _At.OUT_OF_REACH if isinstance(given, OutOfReach) else _At.NO_KEY
            raise _Found(point, given)
        error = expected[1] + given[1]
        if abs(expected[0] - given[0]) > 2 * error:
            raise _Found(point)
        detail = min(expected[2], given[2])
        if error <= detail * arithmetic.margin:
            self.agreed = True
            return _At.SAME
        if arithmetic is not FLOATS and (self.clearest is None or detail / error > self.clearest[0]):
            self.clearest = (detail / error, point)
        return _At.UNSURE

    def _is_stray(self, point: Point) -> bool:
        """Whether the response, which is singular at this point, is not so all round it."""
        try:
            neighbours = [self.space.beside(point, step) for step in (12, -12, 24, -24)]
        except OutOfReach:
            return True
        singular = [
            isinstance(self.response.at(each, decimals(100), self.budget), Singular) for each in neighbours
        ]
        return not (singular[0] and singular[2]) and not (singular[1] and singular[3])
