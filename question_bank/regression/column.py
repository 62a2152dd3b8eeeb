"""How a scenario makes one column: by a random draw, by a formula, or from its table."""

from collections.abc import Callable
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from question_bank.expressions import Node
from question_bank.language.declaration import Declaration, Formula, read_formula
from question_bank.language.errors import AuthorError
from question_bank.regression.diagnostics import Array
from question_bank.regression.variable import Role, Variable

Evaluate = Callable[[Node], Array]


class Normal(Declaration):
    mean: Formula = read_formula(0)
    sd: Formula


class LogNormal(Declaration):
    """`sd` is that of the natural log."""

    median: Formula
    sd: Formula


class Range(Declaration):
    low: Formula = Field(alias="from")
    high: Formula = Field(alias="to")


class Draw(Declaration):
    """One way to draw. Any setting may name a parameter or an earlier column, and so differ by row."""

    normal: Normal | None = None
    log_normal: LogNormal | None = None
    uniform: Range | None = None
    log_uniform: Range | None = None
    bell: Range | None = None
    chance: Formula | None = None
    poisson: Formula | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError(f"give exactly one of {', '.join(type(self).model_fields)}")
        return self

    def values(self, n: int, generator: np.random.Generator, evaluate: Evaluate) -> Array:
        if self.normal:
            return evaluate(self.normal.mean) + evaluate(self.normal.sd) * generator.standard_normal(n)
        if self.log_normal:
            scatter = evaluate(self.log_normal.sd) * generator.standard_normal(n)
            return evaluate(self.log_normal.median) * np.exp(scatter)
        if self.chance is not None:
            return (generator.random(n) < evaluate(self.chance)).astype(float)
        if self.poisson is not None:
            mean = evaluate(self.poisson)
            if not np.all((mean >= 0) & (mean <= 1e12)):
                raise AuthorError("the mean of a Poisson draw must lie from 0 to 1e12")
            return generator.poisson(mean, n).astype(float)
        span = self.uniform or self.log_uniform or self.bell
        assert span is not None
        low, high = evaluate(span.low), evaluate(span.high)
        # A bell is a beta: nearly normal, but never outside believable limits.
        share = generator.beta(3, 3, n) if self.bell else generator.random(n)
        return low * (high / low) ** share if self.log_uniform else low + (high - low) * share


class Column(Variable):
    """Without a role it is working only, such as noise, and never reaches a student."""

    role: Role | None = None
    draw: Draw | None = None
    formula: Formula | None = None

    @model_validator(mode="after")
    def _fits_its_role(self) -> Self:
        if self.name:
            raise ValueError("a column is named by its heading, [columns.NAME]; remove name")
        if self.draw is not None and self.formula is not None:
            raise ValueError("give a draw or a formula, not both")
        if self.role and not self.label:
            raise ValueError("a column with a role needs a label")
        if (self.role == "group") != (self.levels is not None):
            raise ValueError("a group, and only a group, has levels: the cases coded 0, then those coded 1")
        return self
