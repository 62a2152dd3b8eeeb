"""Rounding, done in one place so that a page and its export show the same digits."""

from decimal import Decimal
from fractions import Fraction


def rounded(value: Fraction | float, places: int) -> Decimal:
    """Halves go away from zero, as people expect of a mark."""
    top, bottom = value.as_integer_ratio()
    digits = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    return Decimal(digits if top >= 0 else -digits).scaleb(-places)


def points(value: Fraction) -> Decimal:
    """To two places at most: 7, 7.5 or 7.33."""
    return Decimal(f"{rounded(value, 2).normalize():f}")


def percent(share: Fraction | float, places: int = 1) -> Decimal:
    return rounded(share, places + 2).scaleb(2)
