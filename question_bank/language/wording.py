"""How a value appears in text, and the endings (`{{ b.abs.d1 }}`) that change it."""

import math
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import partial

from question_bank.language.declaration import MAX_TEXT
from question_bank.language.errors import AuthorError, Redraw

_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)
_MINUS = "−"

# The ending is the word for a positive number; its opposite serves a negative one.
OPPOSITES = {
    "higher": "lower",
    "larger": "smaller",
    "more": "less",
    "above": "below",
    "up": "down",
    "rise": "fall",
    "rises": "falls",
    "rose": "fell",
    "increase": "decrease",
    "increases": "decreases",
    "gain": "loss",
    "positive": "negative",
}


def to_places(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), context=_WIDE)


def to_digits(value: Decimal, digits: int) -> Decimal:
    """Round to significant digits, but never inside the whole-number part: 12345.6 to 4 is 12346."""
    return to_places(value, max(digits - 1 - value.adjusted(), 0)) if value else Decimal(0)


def places_for(value: float, digits: int) -> int:
    """The decimal places at which a value shows this many significant digits."""
    return max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value and math.isfinite(value) else 0


def write_number(value: Decimal, in_maths: bool) -> str:
    digits = f"{abs(value):,f}"
    if in_maths:
        return ("-" if value < 0 else "") + digits.replace(",", "{,}")
    return (_MINUS if value < 0 else "") + digits


def _signed(value: Decimal, in_maths: bool) -> str:
    sign = "+" if value >= 0 else "-" if in_maths else _MINUS
    return sign + write_number(abs(value), in_maths)


def _bracketed(value: Decimal, in_maths: bool) -> str:
    return f"({write_number(value, in_maths)})" if value < 0 else write_number(value, in_maths)


def _plain(value: Decimal, in_maths: bool) -> str:
    return write_number(value, in_maths).replace("{,}", "").replace(",", "")


def _money(value: Decimal, in_maths: bool) -> str:
    amount = to_places(value, 0 if value == value.to_integral_value() else 2)
    return re.sub(r"(?=\d)", r"\\$" if in_maths else "$", write_number(amount, in_maths), count=1)


def _fraction(value: Decimal, in_maths: bool) -> str:
    ratio = Fraction(value).limit_denominator(10**9)
    if ratio.denominator == 1:
        return write_number(Decimal(ratio.numerator), in_maths)
    top, bottom = (write_number(Decimal(abs(n)), True) for n in ratio.as_integer_ratio())
    latex = ("-" if ratio < 0 else "") + rf"\frac{{{top}}}{{{bottom}}}"
    return latex if in_maths else rf"\({latex}\)"


def _with_article(value: Decimal, in_maths: bool) -> str:
    written = write_number(value, in_maths)
    spoken_first = re.split(r"[^\d]", written)[0]
    return ("an " if spoken_first.startswith("8") or spoken_first in ("11", "18") else "a ") + written


def _direction(positive: str, value: Decimal, in_maths: bool) -> str:
    return OPPOSITES[positive] if value < 0 else positive


def _upright(text: str, in_maths: bool) -> str:
    return r"\text{" + re.sub(r"([%$_#&{}])", r"\\\1", text) + "}" if in_maths else text


_NUMBER_TO_NUMBER: dict[str, Callable[[Decimal], Decimal]] = {
    "abs": abs,
    "neg": lambda value: -value,
    **{f"d{places}": partial(to_places, places=places) for places in range(9)},
    **{f"s{digits}": partial(to_digits, digits=digits) for digits in range(1, 9)},
}
_NUMBER_TO_TEXT: dict[str, Callable[[Decimal, bool], str]] = {
    "signed": _signed,
    "bracketed": _bracketed,
    "plain": _plain,
    "money": _money,
    "an": _with_article,
    "s": lambda value, in_maths: "" if abs(value) == 1 else "s",
    **{word: partial(_direction, word) for word in OPPOSITES},
}
_TEXT_TO_TEXT: dict[str, Callable[[str, bool], str]] = {
    "cap": lambda text, in_maths: text[:1].upper() + text[1:],
    "text": _upright,
}
ENDINGS = frozenset({*_NUMBER_TO_NUMBER, *_NUMBER_TO_TEXT, *_TEXT_TO_TEXT, "fraction", "formula"})

SHORT_DIGITS = 12
DEFAULT_DIGITS = 5
MAX_WRITTEN_DIGITS = 100


def is_short(value: Decimal) -> bool:
    """Whether a number can be written out in full: 1.15 can, and a third cannot."""
    return len(value.normalize(_WIDE).as_tuple().digits) <= SHORT_DIGITS


def _writable(value: Decimal) -> Decimal:
    return value if is_short(value) else to_digits(value, DEFAULT_DIGITS)


def word(value: Decimal | str, endings: list[str], in_maths: bool) -> str:
    if isinstance(value, Decimal) and value and abs(value.adjusted()) > MAX_WRITTEN_DIGITS:
        raise Redraw(f"a number would take over {MAX_WRITTEN_DIGITS} digits to write")
    for ending in endings:
        if isinstance(value, str) and len(value) > 2 * MAX_TEXT:  # each .text doubles what it escapes
            raise AuthorError("the text is too long once its endings are applied; shorten it")
        if isinstance(value, str) and ending in _TEXT_TO_TEXT:
            value = _TEXT_TO_TEXT[ending](value, in_maths)
        elif isinstance(value, Decimal) and ending in _NUMBER_TO_NUMBER:
            value = _NUMBER_TO_NUMBER[ending](value)
        elif isinstance(value, Decimal) and ending in _NUMBER_TO_TEXT:
            value = _NUMBER_TO_TEXT[ending](_writable(value), in_maths)
        elif isinstance(value, Decimal) and ending == "fraction":
            value = _fraction(value, in_maths)
        else:
            kind = "text" if isinstance(value, str) else "a number"
            raise AuthorError(f"the ending .{ending} does not apply to {kind}; remove it")
    return value if isinstance(value, str) else write_number(_writable(value), in_maths)
