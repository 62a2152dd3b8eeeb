"""Random parameters: a pick from a list, or a point on a grid."""

import random
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator, model_validator

from question_bank.language.declaration import Declaration, Formula, read_formula, read_text
from question_bank.language.errors import AuthorError, at
from question_bank.language.scope import Derived, Scope, Value

Record = dict[str, Value]
MAX_POINTS = 10**12


def _read_value(written: object) -> Value:
    match written:
        case bool():
            return written
        case int() | Decimal():
            return Decimal(written)
        case {"formula": formula, **others} if not others:
            return Derived(read_formula(formula))
        case str():
            return read_text(written)
    raise ValueError("write a number, true or false, text, or { formula = '…' }")


def _read_pick(written: object) -> Value | Record:
    if isinstance(written, dict) and set(written) != {"formula"}:
        return {field: _read_value(value) for field, value in written.items()}
    return _read_value(written)


class Param(Declaration):
    one_of: list[Annotated[Any, PlainValidator(_read_pick)]] | None = Field(
        None, min_length=1, max_length=500
    )
    low: Formula | None = Field(None, alias="from")
    high: Formula | None = Field(None, alias="to")
    step: Formula = read_formula(1)
    either_sign: bool = False

    @model_validator(mode="after")
    def _one_way_to_draw(self) -> Self:
        grid = (self.low is not None, self.high is not None)
        if grid != (self.one_of is None,) * 2:
            raise ValueError("write either { one_of = […] } or { from = …, to = …, step = … }")
        if len({frozenset(pick) if isinstance(pick, dict) else None for pick in self.one_of or ()}) > 1:
            raise ValueError("the entries of one_of differ in their fields; give each the same ones")
        return self

    def draw(self, scope: Scope, rng: random.Random) -> Value | Record:
        drawn: Value | Record = rng.choice(self.one_of) if self.one_of else self._on_grid(scope, rng)
        if not self.either_sign:
            return drawn
        if not isinstance(drawn, Decimal):
            raise AuthorError("either_sign applies only to numbers; remove it")
        return rng.choice((drawn, -drawn))

    def _on_grid(self, scope: Scope, rng: random.Random) -> Decimal:
        assert self.low is not None and self.high is not None
        low, high, step = (scope.number(formula) for formula in (self.low, self.high, self.step))
        if step <= 0 or high < low:
            raise AuthorError(f"no value lies from {low} to {high} in steps of {step}")
        if (high - low) / step > MAX_POINTS:
            raise AuthorError(f"the range holds over {MAX_POINTS:,} values; use a larger step")
        point = low + step * rng.randint(0, int((high - low) / step))
        # Whole points on a grid of halves read better as 3 than as 3.0.
        return point.to_integral_value() if point == point.to_integral_value() else point


def draw_params(params: Mapping[str, Param], scope: Scope, rng: random.Random) -> None:
    """Draw in the order written, so that a range may depend on an earlier parameter."""
    for name, param in params.items():
        with at(f"params.{name}"):
            drawn = param.draw(scope, rng)
            if isinstance(drawn, dict):
                scope.budget.spend(len(drawn))
                for field, value in drawn.items():
                    scope.set(f"{name}.{field}", value)
            else:
                scope.set(name, drawn)
