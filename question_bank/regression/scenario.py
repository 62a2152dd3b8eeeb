"""A story with its variables and its data, from which each student gets a sample."""

import random
from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from question_bank.expressions import Node, is_free_name, walk
from question_bank.expressions.columns import evaluate_columns
from question_bank.language.declaration import Declaration, Formula, Name, Text
from question_bank.language.errors import AuthorError, Redraw, at
from question_bank.language.params import Param, draw_params
from question_bank.language.scope import Scope
from question_bank.regression.column import Column
from question_bank.regression.diagnostics import Array
from question_bank.regression.features import LOGGED_ROLES, Base, Feature, Shape
from question_bank.regression.sample import Sample
from question_bank.regression.table import MAX_COLUMNS, MIN_ROWS, Data, Table
from question_bank.regression.variable import Phrase, Variable

MAX_SAMPLE = 5_000
_OPERATIONS_PER_UNIT = 100


class Cases(Declaration):
    """What a row is."""

    one: Phrase
    many: Phrase
    people: bool = False
    article: Literal["a", "an"] | None = None

    @property
    def with_article(self) -> str:
        return f"{self.article or ('an' if self.one[0].lower() in 'aeiou' else 'a')} {self.one}"


class Scenario(Declaration):
    title: Phrase
    subject: Literal["economics", "health", "education", "biology", "business", "other"] = "other"
    shape: Shape
    base: Base = "e"
    features: frozenset[Feature] = frozenset()
    cases: Cases
    story: Text
    theory: Text | None = None
    confounder: Phrase = "some third variable"
    data: Data | None = None
    params: dict[Name, Param] = Field({}, max_length=20)
    columns: dict[Name, Column] = Field(max_length=MAX_COLUMNS)
    keep: Formula | None = None

    @model_validator(mode="after")
    def _check_columns(self) -> Self:
        roles = [column.role for column in self.columns.values() if column.role]
        if not {"x", "y"} <= set(roles) or len(set(roles)) < len(roles):
            raise ValueError("give one column the role x and one the role y, and use no role twice")
        for name, column in self.columns.items():
            if not is_free_name(name) or name in self.params:
                raise ValueError(f"the name {name} already has a meaning in formulas; rename the column")
            if self.data is None and column.draw is None and column.formula is None:
                raise ValueError(f"the column {name} needs a draw or a formula")
            if self.data is not None and column.draw is not None:
                raise ValueError(f"the column {name} is drawn at random, which real data cannot be")
        return self

    @model_validator(mode="after")
    def _check_simulation(self) -> Self:
        if self.data is None and "n" not in self.params:
            raise ValueError("simulated data need a parameter n, the number of rows")
        if self.data is None and "simulat" not in self.story.lower():
            raise ValueError("the story must say that its data are simulated")
        return self

    @cached_property
    def variables(self) -> Mapping[str, Variable]:
        """The columns that students see, by role."""
        return {
            column.role: column.model_copy(update={"name": name})
            for name, column in self.columns.items()
            if column.role
        }

    @cached_property
    def all_features(self) -> frozenset[str]:
        """Those declared, and those that follow from the rest of the file."""
        x, y = self.variables["x"], self.variables["y"]
        implied: dict[Feature, bool] = {
            "real": self.data is not None,
            "bundled": self.data is not None and self.data.dataset is not None,
            "simulated": self.data is None,
            "people": self.cases.people,
            "theory": self.theory is not None,
            "quadratic": self.shape == "quadratic",
            "x-true-zero": x.true_zero,
            "y-true-zero": y.true_zero,
            "logged-score": not all(self.variables[role].true_zero for role in LOGGED_ROLES[self.shape]),
        }
        return self.features | {feature for feature, holds in implied.items() if holds}

    def sample(self, rng: random.Random) -> Sample:
        """Raises Redraw if these random values break a promise, and AuthorError if the file is wrong."""
        scope = Scope()
        draw_params(self.params, scope, rng)
        seed = rng.getrandbits(64)
        generator = np.random.default_rng(seed)
        n = self._rows_wanted(scope)
        if self.data is None:
            assert n is not None
            columns = self._make_columns({}, n, scope, generator)
        else:
            columns = self._from_table(self.data.loaded, n, scope, generator)
        by_role = {role: columns[variable.name] for role, variable in self.variables.items()}
        for role, values in by_role.items():
            if fault := self._fault(role, values):
                raise Redraw(f"the column {self.variables[role].name} {fault}")
        return Sample(self, by_role, scope, seed)

    def _rows_wanted(self, scope: Scope) -> int | None:
        if "n" not in self.params:
            return None
        n = scope.get("n")
        if not isinstance(n, Decimal) or not MIN_ROWS <= n <= MAX_SAMPLE or n % 1:
            raise AuthorError(f"n must be a whole number from {MIN_ROWS} to {MAX_SAMPLE:,}", "params.n")
        return int(n)

    def _from_table(
        self, table: Table, n: int | None, scope: Scope, generator: np.random.Generator
    ) -> Mapping[str, Array]:
        columns = self._make_columns(table.columns, len(table), scope, generator)
        available = len(Table(columns))
        if n is None:
            return columns
        if n > available:
            raise AuthorError(f"the data have only {available:,} rows; lower n, or remove it", "params.n")
        rows = np.sort(generator.choice(available, n, replace=False))
        return {name: values[rows] for name, values in columns.items()}

    def _make_columns(
        self, table: Mapping[str, Array], n: int, scope: Scope, generator: np.random.Generator
    ) -> Mapping[str, Array]:
        columns = dict(table)

        def evaluate(formula: Node) -> Array:
            bound = scope.bind(formula, keep=columns)
            scope.budget.spend(len(walk(bound)) * n // _OPERATIONS_PER_UNIT)
            return evaluate_columns(bound, columns)

        for name, column in self.columns.items():
            with at(f"columns.{name}"), np.errstate(all="ignore"):
                if column.draw is not None:
                    values = column.draw.values(n, generator, evaluate)
                elif column.formula is not None:
                    values = np.broadcast_to(evaluate(column.formula), n)
                elif name in table:
                    values = table[name]
                else:
                    raise AuthorError(f"the data have no such column; they have {', '.join(table)}")
                # Adding 0 turns the -0.0 that rounding can leave into 0.0.
                columns[name] = values if column.decimals is None else values.round(column.decimals) + 0.0
        with at("keep"):
            kept = slice(None) if self.keep is None else np.broadcast_to(evaluate(self.keep), n) == 1
        return {variable.name: columns[variable.name][kept] for variable in self.variables.values()}

    def _fault(self, role: str, values: Array) -> str | None:
        """Questions rely on these promises without checking them."""
        if len(values) < MIN_ROWS:
            return f"has fewer than {MIN_ROWS} rows"
        low, high = values.min(), values.max()
        if not -1e15 <= low <= high <= 1e15:
            return "has a value that is missing or too large"
        if high - low <= 1e-12 * max(-low, high, 1):
            return "is the same in every row"
        if role == "group" and not np.all((values == 0) | (values == 1)):
            return "is a group, but holds values other than 0 and 1"
        if self.variables[role].is_rate and not 0 <= low <= high <= 100:
            return "is a rate, but lies outside 0 to 100"
        if low <= 0 and role in LOGGED_ROLES[self.shape]:
            feature = "negatives" if low < 0 else "zeros"
            if role == "x" or not self.features & {feature, "negatives"}:
                return f"is to be logged, but has {feature}"
        return None
