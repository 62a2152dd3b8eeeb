"""Round values that a person would pick to talk about a column."""

import itertools
import math
import random
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from question_bank.regression.diagnostics import Array

# The shares of the data between which the low, middle and high values lie.
_WINDOWS = ((0.08, 0.22), (0.43, 0.57), (0.78, 0.92))


def round_steps(largest: float) -> Iterator[Decimal]:
    """… 10, 5, 2, 1, 0.5 …, from the first that is no more than `largest`."""
    for power in itertools.count(math.floor(math.log10(largest)), -1):
        for digit in (5, 2, 1):
            if (step := digit * Decimal(10) ** power) <= largest:
                yield step


def round_value(low: float, high: float, whole: bool, rng: random.Random) -> Decimal:
    """One of the roundest few numbers from `low` to `high`."""
    start, end = Decimal(repr(low)), Decimal(repr(high))
    if start == end:
        return _plain(start)
    for step in round_steps(2 * (high - low)):
        first, last = math.ceil(start / step), math.floor(end / step)
        # Always taking the very roundest would give every student the same value.
        if last > first or (last == first and ((whole and step == 1) or rng.random() < 0.5)):
            break
    return _plain(step * rng.randint(first, last))


def typical_values(values: Array, rng: random.Random) -> list[Decimal]:
    """A low, a middle and a high value, distinct if the column has three."""
    distinct = np.unique(values)
    for ordered in (np.sort(values), distinct):
        windows = [[float(ordered[round(share * (len(ordered) - 1))]) for share in w] for w in _WINDOWS]
        if windows[0][1] < windows[1][0] and windows[1][1] < windows[2][0]:
            break
    else:
        windows = [[float(distinct[index])] * 2 for index in (0, len(distinct) // 2, -1)]
    whole = bool(np.all(distinct % 1 == 0))
    return [round_value(low, high, whole, rng) for low, high in windows]


def _plain(value: Decimal) -> Decimal:
    """Without trailing zeros after the point, or an exponent before it."""
    return Decimal(f"{value.normalize():f}")
