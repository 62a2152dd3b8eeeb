"""One plot as plain data. Its picture and its description are both made from this alone."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NotRequired, TypedDict

import numpy as np
from numpy.typing import ArrayLike

LogBase = Literal[2, 10]
MAX_POINTS = 1_000
_MAX_TICKS = 7


class Axis(TypedDict):
    label: str
    log: NotRequired[bool]
    ticks: NotRequired[list[float]]  # where given, the axis runs from the first to the last
    reach: NotRequired[list[float]]  # values that the axis includes, whatever is drawn


class Layer(TypedDict):
    """One thing drawn.

    `bars` has one more x than y: its edges. `band` runs from `y` up to `top`. `level` and `upright` are
    reference lines through their one y or x. `quantiles` are points in rising order, to be read as a curve.
    """

    mark: Literal["points", "quantiles", "line", "band", "bars", "level", "upright", "guide"]
    x: list[float]
    y: list[float]
    top: NotRequired[list[float]]
    name: NotRequired[str]
    series: NotRequired[int]  # picks the colour, together with a marker and a dash pattern
    labels: NotRequired[list[str]]  # one for each point
    out_of: NotRequired[int]  # how many points there are, when only some were kept


class Panel(TypedDict):
    title: str
    what: str  # the kind of plot, such as "Histogram"
    x: Axis
    y: Axis
    layers: list[Layer]
    description: NotRequired[str]  # the author's, in place of the measured one


def is_number_line(panel: Panel) -> bool:
    return not panel["y"]["label"]


def pixels(panel: Panel) -> tuple[int, int]:
    """Scaled down to a 360-pixel phone, this width keeps the text above 11 pixels."""
    return 420, 110 if is_number_line(panel) else 340


def compact(values: ArrayLike) -> list[float]:
    """Values with no more digits than a picture can show."""
    array = np.asarray(values, dtype=float)
    spread = float(np.ptp(array))
    digits = 4 + max(0, round(math.log10(float(np.abs(array).max()) / spread))) if spread else 6
    return [float(f"{value:.{digits}g}") for value in array.tolist()]


def points(x: ArrayLike, y: ArrayLike, *, most: int = MAX_POINTS) -> Layer:
    """Too many points are thinned evenly along x, keeping the extremes, which a diagnostic must not lose."""
    across, up = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if len(across) <= most:
        return Layer(mark="points", x=compact(across), y=compact(up))
    evenly = np.argsort(across)[np.linspace(0, len(across) - 1, most - 2).astype(int)]
    kept = np.union1d(evenly, [up.argmin(), up.argmax()])
    return Layer(mark="points", x=compact(across[kept]), y=compact(up[kept]), out_of=len(across))


def line(x: ArrayLike, y: ArrayLike, name: str, series: int) -> Layer:
    return Layer(mark="line", x=compact(x), y=compact(y), name=name, series=series)


def band(x: ArrayLike, lower: ArrayLike, upper: ArrayLike, name: str, series: int) -> Layer:
    return Layer(mark="band", x=compact(x), y=compact(lower), top=compact(upper), name=name, series=series)


def heights(layers: Iterable[Layer]) -> list[float]:
    return [value for layer in layers for value in (*layer["y"], *layer.get("top", ()))]


def log_axis(label: str, values: Sequence[float], base: float = 10, *, powers_only: bool = False) -> Axis:
    """An axis whose ticks enclose the values: powers of the base, with 2s and 5s if base 10 gives few."""
    low, high = min(values), max(values)
    first, last = math.floor(math.log(low, base) + 1e-9), math.ceil(math.log(high, base) - 1e-9)
    last = max(last, first + 1)
    if base == 10 and high / low < 50 and not powers_only:
        ticks = [float(f"{lead}e{power}") for power in range(first, last + 1) for lead in (1, 2, 5)]
        start = max(i for i, tick in enumerate(ticks) if i == 0 or tick <= low)
        stop = next(i for i, tick in enumerate(ticks) if i > start and tick >= high * (1 - 1e-8))
        return Axis(label=label, log=True, ticks=ticks[start : stop + 1])
    stride = math.ceil((last - first) / _MAX_TICKS)
    powers = range(first, last + stride, stride)
    return Axis(label=label, log=True, ticks=[float(f"{float(base) ** power:.12g}") for power in powers])


def tick_label(value: float) -> str:
    """Plain digits, since powers of ten are what many of these plots are there to teach."""
    for size, word in ((1e12, "tn"), (1e9, "bn"), (1e6, "m")):
        if size <= abs(value) < 1e15 and value == float(f"{value:.3g}"):
            return f"{value / size:g}{word}".replace("-", "−")
    if not 1e-6 <= abs(value) < 1e15:
        return f"{value + 0.0:g}".replace("-", "−")
    return f"{value:,.10f}".rstrip("0").rstrip(".").replace("-", "−")
