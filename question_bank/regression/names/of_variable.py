"""Names under a role: `x.label`, `y.mean_with_unit`, `group.level1`."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import islice

import numpy as np

from question_bank.language.errors import Redraw
from question_bank.language.scope import Measured, Value
from question_bank.language.wording import is_short, places_for
from question_bank.regression.diagnostics import Array, Distribution
from question_bank.regression.landmarks import round_steps, round_value, typical_values
from question_bank.regression.names.of_values import AMOUNTS, look_up_in_values, measured_to
from question_bank.regression.variable import Variable

WITH_UNIT = "_with_unit"


@dataclass(frozen=True, eq=False)
class Observed:
    """A variable, with the values that it takes in one sample."""

    variable: Variable
    values: Array
    example_row: int
    seed: int

    def _rng(self, purpose: str) -> random.Random:
        return random.Random(f"{self.seed} {self.variable.name} {purpose}")

    @cached_property
    def distribution(self) -> Distribution:
        return Distribution(self.values)

    @cached_property
    def logged(self) -> Distribution:
        if self.values.min() <= 0:
            raise Redraw(f"{self.variable.name} has values with no log")
        return Distribution(np.log(self.values))

    @cached_property
    def typical(self) -> list[Decimal]:
        return typical_values(self.values, self._rng("typical"))

    @cached_property
    def beyond(self) -> Decimal:
        """A round value well above the data, for questions on extrapolation."""
        low, high = float(self.values.min()), float(self.values.max())
        start, end = high + (high - low) / 3, high + (high - low)
        if self.variable.is_rate and start > 100:
            raise Redraw(f"no rate lies well above those of {self.variable.name}")
        end = min(end, 100.0) if self.variable.is_rate else end
        return round_value(start, end, whole=self._is_whole, rng=self._rng("beyond"))

    @cached_property
    def _is_whole(self) -> bool:
        return bool(np.all(self.values % 1 == 0))

    @cached_property
    def _steps(self) -> tuple[Decimal, ...]:
        if self.variable.steps:
            return self.variable.steps
        steps = islice(round_steps(1.5 * float(self.values.std())), 2)
        return tuple(max(step, Decimal(1)) if self._is_whole else step for step in steps)

    @cached_property
    def step(self) -> Decimal:
        return self._rng("step").choice(self._steps)

    @cached_property
    def long_step(self) -> Decimal:
        """Never one unit, where ignoring the step would go unnoticed."""
        return self._rng("step").choice([step for step in self._steps if step != 1] or [Decimal(2)])

    @cached_property
    def decimals(self) -> int:
        """Enough for three digits of a typical value, and two of the spread."""
        spread = float(self.values.std())
        typical = float(np.median(np.abs(self.values))) or spread
        return self._for_money(max(places_for(typical, 3), places_for(spread, 2)))

    @property
    def fine_decimals(self) -> int:
        """Enough to tell the exact effect of a 10% change in a predictor from the rule of thumb."""
        return self._for_money(places_for(float(self.values.std()), 4))

    def _for_money(self, places: int) -> int:
        return 2 if places == 1 and self.variable.unit.symbol else places

    def statistic(self, name: str) -> Measured:
        value = AMOUNTS[name](self.values)
        # `y - y.min + 1` and `x > x.median` must use the very value, so those are not rounded.
        return self._as_recorded(value) if name in ("min", "max", "median") else self._rounded(value)

    @property
    def example(self) -> Measured:
        return self._as_recorded(self.values[self.example_row])

    def _as_recorded(self, value: float) -> Measured:
        # Fifteen digits clear the binary noise from the midpoint of two decimals.
        exact = Decimal(f"{Decimal(f'{value:.15g}'):f}")
        return Measured(exact, exact) if is_short(exact) else self._rounded(value)

    def _rounded(self, value: float) -> Measured:
        return measured_to(value, self.decimals)


WORDS: dict[str, Callable[[Variable], Value]] = {
    "name": lambda v: v.name,
    "label": lambda v: v.label,
    "coding": lambda v: v.coding,
    "described": lambda v: v.described,
}
GROUP: dict[str, Callable[[Observed, tuple[str, str]], Value]] = {
    "level0": lambda seen, levels: levels[0],
    "level1": lambda seen, levels: levels[1],
    "n0": lambda seen, levels: Decimal(int(np.sum(seen.values == 0))),
    "n1": lambda seen, levels: Decimal(int(np.sum(seen.values == 1))),
    "example": lambda seen, levels: seen.example,
    "example_level": lambda seen, levels: levels[int(seen.example.full)],
}
UNITS: dict[str, Callable[[Variable], Value]] = {
    "unit": lambda v: v.unit.many,
    "unit_one": lambda v: v.unit.one,
    "symbol": lambda v: v.unit.symbol,
    "measured_in": lambda v: v.measured_in,
    "difference_unit": lambda v: v.difference_unit.many,
    "difference_unit_one": lambda v: v.difference_unit.one,
    "answer_unit": lambda v: "points" if v.is_rate else v.unit.many,
    "one_unit": lambda v: v.difference(Decimal(1)),
    "zero_with_unit": lambda v: v.amount(Decimal(0)),
    "one_with_unit": lambda v: v.amount(Decimal(1)),
    "is_rate": lambda v: v.is_rate,
    "is_money": lambda v: v.kind == "money",
    "has_true_zero": lambda v: v.true_zero,
}
PRECISION: dict[str, Callable[[Observed], int]] = {
    "decimals": lambda seen: seen.decimals,
    "fine_decimals": lambda seen: seen.fine_decimals,
}
PICKS: dict[str, Callable[[Observed], Decimal | Measured]] = {
    "low": lambda seen: seen.typical[0],
    "middle": lambda seen: seen.typical[1],
    "high": lambda seen: seen.typical[2],
    "beyond": lambda seen: seen.beyond,
    "example": lambda seen: seen.example,
    "step": lambda seen: seen.step,
    "long_step": lambda seen: seen.long_step,
}
_DIFFERENCES = ("step", "long_step", "sd")


def look_up_in_variable(seen: Observed, name: str) -> Value | None:
    variable = seen.variable
    if name in WORDS:
        return WORDS[name](variable)
    if variable.levels:
        return GROUP[name](seen, variable.levels) if name in GROUP else None
    if name in UNITS:
        return UNITS[name](variable)
    if name in PRECISION:
        return Decimal(PRECISION[name](seen))
    if name.startswith("log."):
        return look_up_in_values(seen.logged, name.removeprefix("log."))
    stem = name.removesuffix(WITH_UNIT)
    if stem not in PICKS and stem not in AMOUNTS:
        return look_up_in_values(seen.distribution, name)
    found = PICKS[stem](seen) if stem in PICKS else seen.statistic(stem)
    if stem == name:
        return found
    shown = found.shown if isinstance(found, Measured) else found
    return variable.difference(shown) if stem in _DIFFERENCES else variable.amount(shown)
