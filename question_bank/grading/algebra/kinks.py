"""Divides a domain into the pieces that lie between kinks, and finds points in each."""

import math
from decimal import Decimal
from itertools import islice, pairwise, product
from typing import NamedTuple

from question_bank.expressions import Node, NoValue
from question_bank.expressions.arithmetic import decimals
from question_bank.expressions.errors import OutOfReach
from question_bank.grading.algebra.domains import ROWS, Coordinate, Domain, Point, Space, scatter
from question_bank.grading.algebra.functions import Budget, Function, OutOfWork
from question_bank.grading.algebra.roots import Scan, between, height, scan

_FAR = [Decimal(f"{sign}1.7e{way}{size}") for sign in "+-" for way in "+-" for size in (300, 10**15)]
_MOST_PIECES = 256
_SWEEPS = 3
_MIXED_POINTS = 16


class Division(NamedTuple):
    pieces: list[list[Point]]  # any one point of a piece settles it
    probes: list[Point]  # worth a look for a difference, but too awkward to insist on
    complete: bool = True  # if not, it can show a difference but not that there is none


def divide(kinks: tuple[Node, ...], space: Space, budget: Budget) -> Division:
    if all(kink.op == "name" for kink in kinks):
        return _by_signs([space.variables.index(kink.text) for kink in kinks], space)
    return _Search(kinks, space, budget).run()


def _by_signs(axes: list[int], space: Space) -> Division:
    """Where the only kinks are at variables' zeros, the pieces are known without a search."""
    pieces = []
    for signs in islice(product((1, -1), repeat=len(axes)), _MOST_PIECES):
        piece = space.points[:3]
        for axis, sign in zip(axes, signs, strict=True):
            low, high, _ = domain = space.domains[axis]
            places = _inside(*((0.0, high) if sign > 0 else (low, 0.0)), domain, axis)
            piece = [point.moved(axis, place) for point, place in zip(piece, places, strict=True)]
        pieces.append(piece)
    return Division(pieces, [], complete=len(pieces) == 2 ** len(axes))


