"""Ordinary least squares by QR, as R's `lm` does it. The tests hold it to R and to statsmodels.

Loading statsmodels would add 65 MB to every worker. A variant uses a handful of a fit's statistics, so each
is computed when it is first asked for.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from question_bank.expressions import Node
from question_bank.regression.diagnostics import Array, ResidualPattern

INTERCEPT = "intercept"
CONFIDENCE = 0.95
# R's `lm` calls a column redundant at the same tolerance.
_COLLINEAR = 1e-7
# Residuals this small, relative to the outcome, are rounding error.
_EXACT = 1e-13


class CannotFit(ValueError):
    """The data cannot support the model. The message says why, in words fit for a user."""


@dataclass(frozen=True, eq=False)
class Series:
    """The outcome or one predictor, already transformed. Messages call it by its key."""

    key: str
    formula: Node
    values: Array


@dataclass(frozen=True)
class Term:
    """One row of a coefficient table, with its 95% interval. The intercept has no formula."""

    key: str
    formula: Node | None
    coef: float
    se: float
    t: float
    p: float
    lower: float
    upper: float


@dataclass(frozen=True, eq=False)
class Prediction:
    """Predictions on the model's scale, with 95% bands for their mean and for one new case."""

    fitted: Array
    lower: Array
    upper: Array
    new_lower: Array
    new_upper: Array


