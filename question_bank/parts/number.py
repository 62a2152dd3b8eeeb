"""A number, with its unit and precision."""

from decimal import Decimal, InvalidOperation
from typing import Any, Literal

from question_bank.grading import DEFAULT_RULES, Rules
from question_bank.language.declaration import Formula, Text
from question_bank.language.scope import Value
from question_bank.language.wording import word
from question_bank.parts.base import Draw
from question_bank.parts.typed import TypedDeclaration, TypedPart
from question_bank.rule import Rule

# A factor has no word of its own, since "multiplied by 3 times" is wrong. A prompt that needs one says it.
UNIT_NAMES = {"percent": "%", "points": "percentage points", "factor": "", "proportion": ""}


def in_prose(value: Decimal, rules: Rules) -> str:
    written = word(value, [], in_maths=False)
    return written if rules.decimal_mark == "." else written.replace(",", "").replace(".", ",")


class NumberPart(TypedPart):
    kind: Literal["number"] = "number"

    def answer_value(self) -> Value:
        try:
            value = Decimal(self.answer())
        except InvalidOperation:
            return self.answer()
        return value if value.is_finite() else "−∞" if value < 0 else "∞"

    def shown_answer(self, rules: Rules = DEFAULT_RULES) -> str:
        value = self.answer_value()
        if not isinstance(value, Decimal):
            return str(value)
        gap = "" if self.unit in ("%", "") else " "
        return in_prose(value, rules) + gap + self.unit


class QuantityDeclaration(TypedDeclaration):
    """The declaration of any part whose answer is made of numbers."""

    unit: Text | None = None
    unit_words: tuple[Text, ...] = ()
    decimals: Formula | None = None
    digits: Formula | None = None

    def number_fields(self, name: str, solutions: Rule, draw: Draw) -> dict[str, Any]:
        scope = draw.scope
        unit = scope.fill(self.unit or solutions.unit or "")
        precision = {"decimals": self.decimals, "digits": self.digits}
        settings = {
            "kind": "number",
            "unit": unit,
            "unit_words": [scope.fill(words) for words in self.unit_words],
            **{field: int(scope.number(f)) for field, f in precision.items() if f is not None},
        }
        return {**self.typed_fields(name, solutions, settings, draw), "unit": UNIT_NAMES.get(unit, unit)}


class NumberDeclaration(QuantityDeclaration):
    kind: Literal["number"]
    subject: Text | None = None

    def build(self, name: str, draw: Draw) -> NumberPart:
        fields = self.number_fields(name, self.solutions(draw.rules), draw)
        if self.subject:
            fields["check"]["subject"] = draw.scope.fill(self.subject)
        return NumberPart(**fields)
