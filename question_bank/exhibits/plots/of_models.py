"""Plots of fitted models: their residuals, and their curves on the outcome's own scale."""

from typing import Literal

from pydantic import Field

from question_bank.exhibits.declaration import Materials
from question_bank.exhibits.frozen import Block
from question_bank.exhibits.plots import charts
from question_bank.exhibits.plots.of_data import MAX_PANELS, Panels
from question_bank.exhibits.plots.panel import LogBase, Panel, heights
from question_bank.expressions import names
from question_bank.language.declaration import Name
from question_bank.language.errors import AuthorError, Redraw
from question_bank.regression import SampleFit


class ResidualPlots(Panels):
    kind: Literal["residual-plots", "qq-plots", "residual-histograms"]
    models: tuple[Name, ...] = Field(min_length=1, max_length=MAX_PANELS)
    smoother: bool = True

    def blocks(self, materials: Materials) -> list[Block]:
        fits = [materials.fit(name) for name in self.models]
        if self.kind == "residual-plots":
            return self.titled([charts.residual_plot(fit, smooth=self.smoother) for fit in fits], materials)
        chart = charts.qq_plot if self.kind == "qq-plots" else charts.histogram
        return self.titled([chart(fit.standardized_residuals, charts.RESIDUAL) for fit in fits], materials)


class FittedCurves(Panels):
    kind: Literal["curves"]
    models: tuple[Name, ...] = Field(min_length=1, max_length=MAX_PANELS)
    band: Literal["confidence", "prediction", "none"] = "confidence"
    scale: Literal["original", "model"] = "original"
    points: bool = True
    log_x: LogBase | None = None
    log_y: LogBase | None = None

    def blocks(self, materials: Materials) -> list[Block]:
        return self.titled([self._panel(materials.fit(name), materials) for name in self.models], materials)

    def _panel(self, fit: SampleFit, materials: Materials) -> Panel:
        x, y = materials.role("x")[fit.rows], materials.role("y")[fit.rows]
        if self.scale == "model":
            y, y_label, undo = fit.observed, materials.describe(fit.outcome), None
        else:
            y_label, undo = materials.label("y"), charts.back_transform(fit, y)
            if undo is None:
                raise AuthorError('only a log of y can be undone; set scale = "model"', "scale")
        used = {name for series in fit.predictors for name in names(series.formula)}
        group = materials.sample.variables.get("group")
        groups = None
        if group and group.name in used:
            groups = {level: rows[fit.rows] for level, rows in materials.groups("group").items()}

        if self.log_x and x.min() <= 0:
            raise Redraw("a value on a log axis is not positive")
        grid = charts.steps_across(x)
        layers = charts.clouds(x, y, groups) if self.points else []
        for code, level in enumerate(groups or [""]):
            prediction = fit.predict_at({"x": grid, "group": code})
            series = code if groups else 1
            layers += charts.curve(grid, prediction, undo, self.band, level, series)
        if self.log_y and min(heights(layers)) <= 0:
            raise Redraw("a value on a log axis is not positive")
        return charts.scatter(layers, materials.label("x"), y_label, log_x=self.log_x, log_y=self.log_y)