class Fit:
    """A linear model with an intercept, fitted to arrays. Raises CannotFit."""

    def __init__(self, outcome: Series, predictors: Sequence[Series]) -> None:
        self.outcome = outcome.formula
        self.observed = outcome.values
        self.predictors = tuple(predictors)
        self.n = len(self.observed)
        self.model_df = len(predictors)
        self.df = self.n - self.model_df - 1
        if self.df < 1:
            raise CannotFit(f"This model needs at least {self.model_df + 2} rows, and there are {self.n}.")
        for series in (outcome, *predictors):
            _check_values(series)

        # Columns of equal length make collinearity a matter of angle alone.
        self.design: Array = np.column_stack([np.ones(self.n), *(series.values for series in predictors)])
        self._scales = np.linalg.norm(self.design, axis=0)
        self._basis, triangle = np.linalg.qr(self.design / self._scales)
        # Each entry is the sine of the angle between a column and all those before it.
        novelty = np.abs(np.diag(triangle))
        for series, sine in zip(predictors, novelty[1:], strict=True):
            if sine < _COLLINEAR:
                raise CannotFit(f"{series.key} is collinear with the terms before it: remove one of them.")

        # The design times this is the orthonormal basis.
        self._to_basis: Array = np.linalg.inv(triangle) / self._scales[:, None]
        self._coefs: Array = self._to_basis @ (self.observed @ self._basis)
        self.fitted: Array = self.design @ self._coefs
        self.residuals: Array = self.observed - self.fitted
        self.residual_ss = float(self.residuals @ self.residuals)
        if self.residual_ss <= _EXACT**2 * float(self.observed @ self.observed):
            raise CannotFit(f"The terms give {outcome.key} exactly, so there is no error to estimate.")

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The intercept, then each predictor, with ordinary standard errors."""
        return self._table(self.sigma * np.linalg.norm(self._to_basis, axis=1))

    @cached_property
    def robust_terms(self) -> tuple[Term, ...]:
        """The same coefficients with HC1 errors, as Stata's `vce(robust)` gives."""
        return self._table(np.linalg.norm(self._robust_root @ self._to_basis.T, axis=0))

    @cached_property
    def _robust_root(self) -> Array:
        """Its transpose times itself is the HC1 covariance of the coefficients on the basis."""
        return self._basis * self.residuals[:, None] * math.sqrt(self.n / self.df)

    def _table(self, errors: Array) -> tuple[Term, ...]:
        from scipy.special import stdtr

        coefs = self._coefs
        t, margins = coefs / errors, self.t_critical * errors
        rows = np.array([coefs, errors, t, 2 * stdtr(self.df, -np.abs(t)), coefs - margins, coefs + margins])
        names = [(INTERCEPT, None), *((series.key, series.formula) for series in self.predictors)]
        return tuple(Term(*name, *row) for name, row in zip(names, rows.T.tolist(), strict=True))

    @cached_property
    def t_critical(self) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.df, (1 + CONFIDENCE) / 2))

    @cached_property
    def total_ss(self) -> float:
        return float(self.n * self.observed.var()) if self.model_df else self.residual_ss

    @property
    def model_ss(self) -> float:
        return max(self.total_ss - self.residual_ss, 0.0)

    @property
    def sigma(self) -> float:
        """R's residual standard error, and Stata's root MSE."""
        return math.sqrt(self.residual_ss / self.df)

    @property
    def r2(self) -> float:
        return self.model_ss / self.total_ss

    @property
    def adj_r2(self) -> float:
        return 1 - (1 - self.r2) * (self.n - 1) / self.df

    @property
    def f(self) -> float:
        """Not a number if the model has only an intercept."""
        return self.model_ss / self.model_df / self.sigma**2 if self.model_df else math.nan

    @property
    def f_p(self) -> float:
        return self._upper_tail(self.f)

    @cached_property
    def robust_f(self) -> float:
        """The Wald test of all slopes, which Stata prints in place of F beside robust errors."""
        if not self.model_df:
            return math.nan
        slopes = (self._coefs * self._scales)[1:]
        root = self._robust_root @ (self._to_basis.T * self._scales)[:, 1:]
        return float(slopes @ np.linalg.pinv(root.T @ root) @ slopes / self.model_df)

    @property
    def robust_f_p(self) -> float:
        return self._upper_tail(self.robust_f)

    def _upper_tail(self, f: float) -> float:
        from scipy.special import fdtrc

        return float(fdtrc(self.model_df, self.df, f))

    @property
    def k(self) -> int:
        """Parameters as R counts them: the coefficients and the error variance."""
        return self.model_df + 2

    @property
    def loglik(self) -> float:
        return -self.n / 2 * (math.log(2 * math.pi * self.residual_ss / self.n) + 1)

    @property
    def aic(self) -> float:
        return 2 * self.k - 2 * self.loglik

    @property
    def aicc(self) -> float:
        """Infinite if there are too few rows for the correction."""
        spare = self.n - self.k - 1
        return self.aic + 2 * self.k * (self.k + 1) / spare if spare > 0 else math.inf

    @property
    def bic(self) -> float:
        return self.k * math.log(self.n) - 2 * self.loglik

    @cached_property
    def standardized_residuals(self) -> Array:
        """As R's `rstandard`, but 0 for a row that the model must pass through."""
        freedom = 1 - self._leverage(self.design)
        return self.residuals / self.sigma / np.sqrt(np.where(freedom > 1e-10, freedom, np.inf))

    @cached_property
    def pattern(self) -> ResidualPattern:
        return ResidualPattern(self.fitted, self.residuals)

    def smearing(self, base: float = math.e) -> float:
        """Duan's factor, which turns a back-transformed prediction into a mean."""
        return float(np.mean(base**self.residuals))

    def predict(self, predictors: Mapping[str, Array | float]) -> Prediction:
        """Predict from each predictor's transformed values, by key. A single value is held fixed."""
        columns = np.broadcast_arrays(np.ones(1), *(predictors[series.key] for series in self.predictors))
        design = np.column_stack(columns)
        fitted, leverage = design @ self._coefs, self._leverage(design)
        mean, new = (self.t_critical * self.sigma * np.sqrt(leverage + own) for own in (0, 1))
        return Prediction(fitted, fitted - mean, fitted + mean, fitted - new, fitted + new)

    def _leverage(self, design: Array) -> Array:
        return np.asarray(np.sum((design @ self._to_basis) ** 2, axis=1))

    def is_comparable_with(self, other: Fit) -> bool:
        """Whether both have the same outcome on the same rows, without which AIC and R² cannot rank them."""
        return self.n == other.n and np.allclose(self.observed, other.observed, rtol=1e-12, atol=0)


def _check_values(series: Series) -> None:
    low, high = series.values.min(), series.values.max()
    if not np.isfinite(low) or not np.isfinite(high):
        missing = np.count_nonzero(~np.isfinite(series.values))
        raise CannotFit(f"{series.key} has no value in {missing:,} of {len(series.values):,} rows.")
    if low == high:
        raise CannotFit(f"{series.key} is the same in every row.")
    if not 1e-100 < max(-low, high) < 1e100:
        raise CannotFit(f"{series.key} is too large or too small to fit: change its unit.")


def akaike_weights(fits: Sequence[Fit]) -> list[float]:
    """Each model's share of the evidence, by AICc. Raises CannotFit if they cannot be ranked."""
    if not all(fits[0].is_comparable_with(fit) for fit in fits):
        raise CannotFit("AICc can rank only models of the same outcome on the same rows.")
    best = min(fit.aicc for fit in fits)
    if best == math.inf:
        raise CannotFit("There are too few rows for AICc.")
    likelihoods = [math.exp((best - fit.aicc) / 2) for fit in fits]
    return [likelihood / sum(likelihoods) for likelihood in likelihoods]
