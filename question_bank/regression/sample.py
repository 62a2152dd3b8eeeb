"""One student's data."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from question_bank.language.errors import at
from question_bank.language.scope import Scope, Value
from question_bank.regression.diagnostics import Array
from question_bank.regression.names.of_sample import look_up_in_sample
from question_bank.regression.names.of_variable import Observed
from question_bank.regression.variable import Variable

if TYPE_CHECKING:
    from question_bank.regression.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Sample:
    """`columns` and `variables` go by role. `seed` settles later picks, whatever order they are asked in."""

    scenario: Scenario
    columns: Mapping[str, Array]
    params: Scope
    seed: int

    @property
    def variables(self) -> Mapping[str, Variable]:
        return self.scenario.variables

    @property
    def n(self) -> int:
        return len(self.columns["y"])

    @property
    def named_columns(self) -> dict[str, Array]:
        """The columns under the names that software prints, and that a fit's formulas use."""
        return {self.variables[role].name: values for role, values in self.columns.items()}

    @cached_property
    def example_row(self) -> int:
        return random.Random(self.seed).randrange(self.n)

    @cached_property
    def observed(self) -> Mapping[str, Observed]:
        return {
            role: Observed(self.variables[role], values, self.example_row, self.seed)
            for role, values in self.columns.items()
        }

    @cached_property
    def story(self) -> str:
        """Markdown. Real data carry their credit wherever their story goes."""
        return self.fill("story", self.scenario.story) + (f" Data: {self.credit}" if self.credit else "")

    @property
    def credit(self) -> str:
        return (self.scenario.data and self.scenario.data.credit) or ""

    def fill(self, key: str, text: str) -> str:
        """Fill one of the scenario's own texts, which may use any name but each other."""
        scope = Scope()
        scope.attach(lambda name: None if name in ("story", "theory") else self.lookup(name))
        scope.attach(self.params.find)
        with at(key):
            return scope.fill(text)

    def lookup(self, name: str) -> Value | None:
        """The value of a name in docs/scenarios.md, or None if it is not one of this sample's."""
        return look_up_in_sample(self, name)
