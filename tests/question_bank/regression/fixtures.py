"""Scenarios and fits, made as the loader and a question make them."""

import random
import tomllib
from decimal import Decimal
from pathlib import Path

import numpy as np

from question_bank.bank import foundation
from question_bank.expressions import parse_formula
from question_bank.language.scope import Scope
from question_bank.regression import Fit, Model, Scenario, Series

ROOT = Path(__file__).parents[3]
REFERENCE = (ROOT / "docs/scenarios.md").read_text(encoding="utf-8")


def declared(text):
    table = tomllib.loads(text, parse_float=Decimal)
    del table["format"]
    return table


BUILT_IN = foundation().scenarios
SHAPES = {
    "linear": ("y", "x"),
    "log-linear": ("ln(y)", "x"),
    "linear-log": ("y", "ln(x)"),
    "log-log": ("ln(y)", "ln(x)"),
}


def sample_of(id, seed=0):
    return BUILT_IN[id].sample(random.Random(seed))


def scope_of(sample):
    scope = Scope()
    scope.attach(sample.lookup)
    return scope


def fit_model(sample, outcome, x=None, *, keep=None, **others):
    terms = ({"x": x} if x else {}) | others
    return Model(outcome=outcome, terms=terms, keep=keep).fit(sample, scope_of(sample))


def fit_arrays(y, **predictors):
    def series(key, values):
        return Series(key, parse_formula(key), np.asarray(values, dtype=float))

    return Fit(series("y", y), [series(key, values) for key, values in predictors.items()])


def table_scenario(table, shape="linear", columns=None, **changes):
    """A scenario as an upload makes it. The table's first column is y, and its second x."""
    roles = {name: {"role": role, "label": name} for name, role in zip(table, ("y", "x"), strict=False)}
    return Scenario.model_validate(
        {
            "title": "A table",
            "shape": shape,
            "cases": {"one": "item", "many": "items"},
            "story": "There are {{ n }} items.",
            "data": {"table": {name: list(values) for name, values in table.items()}},
            "columns": roles | (columns or {}),
        }
        | changes
    )