def _inside(low: float, high: float, domain: Domain, axis: int) -> list[float]:
    """Three places between two kinks, the most ordinary first; none if the domain has no value there."""
    noise = scatter(200 + axis)
    if domain.integer:
        first = math.floor(low + 1e-9) + 1 if low > -math.inf else None
        last = math.ceil(high - 1e-9) - 1 if high < math.inf else None
        first = (last or 0) - 7 - axis if first is None else first
        last = first + 7 + axis if last is None else last
        return [float(each) for each in ((first + last) // 2, first, last)] if first <= last else []
    if low == -math.inf or high == math.inf:
        end, way = (high, -1) if low == -math.inf else (low, 1)
        end = end if math.isfinite(end) else 0.0
        return [end + way * (abs(end) or 1.0) * (1 + noise) * reach for reach in (0.9, 0.05, 30)]
    if low < 0.3 and high > 3:
        low, high = 0.3, 3.0
    elif low < -3 and high > -0.3:
        low, high = -3.0, -0.3
    return [between(low, high, share * (0.9 + 0.2 * noise)) for share in (0.45, 0.03, 0.89)]


class _Search:
    """Walks along each axis from a first point, and again from each point with a new pattern of signs."""

    def __init__(self, kinks: tuple[Node, ...], space: Space, budget: Budget) -> None:
        self.space = space
        self.budget = budget
        self.kinks = sorted([Function(kink, space) for kink in kinks], key=lambda kink: len(kink.nodes))
        # For each kink, how often it mentions each axis that it depends on.
        self.uses = [self._uses(kink) for kink in self.kinks]
        self.scans: dict[tuple[int, int, tuple[Coordinate, ...]], Scan] = {}
        self.signs: dict[tuple[int, tuple[Coordinate, ...]], int | None] = {}
        self.patterns: set[tuple[int | None, ...]] = set()
        self.walked: set[tuple[int, tuple[Coordinate, ...]]] = set()
        self.queue: list[Point] = []
        self.found = Division([], [])

    def _uses(self, kink: Function) -> dict[int, int]:
        mentions = [node.text for node in kink.nodes if node.op == "name"]
        return {
            axis: mentions.count(each) for axis, each in enumerate(self.space.variables) if each in mentions
        }

    def run(self) -> Division:
        first = self.space.points[0]
        try:
            self._walk_from(first, thorough=True)
            for point in self.space.points[:3]:
                self._keep([point], always=False)
            for index, uses in enumerate(self.uses):
                if len(uses) > 1 and len({pattern[index] for pattern in self.patterns} - {None, 0}) < 2:
                    self._descend(index, first)
            for point in self._mixed_points() if any(len(uses) > 1 for uses in self.uses) else ():
                if all(pattern := self._pattern(point)):
                    self._keep([point], always=False)
                elif pattern not in self.patterns:  # a sign may be lost in rounding there
                    self.found.probes.append(point)
            self._look_far(first)
            for point in islice(self.queue, _MOST_PIECES):
                self._walk_from(point, thorough=False)
            in_sight = all(map(self._is_in_sight, range(len(self.kinks))))
        except OutOfWork:
            return self.found._replace(complete=False)
        return self.found._replace(complete=in_sight and len(self.queue) <= _MOST_PIECES)

    def _is_in_sight(self, index: int) -> bool:
        """A kink whose sign could never be worked out may be hiding anything."""
        if any(pattern[index] is not None for pattern in self.patterns):
            return True
        found = self.kinks[index].at(self.space.points[0], decimals(100), self.budget)
        return isinstance(found, NoValue) and not isinstance(found, OutOfReach)

    def _walk_from(self, point: Point, thorough: bool) -> None:
        for axis, domain in enumerate(self.space.domains):
            line = (axis, point.coordinates[:axis] + point.coordinates[axis + 1 :])
            if line in self.walked:
                continue
            self.walked.add(line)
            breaks, touches = self._breaks(point, axis, len(self.kinks))
            for low, high in pairwise([domain.low, *breaks, domain.high]) if breaks else ():
                if places := _inside(low, high, domain, axis):
                    # Signs do not tell the two sides of a touch apart, as in sqrt(x^2 - 2x + 1).
                    self._keep([point.moved(axis, each) for each in places], thorough or touches)
            if thorough and breaks:
                self._probe_round(breaks, point, axis)

    def _probe_round(self, breaks: list[float], point: Point, axis: int) -> None:
        low, high, integer = self.space.domains[axis]
        if integer:
            places = [float(round(each) + step) for each in breaks for step in (-1, 0, 1)]
        else:
            places = [each * (1 + step) for each in breaks for step in (-0.0113, 0.0109)]
        self.found.probes.extend(point.moved(axis, each) for each in places[:24] if low < each < high)

    def _breaks(self, point: Point, axis: int, count: int) -> tuple[list[float], bool]:
        """Where the first `count` kinks break a line, and whether any of them only touches zero."""
        breaks: list[float] = []
        touches = False
        for index in range(count):
            if axis in self.uses[index]:
                found = self._scan(index, point, axis, breaks)
                breaks += found.crossings + found.touches
                touches = touches or bool(found.touches)
        breaks.sort()
        distinct = [b for a, b in pairwise([-math.inf, *breaks]) if b - a > 1e-14 * abs(b)]
        return distinct, touches

    def _scan(self, index: int, point: Point, axis: int, inner_breaks: list[float]) -> Scan:
        kink, uses = self.kinks[index], self.uses[index]
        self.budget.spend(2)
        line = (index, axis, tuple([point.coordinates[other] for other in uses if other != axis]))
        if kink.tree.op == "name":
            return Scan([0.0], [], None)
        if line not in self.scans:
            monotone = uses[axis] == 1
            sizes = [] if monotone else [each for each in sorted(map(float, kink.literals)) if each > 30][:2]
            self.scans[line] = scan(
                lambda place, insist: height(kink, point.moved(axis, place), self.budget, insist),
                self.space.domains[axis],
                [*(inner_breaks if _has_inner_kinks(kink) else ()), *sizes],
                monotone,
            )
        return self.scans[line]

    def _pattern(self, point: Point) -> tuple[int | None, ...]:
        pattern = []
        for index, uses in enumerate(self.uses):
            self.budget.spend(1)
            place = (index, tuple([point.coordinates[axis] for axis in uses]))
            if place not in self.signs:
                found = height(self.kinks[index], point, self.budget)
                self.signs[place] = None if found is None else (found > 0) - (found < 0)
            pattern.append(self.signs[place])
        return tuple(pattern)

    def _keep(self, piece: list[Point], always: bool) -> None:
        pattern = self._pattern(piece[0])
        is_new = pattern not in self.patterns
        if is_new or (always and len(self.found.pieces) < _MOST_PIECES):
            self.found.pieces.append(piece)
        if is_new and len(self.space.variables) > 1:
            self.queue.append(piece[0])
        self.patterns.add(pattern)

    def _descend(self, index: int, point: Point) -> None:
        """Follow a kink down towards zero, to reach a corner or an island that no line has met."""
        for axis in [*self.uses[index]] * _SWEEPS:
            inner_breaks, _ = self._breaks(point, axis, index)
            found = self._scan(index, point, axis, inner_breaks)
            if found.crossings:
                self._walk_from(point, thorough=True)
                return
            low, high, integer = self.space.domains[axis]
            if found.lowest is not None:
                # Far enough to be of a different order, yet near enough for floats to go on with.
                place = math.copysign(min(max(abs(found.lowest), 1e-13), 1e13), found.lowest)
                if low < place < high:
                    point = point.moved(axis, float(round(place)) if integer else place)

    def _mixed_points(self) -> list[Point]:
        """Points that are large in some variables and small in others, where ratios have their kinks."""
        space = self.space
        return [
            Point(
                space.variables,
                tuple(
                    domain.sample(int(scatter(300 + count * 13 + column) * ROWS), column)
                    for column, domain in enumerate(space.domains)
                ),
            )
            for count in range(_MIXED_POINTS)
        ]

    def _look_far(self, point: Point) -> None:
        """Past the range of floats, for a kink such as that of abs(ln(x) - 1000)."""
        for axis, (low, high, integer) in enumerate(self.space.domains):
            reaching = [kink for kink, uses in zip(self.kinks, self.uses, strict=True) if axis in uses]
            for place in _FAR if any(map(_may_reach_far, reaching)) else ():
                if low < place < high and not (integer and place.adjusted() < 0):
                    far = point.moved(axis, place)
                    if (pattern := self._pattern(far)) not in self.patterns:
                        self.patterns.add(pattern)
                        self.found.probes.append(far)


def _may_reach_far(kink: Function) -> bool:
    """Everyday numbers put a zero out of floats' range only through a power, or a log inside a sum."""
    return any(node.op in ("ln", "log", "exp", "power", "sqrt") for node in kink.nodes[1:]) or any(
        len(text) > 12 or "e" in text for text in kink.literals
    )


def _has_inner_kinks(kink: Function) -> bool:
    return any(node.op in ("sum", "ln", "log") for node in kink.nodes[1:]) or kink.tree.op != "sum"
