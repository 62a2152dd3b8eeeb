"""The arithmetic of a course total, in exact fractions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from tutor.quizzes.results import weighted_mean


class Entry(NamedTuple):
    quiz_id: int
    share: Fraction
    points: Fraction


@dataclass(frozen=True, slots=True)
class Subtotal:
    share: Fraction | None  # none: nothing counts yet
    dropped: frozenset[int] = frozenset()


def subtotal(entries: Sequence[Entry], drop: int) -> Subtotal:
    """Points earned over points possible, without the `drop` quizzes that it helps most to lose.

    Where quizzes differ in points, those need not be the lowest percentages. One always stays.
    """
    entries = [entry for entry in entries if entry.points]
    if not entries:
        return Subtotal(None)
    # In whole numbers of one small unit, which is several times quicker than adding fractions.
    ratios = [(*entry.share.as_integer_ratio(), *entry.points.as_integer_ratio()) for entry in entries]
    unit = lcm(*(b * d for _, b, _, d in ratios))
    marks = [(a * c * unit // (b * d), c * unit // d) for a, b, c, d in ratios]
    order, drop = list(range(len(marks))), min(drop, len(marks) - 1)
    earned, possible = map(sum, zip(*marks, strict=True))
    # Dinkelbach's method: drop those that pull the present mark down most, until it rises no further.
    while drop:
        pull = [mark * possible - out_of * earned for mark, out_of in marks]
        order.sort(key=pull.__getitem__)
        earned, possible = map(sum, zip(*(marks[kept] for kept in order[drop:]), strict=True))
        if sum(pull[kept] for kept in order[drop:]) == 0:
            break
    return Subtotal(Fraction(earned, possible), frozenset(entries[at].quiz_id for at in order[:drop]))


def weighted(shares: Iterable[tuple[Fraction | None, Fraction]]) -> Fraction | None:
    """The mean of (share, weight) pairs. A category with nothing in it yet leaves its weight to the rest."""
    return weighted_mean((share, weight) for share, weight in shares if share is not None)
