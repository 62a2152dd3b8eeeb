"""How R prints numbers, matrices and tibbles. A column shares one format, chosen from all of its values."""

import math
import sys
from collections.abc import Sequence

CONSOLE_WIDTH = 80
_TIBBLE_DIGITS = 3
_WIDEST_TIBBLE_DECIMAL = 13


def _leading(value: float, digits: int) -> tuple[str, int]:
    """The first significant digits, less trailing zeros, and the power of ten of the first."""
    mantissa, exponent = f"{abs(value):.{digits - 1}e}".split("e")
    return mantissa.replace(".", "").rstrip("0") or "0", int(exponent)


def _not_finite(value: float) -> str:
    return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"


def format_numbers(values: Sequence[float], digits: int) -> list[str]:
    """R's `format`: enough places to give every value its digits, in fixed notation unless that is wider."""
    finite = [value for value in values if math.isfinite(value)] or [0.0]
    leads = [_leading(value, digits) for value in finite]
    places = max(0, *(len(figures) - power - 1 for figures, power in leads))
    mantissa_places = max(len(figures) for figures, _ in leads) - 1
    fixed, scientific = f".{places}f", f".{mantissa_places}e"
    widest = {spec: max(len(format(value + 0.0, spec)) for value in finite) for spec in (fixed, scientific)}
    spec = fixed if widest[fixed] <= widest[scientific] else scientific
    texts = [format(value + 0.0, spec) if math.isfinite(value) else _not_finite(value) for value in values]
    width = max(map(len, texts))
    return [text.rjust(width) for text in texts]


def format_estimates(values: Sequence[float], digits: int) -> list[str]:
    """Coefficients and standard errors, which `printCoefmat` rounds together to suit the smallest."""
    smallest = min((abs(value) for value in values if value and math.isfinite(value)), default=1.0)
    places = max(1, digits - 1 - math.floor(math.log10(smallest)))
    return format_numbers([round(value, places) for value in values], digits)


def format_p_values(values: Sequence[float], digits: int) -> list[str]:
    """R's `format.pval`: large and small values apart, and a bound for those below machine precision."""
    texts: dict[int, str] = {}
    bound = sys.float_info.epsilon
    small = 1e-4 if digits > 1 else 1e-3
    for group in (
        [i for i, p in enumerate(values) if not p < small],
        [i for i, p in enumerate(values) if bound <= p < small],
    ):
        if group:
            texts.update(zip(group, format_numbers([values[i] for i in group], digits), strict=True))
    digits = max(1, digits - 2)
    width = max(map(len, texts.values()), default=0)
    if texts and digits > 1 and digits + 6 > width:
        digits = max(1, width - 7)
    below = ("<" if digits == 1 and width <= 6 else "< ") + format_numbers([bound], digits)[0]
    return [texts.get(i, below) for i in range(len(values))]


def zap_small(values: Sequence[float], digits: int) -> list[float]:
    largest = max(map(abs, values))
    places = math.floor(max(0, digits - math.log10(largest)) + 0.5) if largest else digits
    return [round(value, places) for value in values]


def print_vector(names: Sequence[str], texts: Sequence[str]) -> list[str]:
    width = max(map(len, [*names, *texts]))
    per_line = max(1, CONSOLE_WIDTH // (width + 1))
    return [
        "".join(f"{cell:>{width}} " for cell in row[start : start + per_line])
        for start in range(0, len(names), per_line)
        for row in (names, texts)
    ]


def print_matrix(row_names: Sequence[str], columns: Sequence[tuple[str, Sequence[str]]]) -> list[str]:
    """Right-aligned columns beside their row names, continued underneath when the console is too narrow."""
    stub_width = max(map(len, row_names))
    stubs = [name.ljust(stub_width) for name in ("", *row_names)]
    lines: list[str] = []
    block = stubs
    for heading, cells in columns:
        width = 1 + max(map(len, [heading, *cells]))
        if block is not stubs and len(block[0]) + width >= CONSOLE_WIDTH:
            lines += block
            block = stubs
        block = [line + cell.rjust(width) for line, cell in zip(block, [heading, *cells], strict=True)]
    return lines + block


def format_tibble_column(values: Sequence[float]) -> list[str]:
    """Three significant digits, aligned at the point, as the pillar package prints them."""
    decimals = [_tibble_decimal(value).partition(".") for value in values]
    left = max(len(whole) for whole, _, _ in decimals)
    right = max(len(point + fraction) for _, point, fraction in decimals)
    if left + right <= _WIDEST_TIBBLE_DECIMAL:
        return [whole.rjust(left) + (point + fraction).ljust(right) for whole, point, fraction in decimals]
    split = [f"{value:.{_TIBBLE_DIGITS - 1}e}".partition("e") for value in values]
    width = max(len(str(abs(int(power or 0)))) for _, _, power in split)
    signed = any(power.startswith("-") for _, _, power in split)
    texts = [
        f"{mantissa}e{power[0] * signed}{abs(int(power)):>{width}}"
        if value and power
        else f"{value:g}".ljust(_TIBBLE_DIGITS + 2 + signed + width)
        for value, (mantissa, _, power) in zip(values, split, strict=True)
    ]
    return [text.rjust(max(map(len, texts))) for text in texts]


def _tibble_decimal(value: float) -> str:
    if not math.isfinite(value):
        return _not_finite(value)
    places = max(0, _TIBBLE_DIGITS - 1 - _leading(value, _TIBBLE_DIGITS)[1])
    text = f"{value:#.{places}f}"
    # A point or a trailing zero is kept only to say that more digits follow.
    return text.rstrip("0").rstrip(".") if float(text) == value else text
