"""The base of every kind of exhibit, and what one draw gives it to work from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from question_bank import expressions
from question_bank.exhibits.frozen import Block, Frozen, frozen
from question_bank.exhibits.software.spelling import WORDS, spell
from question_bank.expressions import Node
from question_bank.expressions.columns import evaluate_columns
from question_bank.language.declaration import Declaration
from question_bank.language.errors import AuthorError, Redraw
from question_bank.language.scope import Scope
from question_bank.regression import Array, Sample, SampleFit
from question_bank.regression.model import Rows


@dataclass(frozen=True)
class Materials:
    drawn_sample: Sample | None
    fits: Mapping[str, SampleFit]
    scope: Scope
    style: str

    @property
    def sample(self) -> Sample:
        if self.drawn_sample is None:
            raise AuthorError("this exhibit shows data, so the question needs a `scenario`")
        return self.drawn_sample

    def fit(self, name: str) -> SampleFit:
        if name not in self.fits:
            raise AuthorError(f"there is no model called {name}; declare [models.{name}]")
        return self.fits[name]

    def words(self, text: str) -> str:
        filled = self.scope.fill(text)
        if "\\(" in filled:
            raise AuthorError(
                f"'{text}' holds maths, but titles and labels are plain text; write ln(x) or x²"
            )
        return filled.replace("\\$", "$")

    def titles(self, written: Sequence[str], count: int, noun: str) -> list[str]:
        """The author's titles, or else letters, which give nothing away."""
        if written and len(written) != count:
            raise AuthorError(f"give {count} titles, one for each {noun.lower()}", "titles")
        letters = [f"{noun} {letter}" for letter in ascii_uppercase[:count]] if count > 1 else [""]
        return [self.words(title) for title in written] or letters

    def bind(self, formula: Node, keep: Collection[str]) -> Node:
        bound = self.scope.bind(formula, keep=keep)
        if unknown := expressions.names(bound) - set(keep):
            raise AuthorError(
                f"{min(unknown)} has no value here; use {', '.join(keep)} and the question's params"
            )
        return expressions.tidy(bound)

    def role(self, name: str) -> Array:
        if name not in self.sample.columns:
            raise AuthorError(f"the scenario has no {name}; add it to the `roles` of the question's scenario")
        return self.sample.columns[name]

    def column(self, formula: Node) -> tuple[Array, str]:
        """The values of a formula over the sample's roles, and what to call them."""
        bound = self.bind(formula, self.sample.columns)
        if not expressions.names(bound):
            raise AuthorError(f"{expressions.to_text(formula)} uses none of the scenario's columns")
        values = evaluate_columns(bound, self.sample.columns)
        if not np.isfinite(values).all():
            raise Redraw(f"{expressions.to_text(formula)} has no value in some rows")
        return values, self.describe(bound)

    def describe(self, formula: Node) -> str:
        """A formula over roles or over columns' names, with their labels in their place."""
        variables = self.sample.variables
        roles = {variable.name: role for role, variable in variables.items()} | {
            role: role for role in variables
        }
        if formula.op == "name":
            return self.label(roles[formula.text])
        return spell(formula, WORDS, {name: variables[role].label for name, role in roles.items()})

    def label(self, role: str) -> str:
        variable = self.sample.variables[role]
        needless = (
            variable.levels or variable.measured_in == "units" or variable.measured_in in variable.label
        )
        return variable.label if needless else f"{variable.label} ({variable.measured_in})"

    def groups(self, role: str) -> dict[str, Rows]:
        """Each level's name, with a mask of its rows."""
        values, levels = self.role(role), self.sample.variables[role].levels
        if not levels:
            raise AuthorError(f"{role} is not a group", "by")
        masks = {name: values == code for code, name in enumerate(levels)}
        if min(mask.sum() for mask in masks.values()) < 2:
            raise Redraw("a group has fewer than two rows")
        return masks


class ExhibitDeclaration(Declaration):
    def freeze(
        self, sample: Sample | None, fits: Mapping[str, SampleFit], scope: Scope, style: str
    ) -> Frozen:
        return frozen(*self.blocks(Materials(sample, fits, scope, style)))

    def blocks(self, materials: Materials) -> list[Block]:
        raise NotImplementedError
