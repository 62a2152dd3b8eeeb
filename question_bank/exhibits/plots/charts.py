"""The statistical plots, from arrays and fits. Questions and the model lab share them."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from question_bank.exhibits.plots.panel import (
    MAX_POINTS,
    Axis,
    Layer,
    Panel,
    band,
    compact,
    heights,
    line,
    log_axis,
    points,
)
from question_bank.regression import Array, Fit, Prediction, ln_of_base, lowess
from question_bank.regression.model import Rows

RESIDUAL = "standardized residual"
_QQ_POINTS = 300
# More rows barely move the curve, and make BLAS hand each small product to its threads, which is slow.
_MOST_SMOOTHED = 10_000
Undo = Callable[[Array], Array]


def histogram(values: Array, label: str, title: str = "", bins: int = 14) -> Panel:
    """About `bins` bars, whose edges are round numbers."""
    low, high = float(values.min()), float(values.max())
    rough = (high - low or 1.0) / bins
    power = 10.0 ** math.floor(math.log10(rough))
    width = min((lead * power for lead in (1, 2, 5, 10)), key=lambda width: abs(math.log(width / rough)))
    if np.array_equal(values, np.round(values)):
        width = max(width, 1.0)
        high += 0.5  # or the last bar would hold one more whole number than the others
    steps = range(math.floor(low / width), max(math.ceil(high / width), math.floor(low / width) + 1) + 1)
    edges = [float(f"{step * width:.15g}") for step in steps]
    counts = np.histogram(np.clip(values, edges[0], edges[-1]), edges)[0]
    bars = Layer(mark="bars", x=edges, y=[*counts.tolist()])
    return Panel(title=title, what="Histogram", x=Axis(label=label), y=Axis(label="count"), layers=[bars])


def clouds(x: Array, y: Array, groups: Mapping[str, Rows] | None) -> list[Layer]:
    """All the points, or one layer for each group, given as a name and a mask."""
    if not groups:
        return [points(x, y)]
    return [
        {**points(x[rows], y[rows], most=MAX_POINTS // len(groups)), "name": name, "series": series}
        for series, (name, rows) in enumerate(groups.items())
    ]


def smoother(
    x: Array, y: Array, name: str, series: int, *, log_x: bool = False, log_y: bool = False
) -> Layer:
    """LOWESS, fitted on the scales that are drawn."""
    smooth = lowess(np.log(x) if log_x else x, np.log(y) if log_y else y)
    return line(
        np.exp(smooth.x) if log_x else smooth.x, np.exp(smooth.y) if log_y else smooth.y, name, series
    )


def scatter(
    layers: list[Layer],
    x_label: str,
    y_label: str,
    title: str = "",
    *,
    log_x: float | None = None,
    log_y: float | None = None,
) -> Panel:
    across = [value for layer in layers for value in layer["x"]]
    return Panel(
        title=title,
        what="Scatterplot" if layers[0]["mark"] == "points" else "Plot",
        x=log_axis(f"{x_label}, log\N{NO-BREAK SPACE}scale", across, log_x) if log_x else Axis(label=x_label),
        y=log_axis(f"{y_label}, log\N{NO-BREAK SPACE}scale", heights(layers), log_y)
        if log_y
        else Axis(label=y_label),
        layers=layers,
    )


def residual_plot(fit: Fit, title: str = "", *, smooth: bool = True) -> Panel:
    residuals = fit.standardized_residuals
    layers = [points(fit.fitted, residuals), Layer(mark="level", x=[], y=[0.0])]
    if smooth and has_shape(fit.fitted):
        stride = math.ceil(fit.n / _MOST_SMOOTHED)
        rows = np.argsort(fit.fitted)[::stride]
        curve = lowess(fit.fitted[rows], residuals[rows])
        layers += [
            line(curve.x, curve.y, "LOWESS", 1),
            band(curve.x, curve.lower, curve.upper, "95% band", 1),
        ]
    return scatter(layers, "fitted value", RESIDUAL, title)


def has_shape(x: Array) -> bool:
    """A smoother through two or three stripes of points would invent what lies between them."""
    return len(x) >= 8 and len(np.unique(compact(x[:: max(len(x) // MAX_POINTS, 1)]))) >= 4


def qq_plot(scores: Array, label: str, title: str = "") -> Panel:
    from scipy.special import ndtri

    n = len(scores)
    expected = ndtri((np.arange(n) + 0.5) / n)
    # Evenly along the axis rather than by rank, so that the tails keep every point.
    evenly = np.searchsorted(expected, np.linspace(expected[0], expected[-1], _QQ_POINTS))
    kept = np.arange(n) if n <= _QQ_POINTS else np.unique(evenly)
    ends = compact(expected[[0, -1]])
    return Panel(
        title=title,
        what="Normal Q-Q plot",
        x=Axis(label="normal quantile"),
        y=Axis(label=label),
        layers=[
            Layer(mark="quantiles", x=compact(expected[kept]), y=compact(np.sort(scores)[kept])),
            Layer(mark="guide", x=ends, y=ends),
        ],
    )


def steps_across(x: Array) -> Array:
    """Where to evaluate a curve: evenly, and more closely near 0, where a log bends fastest."""
    steps = np.linspace(x.min(), x.max(), 33)
    return np.union1d(steps, np.geomspace(x.min(), x.max(), 16)[1:-1]) if x.max() > 8 * x.min() > 0 else steps


def back_transform(fit: Fit, y: Array) -> Undo | None:
    """From the model's scale back to y, if the outcome is y or its log, perhaps shifted or reflected."""
    rate = ln_of_base(fit.outcome)

    def unlogged(values: Array) -> Array:
        return values if rate is None else np.exp(rate * values)

    inner, first, last = unlogged(fit.observed), y.argmin(), y.argmax()
    if inner[first] == inner[last]:
        return None

    def undo(values: Array) -> Array:
        slope = (y[last] - y[first]) / (inner[last] - inner[first])
        return np.asarray(y[first] + slope * (unlogged(values) - inner[first]))

    return undo if np.allclose(undo(fit.observed), y, atol=1e-9 * np.ptp(y)) else None


def curve(
    x: Array, predicted: Prediction, undo: Undo | None, kind: str, group: str, series: int
) -> list[Layer]:
    """A model's curve, over its "confidence" or "prediction" band, or "none"."""
    ends = (
        (predicted.new_lower, predicted.new_upper)
        if kind == "prediction"
        else (predicted.lower, predicted.upper)
    )
    drawn = (predicted.fitted,) if kind == "none" else (predicted.fitted, *ends)
    fitted, *edges = (np.broadcast_to(undo(y) if undo else y, x.shape) for y in drawn)
    layers = [line(x, fitted, group or "fitted", series)]
    if edges:
        layers.append(band(x, np.minimum(*edges), np.maximum(*edges), f"95% {kind} band", series))
    return layers
