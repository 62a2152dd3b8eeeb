"""Where a formula passes through zero, or touches it, as one variable moves and the rest stay still."""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

from question_bank.expressions import NoValue
from question_bank.expressions.arithmetic import FLOATS, decimals
from question_bank.expressions.errors import Blurred, OutOfReach
from question_bank.expressions.estimates import looks_zero
from question_bank.grading.algebra.domains import Domain, Point, scatter
from question_bank.grading.algebra.functions import Budget, Function

# Of a place, and of whether to spend digits on a sign that floats leave in doubt.
Height = Callable[[float, bool], float | None]

_COARSE = (1.1e-100, 1.3e-12, 1.1e-3, 1.03, 31.0, 1.1e3, 1.3e12, 1.1e100)
_FINE = (
    *_COARSE,
    *(1.2e-30, 1.1e-6, 0.011, 0.033, 0.11, 0.23, 0.41, 0.67, 1.47, 2.13, 3.11, 4.57, 6.53, 9.31, 13.7, 20.3),
    *(53.0, 103.0, 307.0, 1.1e4, 1.1e5, 1.1e6, 1.2e30),
)
_GOLDEN = (3 - math.sqrt(5)) / 2
_OVERHEAD = 3  # of each step, in the units of a Budget


class Scan(NamedTuple):
    crossings: list[float]
    touches: list[float]  # where it comes nearest to zero and turns back
    lowest: float | None  # where its size was least


def height(function: Function, point: Point, budget: Budget, insist: bool = True) -> float | None:
    """The value, squeezed into the range of floats; None if it has none, or its sign is in doubt."""
    budget.spend(_OVERHEAD + len(point.coordinates))
    for arithmetic in (FLOATS, decimals(40), decimals(100)):
        found = function.at(point, arithmetic, budget)
        if isinstance(found, NoValue):
            if not isinstance(found, OutOfReach if arithmetic is FLOATS else Blurred):
                break
            continue
        if looks_zero(found, arithmetic):
            return 0.0
        amount, error, _ = found
        if (abs(amount) if arithmetic is FLOATS else amount.copy_abs()) > error:
            return math.copysign(min(max(abs(float(amount)), 1e-300), 1e300), float(amount))
        if not insist or arithmetic is not FLOATS:
            break
    return None


def between(low: float, high: float, share: float) -> float:
    """Part of the way from one to the other: by ratio where they differ greatly in size."""
    if (low > 0 and high > 4 * low) or (high < 0 and low < 4 * high):
        return math.copysign(abs(low) ** (1 - share) * abs(high) ** share, low)
    return low + (high - low) * share


def scan(curve: Height, domain: Domain, landmarks: Iterable[float], monotone: bool) -> Scan:
    """`landmarks` are places worth a closer look. A `monotone` curve never turns back between them."""
    samples = [(x, y) for x in _grid(domain, landmarks, monotone) if (y := curve(x, True))]
    crossings = [
        _crossing(curve, left, right) for left, right in pairwise(samples) if (left[1] < 0) != (right[1] < 0)
    ]
    touches = []
    for before, middle, after in () if monotone else zip(samples, samples[1:], samples[2:], strict=False):
        same_sign = (before[1] < 0) == (middle[1] < 0) == (after[1] < 0)
        sizes = abs(before[1]), abs(after[1])
        if same_sign and abs(middle[1]) <= min(sizes) and abs(middle[1]) < max(sizes) * (1 - 1e-9):
            dip = _dip(curve, before[0], middle, after[0])
            if dip[1] and (dip[1] < 0) != (middle[1] < 0):
                crossings += [_crossing(curve, before, dip), _crossing(curve, dip, after)]
            else:
                touches.append(dip)
    lowest = min([*samples, *touches], key=lambda sample: abs(sample[1]), default=None)
    return Scan(crossings, [x for x, _ in touches], lowest and lowest[0])


def _grid(domain: Domain, landmarks: Iterable[float], coarse: bool) -> list[float]:
    low, high, _ = domain
    places = [sign * size for size in (_COARSE if coarse else _FINE) for sign in (1, -1)]
    if domain.bounded:
        steps = 2 if coarse else 20
        shares = [1e-12, *[(step + scatter(step)) / steps for step in range(steps)], 1 - 1e-12]
        places += [low + (high - low) * share for share in shares]
        places += [math.nextafter(low, high) if low else 0.0, math.nextafter(high, low) if high else 0.0]
    offsets = (1e-13,) if coarse else (1e-9, 1e-3, 0.03)
    places += [mark * (1 + side * offset) for mark in landmarks for offset in offsets for side in (1, -1)]
    return sorted({place for place in places if low < place < high and place})


def _crossing(curve: Height, left: tuple[float, float], right: tuple[float, float]) -> float:
    """Secant steps, which end a straight line at once, by turns with halving, which always ends."""
    (low, at_low), (high, at_high) = left, right
    if low < 0 < high and max(-low, high) < 1e-99:
        return 0.0
    for step in range(160):
        guess = low + (high - low) * (at_low / (at_low - at_high))
        if step % 2 or not low < guess < high:
            guess = between(low, high, 0.5)
        if high - low <= 4e-16 * abs(guess) or not (found := curve(guess, step < 20)):
            break
        if (found < 0) == (at_low < 0):
            low, at_low = guess, found
        else:
            high, at_high = guess, found
    return guess


def _dip(curve: Height, low: float, best: tuple[float, float], high: float) -> tuple[float, float]:
    """Golden-section search for the least size, which stops early at zero or past it."""
    for _ in range(40):
        x, y = best
        upwards = abs(between(x, high, 0.5) - x) > abs(x - between(low, x, 0.5))
        guess = between(x, high, _GOLDEN) if upwards else between(low, x, 1 - _GOLDEN)
        found = curve(guess, False)
        if not found or (found < 0) != (y < 0):
            return guess, found or 0.0
        if abs(found) < abs(y):
            low, high = (x, high) if upwards else (low, x)
            best = guess, found
        else:
            low, high = (low, guess) if upwards else (guess, high)
    return best
