"""A panel in words: what a sighted student could measure from it, and never what to conclude."""

import math
from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from question_bank.exhibits.plots.panel import Axis, Layer, Panel, heights, is_number_line, tick_label

_FEW_POINTS = 12
_PLACES = 5
Reader = Callable[[float], str]


def headline(panel: Panel) -> str:
    subject = panel["x"]["label"]
    if panel["layers"][0]["mark"] != "bars" and not is_number_line(panel):
        subject = f"{panel['y']['label']} against {subject}"
    return f"{panel['title'] + '. ' if panel['title'] else ''}{panel['what']} of {subject}."


def describe(panel: Panel) -> list[str]:
    if "description" in panel:
        return [panel["description"]]
    sentences = [
        f"The {direction} axis has evenly spaced marks at {'; '.join(map(tick_label, axis['ticks']))}."
        for direction, axis in (("horizontal", panel["x"]), ("vertical", panel["y"]))
        if _is_puzzle(panel, axis)
    ]
    x = _reader(panel, panel["x"], [value for layer in panel["layers"] for value in layer["x"]])
    y = _reader(panel, panel["y"], heights(panel["layers"]))
    return sentences + [_describe_layer(panel, layer, x, y) for layer in panel["layers"]]


def _is_puzzle(panel: Panel, axis: Axis) -> bool:
    """On a bare graph, reading the log axis is the exercise, so a value would give the answer away."""
    return panel["what"] == "Graph" and axis.get("log", False)


def _reader(panel: Panel, axis: Axis, values: list[float]) -> Reader:
    if _is_puzzle(panel, axis):
        return lambda value: _between_ticks(value, axis["ticks"])
    places = 2 - math.floor(math.log10(max(values) - min(values) or 1))
    if axis.get("log") or (min(values) > 0 and max(values) > 100 * min(values)):
        return lambda value: _plain(float(f"{value:.3g}"))
    return lambda value: _plain(round(value, places))


def _plain(value: float) -> str:
    return f"{value + 0.0:,.12g}".replace("-", "−")


def _between_ticks(value: float, ticks: list[float]) -> str:
    index = min(max(bisect_right(ticks, value), 1), len(ticks) - 1)
    below, above = ticks[index - 1], ticks[index]
    share = round(100 * math.log(value / below) / math.log(above / below))
    if share in (0, 100):
        return f"the mark {tick_label(above if share else below)}"
    return f"{share}% of the way from the mark {tick_label(below)} to the mark {tick_label(above)}"


def _describe_layer(panel: Panel, layer: Layer, x: Reader, y: Reader) -> str:
    name = layer.get("name", "")
    match layer["mark"]:
        case "bars":
            bars = zip(pairwise(layer["x"]), layer["y"], strict=True)
            counts = "; ".join(f"{_plain(a)} to {_plain(b)}: {count:,.0f}" for (a, b), count in bars)
            return f"Bars, left to right, with their counts: {counts}."
        case "level":
            return f"A horizontal line marks {y(layer['y'][0])}."
        case "upright":
            return f"A vertical line marks the {name}, at {x(layer['x'][0])}."
        case "guide":
            return "A diagonal line shows where the two would be equal."
        case "points" if len(layer["x"]) <= _FEW_POINTS or "labels" in layer:
            labels = layer.get("labels", [""] * len(layer["x"]))
            return (f"{name}: " if name else "") + " ".join(
                f"{'Point ' + label if label else 'A point'}: "
                + (f"{x(across)}." if is_number_line(panel) else f"across, {x(across)}; up, {y(up)}.")
                for label, across, up in zip(labels, layer["x"], layer["y"], strict=True)
            )
        case "points":
            return _describe_cloud(layer, x, y)
        case "quantiles":
            places = [layer["x"][0], *(z for z in range(-2, 3) if abs(z) < layer["x"][-1]), layer["x"][-1]]
            readings = "; ".join(
                f"at {x(z)}, {y(float(np.interp(z, layer['x'], layer['y'])))}" for z in places
            )
            return f"Heights of the points, from the first to the last: {readings}."
        case _:
            return _describe_curve(panel, layer, x, y)


def _describe_curve(panel: Panel, layer: Layer, x: Reader, y: Reader) -> str:
    def drawn(values: list[float], axis: Axis) -> np.ndarray:
        return np.log(values) if axis.get("log") else np.asarray(values)

    def read(position: float, axis: Axis, reader: Reader) -> str:
        return reader(math.exp(position) if axis.get("log") else position)

    across = drawn(layer["x"], panel["x"])
    edges = [drawn(edge, panel["y"]) for edge in (layer["y"], layer.get("top")) if edge]
    readings = [
        f"at {read(place, panel['x'], x)}, "
        + " to ".join(read(float(np.interp(place, across, edge)), panel["y"], y) for edge in edges)
        for place in np.linspace(across[0], across[-1], _PLACES).tolist()
    ]
    name = layer.get("name", "")
    subject = f"Its {name}" if layer["mark"] == "band" else f"The line “{name}”" if name else "The line"
    return f"{subject}, at even steps from left to right: {'; '.join(readings)}."


def _describe_cloud(layer: Layer, x: Reader, y: Reader) -> str:
    across, up = np.asarray(layer["x"]), np.asarray(layer["y"])
    cuts = np.unique(np.quantile(across, np.arange(1, _PLACES) / _PLACES, method="lower"))
    slices = np.searchsorted(cuts, across)
    readings = []
    for index in np.unique(slices):
        inside = slices == index
        low, median, high = np.quantile(up[inside], [0.1, 0.5, 0.9]).tolist()
        span = " to ".join(dict.fromkeys((x(across[inside].min()), x(across[inside].max()))))
        readings.append(
            f"{span}, {inside.sum()} points: median {y(median)}, middle 80% {y(low)} to {y(high)}"
        )
    count = f"{len(across):,}" + (f" of the {layer['out_of']:,}" if "out_of" in layer else "")
    name = f" for “{layer['name']}”" if layer.get("name") else ""
    return (
        f"{count} points{name}, with heights from {y(up.min())} to {y(up.max())}. "
        f"In slices from left to right: {'; '.join(readings)}."
    )
