"""What the data show: how well each model fits, the features that questions need, and what to warn of."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from question_bank.expressions import name
from question_bank.regression import Array, CannotFit, Distribution, Fit, Series
from question_bank.regression.features import LOGGED_ROLES, Shape

SHAPES: tuple[Shape, ...] = ("linear", "log-linear", "linear-log", "log-log")
FEW_ROWS = 30
# In log-likelihood. A log must earn its place, and a model must be plainly better before we say so.
_COST_OF_A_LOG, _PLAINLY_BETTER = 0.5, 5.0


@dataclass(frozen=True)
class Candidate:
    shape: Shape
    formula: str  # as R writes it
    fit: Fit | None = None
    score: float = -np.inf
    obstacle: str = ""


@dataclass(frozen=True)
class Measures:
    columns: Mapping[str, Array]  # by role
    names: Mapping[str, str]
    adds_one: bool  # to the outcome, whatever its values

    @cached_property
    def candidates(self) -> dict[str, Candidate]:
        return {shape: self._candidate(shape) for shape in SHAPES}

    @property
    def suggested(self) -> Candidate:
        return max(self.candidates.values(), key=lambda candidate: candidate.score)

    @property
    def _y(self) -> Array:
        return self.columns["y"] + self.adds_one

    def _candidate(self, shape: Shape) -> Candidate:
        logged, x, y = LOGGED_ROLES[shape], self.columns["x"], self._y
        # Questions on an outcome with zeros or negatives shift it like this themselves.
        shift = 1 - float(y.min()) if "y" in logged and y.min() <= 0 else 0
        added = shift + self.adds_one
        outcome = f"{self.names['y']} + {added:g}" if added else self.names["y"]
        sides = {"y": outcome, "x": self.names["x"]}
        formula = " ~ ".join(f"log({side})" if role in logged else side for role, side in sides.items())
        if "x" in logged and x.min() <= 0:
            count = np.count_nonzero(x <= 0)
            return Candidate(
                shape, formula, obstacle=f"{sides['x']} is zero or negative in {count:,} of the rows"
            )
        if shift and shape == "log-log":
            return Candidate(shape, formula, obstacle=f"{outcome.partition(' ')[0]} has zeros or negatives")
        y, x = np.log(y + shift) if "y" in logged else y, np.log(x) if "x" in logged else x
        try:
            fit = Fit(Series("y", name("y"), y), [Series("x", name("x"), x)])
        except CannotFit as error:
            return Candidate(shape, formula, obstacle=str(error))
        # The Jacobian puts a model of log y on the same scale as a model of y.
        score = fit.loglik - (float(y.sum()) if "y" in logged else 0) - _COST_OF_A_LOG * len(logged)
        return Candidate(shape, formula, fit, score)

    def features(self, model: Candidate, n: int) -> list[str]:
        """Those that hold in most samples of `n` rows."""
        assert model.fit is not None
        y, logs_y = Distribution(self._y), "y" in LOGGED_ROLES[model.shape]
        slope, lowest = self._t(model.fit, n), self._y.min()
        is_plain = n == model.fit.n or abs(slope) > 3
        found = {
            "rising": is_plain and slope > 0,
            "falling": is_plain and slope < 0,
            "right-skew": y.skews_right,
            "symmetric": y.looks_symmetric,
            "x-right-skew": Distribution(self.columns["x"]).skews_right,
            "zeros": logs_y and lowest == 0,
            "negatives": logs_y and lowest < 0,
            "floor": y.has_floor and lowest > 0,
            "ceiling": y.has_ceiling,
            "left-skew": model.shape == "linear" and y.skews_left and not y.has_ceiling,
            "unequal-spread": model.shape == "linear" and model.fit.pattern.fans_out,
        }
        return [feature for feature, holds in found.items() if holds]

    def warnings(self, model: Candidate, n: int) -> Iterator[str]:
        fit = model.fit
        assert fit is not None
        for role in ("y", "x"):
            for what, rows in (("zero", self.columns[role] == 0), ("negative", self.columns[role] < 0)):
                if count := np.count_nonzero(rows):
                    yield f"{self.names[role]} is {what} in {count:,} of the rows, and that has no log."
        if {"zeros", "negatives"}.intersection(self.features(model, n)):
            yield "Only questions about zeros or negatives suit an outcome that cannot be logged as it is."
        if n < FEW_ROWS:
            yield f"{n} rows are few: estimates will be rough, and questions on plots need {FEW_ROWS}."
        if abs(self._t(fit, n)) < 2:
            yield f"A poor fit: in {n:,} rows the slope cannot be told from zero (R² is {fit.r2:.2f})."
        elif fit.r2 < 0.1:
            yield f"A poor fit: the model explains little of the outcome (R² is {fit.r2:.2f})."
        if fit.pattern.looks_curved:
            yield "A poor fit: the residuals follow a curve."
        if fit.pattern.spread_looks_uneven:
            yield "The residuals' spread is uneven, so ordinary standard errors will be off."
        if self.suggested.score > model.score + _PLAINLY_BETTER:
            yield f"{self.suggested.formula} fits these data plainly better."
        if "group" in self.columns:
            share = float(self.columns["group"].mean())
            if (fewer := min(share, 1 - share) * n) < 5:
                yield f"The smaller group has only about {fewer:.0f} of a student's {n:,} rows."

    @staticmethod
    def _t(fit: Fit, n: int) -> float:
        return float(fit.terms[1].t * np.sqrt(n / fit.n))
