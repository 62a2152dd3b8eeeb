"""Tables that look the same in every program: the evidence for rival models, and summary statistics."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Literal

import numpy as np
from pydantic import Field

from question_bank.exhibits.declaration import ExhibitDeclaration, Materials
from question_bank.exhibits.frozen import Block, Table
from question_bank.exhibits.software import commands
from question_bank.language.declaration import Formula, Name, Text
from question_bank.language.errors import AuthorError, Redraw
from question_bank.language.scope import Measured, Scope
from question_bank.language.wording import places_for, to_digits, to_places, write_number
from question_bank.regression import Array, CannotFit, Distribution, akaike_weights
from question_bank.regression.names.of_values import AMOUNTS

Evidence = Literal["terms", "k", "loglik", "aic", "aicc", "bic", "delta", "weight", "r2", "adj_r2", "sigma"]
Statistic = Literal["n", "mean", "sd", "min", "q1", "median", "q3", "max", "skewness", "zeros"]

AIC_CONVENTION = (
    "As in R, AIC counts the coefficients and the error variance as parameters. "
    "Stata and statsmodels leave the variance out, so their AIC is 2 lower."
)
_HEADINGS = {
    "terms": "Predictors",
    "k": "K",
    "loglik": "Log-likelihood",
    "aic": "AIC",
    "aicc": "AICc",
    "bic": "BIC",
    "delta": "ΔAICc",
    "weight": "AICc weight",
    "r2": "R²",
    "adj_r2": "Adjusted R²",
    "sigma": "Residual SE",
}
_STATISTICS: Mapping[str, tuple[str, Callable[[Array], float]]] = {
    "n": ("n", len),
    "mean": ("Mean", AMOUNTS["mean"]),
    "sd": ("SD", AMOUNTS["sd"]),
    "min": ("Minimum", AMOUNTS["min"]),
    "q1": ("Lower quartile", AMOUNTS["q1"]),
    "median": ("Median", AMOUNTS["median"]),
    "q3": ("Upper quartile", AMOUNTS["q3"]),
    "max": ("Maximum", AMOUNTS["max"]),
    "skewness": ("Skewness", lambda values: Distribution(values).skewness),
    "zeros": ("Zeros", lambda values: int(np.count_nonzero(values == 0))),
}


def _publish(scope: Scope, name: str, value: float, shown: Decimal) -> str:
    """Give a figure its name in formulas, as printed."""
    if scope.find(name) is None:
        scope.set(name, Measured(shown, Decimal(repr(float(value)))))
    scope.show_as(name, shown)
    return write_number(shown, in_maths=False)


class ModelTable(ExhibitDeclaration):
    kind: Literal["model-table"]
    models: tuple[Name, ...] = Field(min_length=2, max_length=8)
    titles: tuple[Text, ...] = ()
    columns: tuple[Evidence, ...] = Field(("terms", "k", "aicc", "delta", "weight"), min_length=1)

    def blocks(self, materials: Materials) -> list[Block]:
        fits = [materials.fit(name) for name in self.models]
        try:
            weights = akaike_weights(fits)
        except CannotFit as error:
            raise AuthorError(
                f"{error} To set such models side by side, use a journal-table.", "models"
            ) from error
        if not all(np.isfinite(fit.aicc) for fit in fits):
            raise Redraw("there are too few rows for AICc")
        # From AICc as printed, so that a student's subtraction agrees with the column.
        printed = [to_places(Decimal(fit.aicc), 2) for fit in fits]
        rows = [[title] for title in materials.titles(self.titles, len(fits), "Model")]
        for row, name, fit, weight, aicc in zip(rows, self.models, fits, weights, printed, strict=True):
            for column in self.columns:
                if column == "terms":
                    row.append(", ".join(commands.in_words(fit).terms[1:]) or "none")
                    continue
                relative = {"delta": fit.aicc - min(fit.aicc for fit in fits), "weight": weight}
                value = relative[column] if column in relative else getattr(fit, column)
                places = {"k": 0, "weight": 3, "r2": 3, "adj_r2": 3, "sigma": places_for(value, 4)}.get(
                    column, 2
                )
                shown = aicc - min(printed) if column == "delta" else to_places(Decimal(value), places)
                row.append(_publish(materials.scope, f"{name}.{column}", value, shown))
        title = f"Models of {commands.in_words(fits[0]).outcome}, all fitted to the same {fits[0].n:,} rows"
        header = ["Model", *(_HEADINGS[column] for column in self.columns)]
        return [Table(type="table", title=title, header=header, rows=rows, note=AIC_CONVENTION)]


class SummaryStatistics(ExhibitDeclaration):
    kind: Literal["summary-statistics"]
    columns: dict[Name, Formula] = Field(min_length=1, max_length=6)
    titles: tuple[Text, ...] = ()
    statistics: tuple[Statistic, ...] = Field(("n", "mean", "sd", "min", "median", "max"), min_length=1)
    by: Name | None = None

    def blocks(self, materials: Materials) -> list[Block]:
        titles = materials.titles(self.titles, len(self.columns), "Column")
        header, columns = ["Statistic"], []
        for (name, formula), title in zip(self.columns.items(), titles, strict=True):
            values, label = materials.column(formula)
            if name in materials.sample.columns and not np.array_equal(
                values, materials.sample.columns[name]
            ):
                raise AuthorError(f"{name} already names a column; call this one log_{name}, say", "columns")
            label = title if self.titles else label
            if self.by is None:
                header.append(label)
                columns.append(self._summarise(materials.scope, name, values))
                continue
            for code, (level, rows) in enumerate(materials.groups(self.by).items()):
                header.append(f"{label}:\n{level}")
                columns.append(self._summarise(materials.scope, f"{name}_{code}", values[rows]))
        headings = [_STATISTICS[statistic][0] for statistic in self.statistics]
        table = [list(row) for row in zip(headings, *columns, strict=True)]
        return [Table(type="table", title="Summary statistics", header=header, rows=table, note="")]

    def _summarise(self, scope: Scope, name: str, values: Array) -> Sequence[str]:
        cells = []
        for statistic in self.statistics:
            value = float(_STATISTICS[statistic][1](values))
            exact = Decimal(f"{value:.12g}")
            shown = to_places(exact, 2) if statistic == "skewness" else to_digits(exact, 4)
            cells.append(_publish(scope, f"{name}.{statistic}", value, exact if exact == shown else shown))
        return cells
