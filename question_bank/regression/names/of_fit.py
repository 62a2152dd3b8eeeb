"""Names under a model: `fit.x.coef`, `fit.r2`, `fit.at_low.upper`, `fit.looks_clean`."""

import math
from collections.abc import Callable
from dataclasses import fields
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np

from question_bank.expressions import Node, to_text
from question_bank.language.errors import Redraw
from question_bank.language.scope import Measured, Value
from question_bank.language.wording import to_places
from question_bank.regression.diagnostics import Distribution
from question_bank.regression.fit import CONFIDENCE, INTERCEPT, Prediction, Term
from question_bank.regression.logs import log_base
from question_bank.regression.names.of_base import BASE
from question_bank.regression.names.of_values import look_up_in_values, measured_to

if TYPE_CHECKING:
    from question_bank.regression.model import SampleFit

COUNTS = ("n", "df", "model_df", "k")
STATISTICS = ("r2", "adj_r2", "sigma", "f", "f_p", "t_critical", "model_ss", "residual_ss", "total_ss")
# Only differences between these mean anything, so they keep their decimals however large they are.
CRITERIA = ("aic", "aicc", "bic", "loglik")
PATTERN = (
    "looks_clean",
    "looks_patterned",
    "looks_curved",
    "looks_straight",
    "fans_out",
    "narrows",
    "spread_looks_even",
    "spread_looks_uneven",
    "curvature",
    "spread_ratio",
)
TERM: dict[str, Callable[[Term], Value]] = {
    "coef": lambda term: Measured.of(term.coef),
    "se": lambda term: Measured.of(term.se),
    "t": lambda term: Measured.of(term.t),
    "p": lambda term: Measured.of(term.p, 3),
    "lower": lambda term: Measured.of(term.lower),
    "upper": lambda term: Measured.of(term.upper),
    "significant": lambda term: term.p < 1 - CONFIDENCE,
    "p_text": lambda term: "p < 0.001" if term.p < 0.001 else f"p = {to_places(Decimal(term.p), 3)}",
}
FORMULA: dict[str, Callable[[Node], Value]] = {"formula": lambda formula: formula, "name": to_text}
PLACES = {"at_low": 0, "at_middle": 1, "at_high": 2}
PREDICTION = tuple(field.name for field in fields(Prediction))
EXAMPLE = {"fitted": "fitted", "residual": "residuals", "standardized": "standardized_residuals"}
RESERVED = frozenset({INTERCEPT, "outcome", "residuals", "example", *PLACES})


def look_up_in_fit(fit: SampleFit, name: str) -> Value | None:
    head, _, rest = name.partition(".")
    if not rest:
        return _of_whole(fit, name)
    if head == "outcome":
        if rest in FORMULA or rest in BASE:
            return _of_formula(fit.outcome, rest)
        return look_up_in_values(Distribution(fit.observed), rest)
    if head == "residuals":
        return look_up_in_values(Distribution(fit.residuals), rest)
    if head in PLACES and rest in PREDICTION:
        x = float(fit.sample.observed["x"].typical[PLACES[head]])
        return Measured.of(getattr(fit.predict_at({"x": x}), rest)[0])
    if head == "example" and rest in EXAMPLE:
        position = np.flatnonzero(fit.rows == fit.sample.example_row)
        if not position.size:
            raise Redraw("the model leaves out the example row")
        return Measured.of(getattr(fit, EXAMPLE[rest])[position[0]])
    terms = fit.robust_terms if rest.startswith("robust_") else fit.terms
    term = next((term for term in terms if term.key == head), None)
    if term is None:
        return None
    if statistic := TERM.get(rest.removeprefix("robust_")):
        return statistic(term)
    return None if term.formula is None else _of_formula(term.formula, rest)


def _of_whole(fit: SampleFit, name: str) -> Value | None:
    if name in COUNTS:
        return Decimal(getattr(fit, name))
    if name in STATISTICS:
        return Measured.of(getattr(fit, name))
    if name in CRITERIA:
        return measured_to(getattr(fit, name), 2)
    if name in PATTERN:
        found = getattr(fit.pattern, name)
        return found if isinstance(found, bool) else measured_to(found, 2)
    of_y = log_base(fit.outcome)
    of_x = next(filter(None, (log_base(term.formula) for term in fit.predictors)), None)
    if name in BASE and (base := of_y or of_x):
        return BASE[name](base)
    if name == "smearing" and of_y:
        return Measured.of(fit.smearing(math.e if of_y == "e" else float(of_y)))
    if name == "shape":
        return f"{'log' if of_y else 'linear'}-{'log' if of_x else 'linear'}" if of_x or of_y else "linear"
    return None


def _of_formula(formula: Node, name: str) -> Value | None:
    if name in FORMULA:
        return FORMULA[name](formula)
    return BASE[name](base) if name in BASE and (base := log_base(formula)) else None
