"""A question's model, and its fit to one sample."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from question_bank.expressions import Node, names, parse_formula, substitute, tidy
from question_bank.expressions.columns import evaluate_columns
from question_bank.language.declaration import Declaration, Formula, Name
from question_bank.language.errors import AuthorError, Redraw, at
from question_bank.language.scope import Scope, Value
from question_bank.regression.diagnostics import Array
from question_bank.regression.fit import CannotFit, Fit, Prediction, Series
from question_bank.regression.names.of_fit import RESERVED, look_up_in_fit
from question_bank.regression.sample import Sample

MAX_TERMS = 8
Rows = NDArray[np.bool_]


class SampleFit(Fit):
    """A fit that knows its sample, so that it can predict from raw values and answer to names."""

    def __init__(
        self, outcome: Series, predictors: Sequence[Series], sample: Sample, rows: Rows, keep: Node | None
    ) -> None:
        super().__init__(outcome, predictors)
        self.sample = sample
        self.rows = np.flatnonzero(rows)
        self.keep = keep

    def predict_at(self, values: Mapping[str, Array | float]) -> Prediction:
        """Predict from raw values, by role. A group left out is 0, and any other role is at its `middle`."""
        columns: dict[str, Array | float] = {}
        for role, seen in self.sample.observed.items():
            if role in values:
                columns[seen.variable.name] = values[role]
            elif role != "y":
                columns[seen.variable.name] = 0.0 if role == "group" else float(seen.typical[1])
        return self.predict({term.key: evaluate_columns(term.formula, columns) for term in self.predictors})

    def lookup(self, name: str) -> Value | None:
        """The value of a name in docs/scenarios.md, less the model's own name, or None if there is none."""
        return look_up_in_fit(self, name)


class Model(Declaration):
    outcome: Formula
    terms: dict[Name, Formula] = Field({}, max_length=MAX_TERMS)
    keep: Formula | None = None

    @model_validator(mode="after")
    def _check_terms(self) -> Self:
        if taken := RESERVED.intersection(self.terms):
            raise ValueError(f"a term cannot be called {min(taken)}; rename it")
        if any("y" in names(formula) for formula in self.terms.values()):
            raise ValueError("y belongs in the outcome, and cannot also be in a term")
        return self

    def fit(self, sample: Sample, scope: Scope) -> SampleFit:
        """Raises Redraw if this sample cannot support the model, as when a logged column has a zero."""
        columns = sample.named_columns
        real_names = {role: parse_formula(variable.name) for role, variable in sample.variables.items()}

        def over_columns(key: str, written: Node) -> tuple[Node, Array]:
            with at(key):
                formula = tidy(substitute(scope.bind(written, keep=real_names), real_names))
                if not names(formula) or names(formula) - columns.keys():
                    raise AuthorError(f"write a formula in the scenario's roles: {', '.join(real_names)}")
            return formula, evaluate_columns(formula, columns)

        keep, kept = (None, np.ones(sample.n)) if self.keep is None else over_columns("keep", self.keep)
        rows = kept == 1

        def series(key: str, place: str, written: Node) -> Series:
            formula, values = over_columns(place, written)
            return Series(key, formula, values[rows])

        outcome = series("the outcome", "outcome", self.outcome)
        predictors = [series(key, f"terms.{key}", formula) for key, formula in self.terms.items()]
        try:
            return SampleFit(outcome, predictors, sample, rows, keep)
        except CannotFit as error:
            raise Redraw(str(error)) from error
