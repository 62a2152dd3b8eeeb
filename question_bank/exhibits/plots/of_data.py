"""Plots of a sample's columns."""

from typing import Literal

import numpy as np
from pydantic import Field

from question_bank.exhibits.declaration import ExhibitDeclaration, Materials
from question_bank.exhibits.frozen import Block, Plots
from question_bank.exhibits.plots import charts
from question_bank.exhibits.plots.panel import Layer, LogBase, Panel, line
from question_bank.expressions import parse_formula
from question_bank.language.declaration import Declaration, Formula, Name, Template, Text
from question_bank.language.errors import Redraw
from question_bank.regression import Array

MAX_PANELS = 6


class Panels(ExhibitDeclaration):
    """With titles drawn from params, sorting by title shuffles the panels."""

    titles: tuple[Text, ...] = ()
    sort_by_title: bool = False

    def titled(self, panels: list[Panel], materials: Materials) -> list[Block]:
        for panel, title in zip(panels, materials.titles(self.titles, len(panels), "Plot"), strict=True):
            panel["title"] = title
        if self.sort_by_title:
            panels.sort(key=lambda panel: panel["title"])
        return [Plots(type="plots", panels=panels)]


class Histograms(Panels):
    kind: Literal["histograms"]
    columns: tuple[Formula, ...] = Field(min_length=1, max_length=MAX_PANELS)
    label: Text | None = None
    bins: int = Field(14, ge=4, le=40)
    marks: tuple[Literal["mean", "median"], ...] = ()

    def blocks(self, materials: Materials) -> list[Block]:
        panels = []
        for formula in self.columns:
            values, label = materials.column(formula)
            panel = charts.histogram(
                values, materials.words(self.label) if self.label else label, bins=self.bins
            )
            for series, mark in enumerate(self.marks):
                centre = float(values.mean() if mark == "mean" else np.median(values))
                panel["layers"].append(Layer(mark="upright", x=[centre], y=[], name=mark, series=series))
            panels.append(panel)
        return self.titled(panels, materials)


class View(Declaration):
    """One scatterplot."""

    x: Formula = parse_formula("x")
    y: Formula = parse_formula("y")
    log_x: LogBase | None = None
    log_y: LogBase | None = None
    smoother: bool = True
    line: bool = False
    by: Name | None = None

    def panel(self, materials: Materials, title: str = "") -> Panel:
        (x, x_label), (y, y_label) = materials.column(self.x), materials.column(self.y)
        if (self.log_x and x.min() <= 0) or (self.log_y and y.min() <= 0):
            raise Redraw("a value on a log axis is not positive")
        groups = materials.groups(self.by) if self.by else None
        layers = charts.clouds(x, y, groups)
        trends = [(name, rows, series) for series, (name, rows) in enumerate((groups or {}).items())]
        for name, rows, series in trends or [("LOWESS", np.full(len(x), True), 1)]:
            if self.smoother and charts.has_shape(x[rows]):
                logs = {"log_x": bool(self.log_x), "log_y": bool(self.log_y)}
                layers.append(charts.smoother(x[rows], y[rows], name, series, **logs))
        if self.line:
            layers.append(self._straight_line(x, y))
        return charts.scatter(layers, x_label, y_label, title, log_x=self.log_x, log_y=self.log_y)

    def _straight_line(self, x: Array, y: Array) -> Layer:
        across, up = np.log(x) if self.log_x else x, np.log(y) if self.log_y else y
        ends = np.array([across.min(), across.max()])
        fitted = np.polynomial.Polynomial.fit(across, up, 1)(ends)
        return line(
            np.exp(ends) if self.log_x else ends, np.exp(fitted) if self.log_y else fitted, "straight line", 4
        )


class Scatter(View, ExhibitDeclaration):
    kind: Literal["scatter"]
    title: Text = Template("")

    def blocks(self, materials: Materials) -> list[Block]:
        return [Plots(type="plots", panels=[self.panel(materials, materials.words(self.title))])]


class Scatters(Panels):
    kind: Literal["scatters"]
    panels: tuple[View, ...] = Field(min_length=2, max_length=MAX_PANELS)

    def blocks(self, materials: Materials) -> list[Block]:
        return self.titled([view.panel(materials) for view in self.panels], materials)
