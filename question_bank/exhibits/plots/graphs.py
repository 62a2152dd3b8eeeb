"""Plots of formulas and points, which need no scenario."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from question_bank.exhibits.declaration import ExhibitDeclaration, Materials
from question_bank.exhibits.frozen import Block, Plots
from question_bank.exhibits.plots.panel import Axis, Layer, LogBase, Panel, compact, heights, line, log_axis
from question_bank.expressions.columns import evaluate_columns
from question_bank.language.declaration import Declaration, Formula, Name, Template, Text
from question_bank.language.errors import AuthorError, Redraw, at
from question_bank.language.scope import Scope

_STEPS = 81


class GraphAxis(Declaration):
    label: Text = Field(min_length=1)
    log: LogBase | None = None
    start: Formula | None = Field(None, alias="from")
    stop: Formula | None = Field(None, alias="to")

    def ends(self, scope: Scope) -> list[float]:
        return [float(scope.number(end)) for end in (self.start, self.stop) if end is not None]

    def around(self, values: list[float], materials: Materials) -> Axis:
        label, ends = materials.words(self.label), self.ends(materials.scope)
        if not self.log:
            return Axis(label=label, reach=ends)
        if min(values + ends) <= 0:
            raise Redraw("a value on a log axis is not positive")
        return log_axis(label, values + ends, self.log, powers_only=True)


class Curve(Declaration):
    formula: Formula
    name: Text = Template("")


class Point(Declaration):
    x: Formula
    y: Formula | None = None
    label: Text = Template("")


class Graph(ExhibitDeclaration):
    kind: Literal["graph"]
    title: Text = Template("")
    x: GraphAxis
    y: GraphAxis | None = None
    variable: Name = "x"
    curves: tuple[Curve, ...] = Field((), max_length=4)
    points: tuple[Point, ...] = Field((), max_length=30)
    description: Text | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.curves and not self.points:
            raise ValueError("give the graph some curves or points")
        if self.curves and (self.x.start is None or self.x.stop is None or self.y is None):
            raise ValueError("curves need a y axis, and `from` and `to` on the x axis")
        if any((point.y is None) != (self.y is None) for point in self.points):
            raise ValueError("give every point a y, or leave out the y axis to draw a number line")
        return self

    def blocks(self, materials: Materials) -> list[Block]:
        with at("curves"):
            layers = [self._trace(curve, series, materials) for series, curve in enumerate(self.curves)]
        if self.points:
            with at("points"):
                layers.append(self._mark(materials))
        panel = Panel(
            title=materials.words(self.title),
            what="Graph",
            x=self.x.around([value for layer in layers for value in layer["x"]], materials),
            y=self.y.around(heights(layers), materials) if self.y else Axis(label=""),
            layers=layers,
        )
        if self.description:
            panel["description"] = materials.words(self.description)
        return [Plots(type="plots", panels=[panel])]

    def _trace(self, curve: Curve, series: int, materials: Materials) -> Layer:
        start, stop = self.x.ends(materials.scope)
        if start >= stop or (self.x.log and start <= 0):
            raise Redraw("the x axis must rise, and on a log scale must start above 0")
        x = np.geomspace(start, stop, _STEPS) if self.x.log else np.linspace(start, stop, _STEPS)
        formula = materials.bind(curve.formula, keep={self.variable})
        y = np.broadcast_to(evaluate_columns(formula, {self.variable: x}), x.shape)
        drawn = np.isfinite(y)
        if drawn.sum() < 2:
            raise Redraw("a curve has no value along its axis")
        return line(x[drawn], y[drawn], materials.words(curve.name), series)

    def _mark(self, materials: Materials) -> Layer:
        number = materials.scope.number
        return Layer(
            mark="points",
            x=compact([float(number(point.x)) for point in self.points]),
            y=compact([0.0 if point.y is None else float(number(point.y)) for point in self.points]),
            labels=[materials.words(point.label) for point in self.points],
            series=len(self.curves),
        )


class ExactAgainstApproximate(ExhibitDeclaration):
    kind: Literal["exact-against-approximate"]
    shape: Literal["log-linear", "linear-log", "log-log"] = "log-linear"
    slope: Formula | None = None
    start: Formula | None = Field(None, alias="from")
    stop: Formula | None = Field(None, alias="to")

    @model_validator(mode="after")
    def _has_its_slope(self) -> Self:
        if (self.slope is None) != (self.shape == "log-linear"):
            raise ValueError("linear-log and log-log need a `slope`; log-linear has the slope on its x axis")
        return self

    def blocks(self, materials: Materials) -> list[Block]:
        number = materials.scope.number
        usual = (-1, 1) if self.slope is None else (-50, 100)
        start = usual[0] if self.start is None else float(number(self.start))
        stop = usual[1] if self.stop is None else float(number(self.stop))
        if not -100 < start < stop <= (10 if self.slope is None else 10_000):
            raise AuthorError(
                "`from` must be above -100 and below `to`, which is at most 10 (10,000 for percents)"
            )
        x = np.linspace(start, stop, _STEPS)
        x_label, y_label = "percent change in x", "percent change in y"
        if self.slope is None:
            x_label, exact, approximate = "slope b", 100 * np.expm1(x), 100 * x
        else:
            slope = float(number(self.slope))
            exact, approximate = slope * np.log1p(x / 100), slope * x / 100
            if self.shape == "log-log":
                exact, approximate = 100 * np.expm1(exact), 100 * approximate
            else:
                y_label = "change in y, in its own units"
        layers = [line(x, exact, "exact", 0), line(x, approximate, "rule of thumb", 1)]
        panel = Panel(title="", what="Graph", x=Axis(label=x_label), y=Axis(label=y_label), layers=layers)
        return [Plots(type="plots", panels=[panel])]
