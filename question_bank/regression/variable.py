"""What a column means, and how to put its amounts into words."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from question_bank.language.declaration import Declaration
from question_bank.language.wording import to_places, write_number

Role = Literal["x", "y", "group", "covariate"]
Kind = Literal["money", "count", "time", "measure", "rate", "score"]
Phrase = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80, pattern=r"^[^\x00-\x1f\x7f]*$")
]
Step = Annotated[Decimal, Field(gt=0, max_digits=15)]


class Unit(Declaration):
    one: Phrase
    many: Phrase
    symbol: Annotated[str, StringConstraints(pattern=r"^[^\s\\]{0,3}$")] = ""
    # Where "in" cannot go before `many`: "thousands of dollars" for "thousand dollars".
    heading: Phrase | None = None

    def write(self, amount: Decimal) -> str:
        if not self.symbol:
            return f"{write_number(amount, in_maths=False)} {self.one if abs(amount) == 1 else self.many}"
        # Money has two places or none, unless it is a fraction of a cent that matters.
        if amount.as_tuple().exponent == -1 or (abs(amount) > 1 and amount % 1):
            amount = to_places(amount, 2)
        return f"{'−' if amount < 0 else ''}{self.symbol}{abs(amount):,f}"


_PERCENT = Unit(one="percent", many="percent")
_UNSTATED = Unit(one="unit", many="units")
_POINTS = Unit(one="percentage point", many="percentage points")


class Variable(Declaration):
    """`name` is the column as software prints it. A group's `levels` name the cases coded 0 and 1."""

    name: str = ""
    label: Phrase = ""
    kind: Kind = "measure"
    unit: Unit = Field(default_factory=lambda given: _default_unit(given.get("kind")))
    true_zero: bool = Field(default_factory=lambda given: given.get("kind") != "score")
    levels: tuple[Phrase, Phrase] | None = None
    steps: tuple[Step, ...] = Field((), max_length=20)
    decimals: int | None = Field(None, ge=-9, le=9)

    @model_validator(mode="after")
    def _rates_are_percents(self) -> Self:
        if self.is_rate and self.unit != _PERCENT:
            raise ValueError('a rate is in percent; remove its unit, or use kind = "measure"')
        return self

    @property
    def is_rate(self) -> bool:
        return self.kind == "rate"

    @property
    def difference_unit(self) -> Unit:
        return _POINTS if self.is_rate else self.unit

    @property
    def measured_in(self) -> str:
        return self.unit.heading or self.unit.many

    @property
    def coding(self) -> str:
        """How the numbers are to be read: "in years", or "1 for smokers and 0 for non-smokers"."""
        if self.levels:
            return f"1 for {self.levels[1]} and 0 for {self.levels[0]}"
        return f"in {self.measured_in}"

    @property
    def described(self) -> str:
        """As a story introduces it. A unit is left out if it is unstated, or repeats the column's name."""
        if not self.levels and self.unit == _UNSTATED:
            return self.label if self.label == self.name else f"{self.label} (`{self.name}`)"
        repeats = not self.levels and self.name.lower() in (self.measured_in.lower(), self.unit.one.lower())
        return f"{self.label} (`{self.name}`{'' if repeats else f', {self.coding}'})"

    def amount(self, value: Decimal) -> str:
        """A value of the variable: "$40,000", "12 years", "45%"."""
        return f"{write_number(value, in_maths=False)}%" if self.is_rate else self.unit.write(value)

    def difference(self, value: Decimal) -> str:
        """A gap between two values, which for a rate is in points."""
        return self.difference_unit.write(value)


def _default_unit(kind: str | None) -> Unit:
    return _PERCENT if kind == "rate" else _UNSTATED
