"""The two kinds of number that formulas are evaluated in: floats, and decimals of any length."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import (
    MAX_EMAX,
    MIN_EMIN,
    Context,
    Decimal,
    DivisionByZero,
    InvalidOperation,
    Overflow,
    Subnormal,
    Underflow,
    getcontext,
    localcontext,
)
from functools import cache, lru_cache
from typing import Any

from question_bank.expressions.tree import significant_digits

# A float or a Decimal, never mixed. A type variable would be threaded through every signature for no gain.
Real = Any

# A literal this short is taken at face value; a longer one may be mimicking another number.
_SHORT_LITERAL = 6


@dataclass(frozen=True, slots=True)
class Arithmetic:
    digits: int
    context: Context | None  # entered for the length of one evaluation, so threads never share it
    convert: Callable[[Any], Real]
    literal: Callable[[str], tuple[Real, Real, Real]]
    exp: Callable[[Real], Real]
    ln: Callable[[Real], Real]
    sqrt: Callable[[Real], Real]
    pi: Callable[[], Real]
    rounding: Real  # a bound on the relative error of one operation
    margin: Real  # how far the error must be below the finest detail for agreement to count
    smallest: Real
    largest: Real
    zero: tuple[Real, Real, Real]


def wide_context(digits: int) -> Context:
    traps = [Overflow, Underflow, Subnormal, InvalidOperation, DivisionByZero]
    return Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=traps)


def _detail(text: str) -> int:
    """The power of ten, below its own size, at which a literal's last digit matters."""
    digits = significant_digits(text.partition("e")[0].rstrip("0."))
    return digits if digits > _SHORT_LITERAL else 0


@lru_cache(maxsize=4096)
def _float_literal(text: str) -> tuple[float, float, float]:
    amount = float(text)
    if not significant_digits(text):
        return 0.0, 0.0, math.inf
    if not 1e-150 < amount < 1e150:
        raise OverflowError
    return amount, amount * 2.3e-16, amount * 0.1 ** _detail(text)


FLOATS = Arithmetic(
    digits=16,
    context=None,
    convert=float,
    literal=_float_literal,
    exp=math.exp,
    ln=math.log,
    sqrt=math.sqrt,
    pi=lambda: math.pi,
    rounding=2.3e-16,
    margin=1e-10,
    # Half the range of floats, so that no product of two values or their errors can leave it unnoticed.
    smallest=1e-150,
    largest=1e150,
    zero=(0.0, 0.0, math.inf),
)


@cache
def decimals(digits: int) -> Arithmetic:
    rounding = Decimal(f"2e{1 - digits}")
    zero = (Decimal(0), Decimal(0), Decimal("Infinity"))

    def literal(text: str) -> tuple[Decimal, Decimal, Decimal]:
        amount = +Decimal(text)
        return (amount, amount * rounding, amount.scaleb(-_detail(text))) if amount else zero

    return Arithmetic(
        digits=digits,
        context=wide_context(digits),
        convert=Decimal,
        literal=literal,
        exp=_exp,
        ln=_ln,
        sqrt=Decimal.sqrt,
        pi=lambda: +_pi(digits),
        rounding=rounding,
        margin=Decimal(f"1e-{digits // 2 + 6}"),
        smallest=Decimal(f"1e-{MAX_EMAX // 4}"),
        largest=Decimal(f"1e{MAX_EMAX // 4}"),
        zero=zero,
    )


def _exp(power: Decimal) -> Decimal:
    """Decimal.exp, on a power halved until its series is short. At 1,000 digits that is far faster."""
    digits = getcontext().prec
    if digits < 60 or not -digits < power.adjusted() < 20:
        return power.exp()
    halvings = max(0, 2 * math.isqrt(digits) + 4 * power.adjusted())
    with localcontext(prec=digits + halvings // 3 + 5):
        result: Decimal = (power / 2**halvings).exp() ** 2**halvings
    return +result


def _ln(amount: Decimal) -> Decimal:
    """Halley's method from a float's answer, which triples the digits at each step and beats Decimal.ln."""
    digits, size = getcontext().prec, amount.adjusted()
    guess = math.log(float(amount.scaleb(-size))) + size * math.log(10)
    if abs(size) > 300:
        return _ln(amount.scaleb(-size)) + size * _ln(Decimal(10))
    result, good = Decimal(guess), 14 if abs(size) < 10 else 13  # decimal places
    while good < digits + 2:
        good *= 3
        with localcontext(prec=min(good, digits) + 5):
            power = _exp(result)
            result += 2 * (amount - power) / (amount + power)
    return +result


@cache
def _pi(digits: int) -> Decimal:
    """The Gauss-Legendre iteration, which doubles the digits at each step."""
    with localcontext(prec=digits + 10):
        a, b, t = Decimal(1), Decimal("0.5").sqrt(), Decimal("0.25")
        for step in range(digits.bit_length()):
            mean = (a + b) / 2
            a, b, t = mean, (a * b).sqrt(), t - 2**step * (a - mean) ** 2
        return (a + b) ** 2 / (4 * t)
