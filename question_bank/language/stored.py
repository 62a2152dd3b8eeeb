"""The values of one draw as plain JSON, from which a key can be worked out again with no seed and no data."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Self

from pydantic import BaseModel, ConfigDict

from question_bank.expressions import parse_formula, to_text
from question_bank.language.declaration import Template
from question_bank.language.scope import Derived, Measured, Scope, Value


class StoredValues(BaseModel):
    model_config = ConfigDict(frozen=True)

    variables: tuple[str, ...] = ()
    # The names behind what the student was shown. No later revision may give these another value.
    seen: tuple[str, ...] = ()
    written: dict[str, tuple[str, ...]] = {}

    @classmethod
    def of(cls, values: Mapping[str, Value], seen: Iterable[str], variables: Iterable[str]) -> Self:
        written = {name: _written(value) for name, value in values.items()}
        return cls(variables=tuple(variables), seen=tuple(sorted(written.keys() & seen)), written=written)

    def find(self, name: str) -> Value | None:
        match self.written.get(name):
            case ("truth", text):
                return text == "True"
            case ("number", text):
                return Decimal(text)
            case ("measured", shown, full):
                return Measured(Decimal(shown), Decimal(full))
            case ("derived", text):
                return Derived(parse_formula(text))
            case ("template", text):
                return Template(text)
            case ("text", text):
                return text
            case ("formula", text):
                return parse_formula(text)
        return None

    def with_values(self, values: Mapping[str, Value]) -> Self:
        written = self.written | {name: _written(value) for name, value in values.items()}
        return self.model_copy(update={"written": written})

    def scope(self) -> Scope:
        scope = Scope(self.variables)
        scope.attach(self.find)
        return scope


def _written(value: Value) -> tuple[str, ...]:
    match value:
        case bool():
            return "truth", str(value)
        case Decimal():
            return "number", str(value)
        case Measured(shown, full):
            return "measured", str(shown), str(full)
        case Derived(formula):
            return "derived", to_text(formula)
        case Template():
            return "template", str(value)
        case str():
            return "text", value
    return "formula", to_text(value)
