"""A row of plots for each diagnostic, with a panel for each model."""

from collections.abc import Sequence

import numpy as np

from question_bank import expressions
from question_bank.exhibits.frozen import Frozen, Plots, frozen
from question_bank.exhibits.plots import charts
from question_bank.exhibits.plots.panel import Panel
from question_bank.exhibits.software.spelling import WORDS, spell
from question_bank.expressions.columns import evaluate_columns
from question_bank.regression import Array, Prediction
from tutor.lab.comparison import Rival
from tutor.lab.fitting import Fitted
from tutor.lab.shapes import unlogged


def plots(models: Sequence[Rival], x: str | None) -> dict[str, Frozen]:
    fitted = {rival.shape: rival.result for rival in models if isinstance(rival.result, Fitted)}
    rows = {
        "curves": [_curve(model, x, shape) for shape, model in fitted.items() if x],
        "residuals": [charts.residual_plot(model.fit, shape) for shape, model in fitted.items()],
        "quantiles": [
            charts.qq_plot(model.fit.standardized_residuals, charts.RESIDUAL, shape)
            for shape, model in fitted.items()
        ],
    }
    return {name: frozen(Plots(type="plots", panels=panels)) for name, panels in rows.items() if panels}


def _curve(model: Fitted, x: str, title: str) -> Panel:
    """Against the main predictor, in the data's own units, with every other term at its mean."""
    fit, across = model.fit, model.cases.columns[x]
    y_formula = unlogged(fit.outcome)
    y = model.cases.values(y_formula)
    undo = charts.back_transform(fit, y)
    if undo is None:
        y_formula, y = fit.outcome, fit.observed

    def predict(grid: Array) -> Prediction:
        return fit.predict(
            {
                series.key: evaluate_columns(series.formula, {x: grid})
                if x in expressions.names(series.formula)
                else float(series.values.mean())
                for series in fit.predictors
            }
        )

    grid = charts.steps_across(across)

    def where_near(*figures: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            reach = np.array([undo(each) if undo else each for each in figures])
        return grid[(np.abs(reach - np.median(y)) < 3 * np.ptp(y)).all(axis=0)]

    # A curve or a band that shoots far past the data stops there, or it would flatten them into a line.
    layers, everywhere = charts.clouds(across, y, None), predict(grid)
    if len(near := where_near(everywhere.lower, everywhere.upper)) > 1:
        layers += charts.curve(near, predict(near), undo, "confidence", "", 1)
    elif len(near := where_near(everywhere.fitted)) > 1:
        layers += charts.curve(near, predict(near), undo, "none", "fitted; its band is too wide to show", 1)
    return charts.scatter(layers, x, spell(y_formula, WORDS), title)
