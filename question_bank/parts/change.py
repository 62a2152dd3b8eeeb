"""A change given as a size, a unit and a direction, and marked as one signed quantity."""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from question_bank.expressions import Node, to_text
from question_bank.grading import DEFAULT_RULES, Key, Reading, Result, Rules, prepare
from question_bank.language.declaration import Text
from question_bank.language.errors import AuthorError, Redraw
from question_bank.parts.base import FIELD_SEPARATOR, Draw, unreadable, wrong
from question_bank.parts.number import UNIT_NAMES, QuantityDeclaration, in_prose
from question_bank.parts.typed import TypedPart

DIRECTIONS = ("higher", "lower")
# The units on every menu, as the grader reads them after a number.
_RATES = {"percent": "%", "points": " pp"}
_PLAIN_NUMBER = re.compile(r"-?[\d.]+")
_DIRECTION_WORD = re.compile(
    r"high|low|up|down|more|less|crease|rise|fall|drop|small|large|great|fewer", re.I
)


class ChangePart(TypedPart):
    """`options` is the menu of units. `unit` is empty, because naming the unit is part of the answer."""

    kind: Literal["change"] = "change"

    @property
    def directions(self) -> tuple[str, str]:
        return DIRECTIONS

    def read(self, response: str, rules: Rules = DEFAULT_RULES) -> Reading:
        fields = _fields(response)
        if (
            len(fields) != 3
            or not fields[0]
            or fields[1] not in dict(self.options)
            or fields[2] not in DIRECTIONS
        ):
            return Reading(valid=False, message="Type a size, then choose a unit and a direction.")
        size, unit, direction = fields
        if _DIRECTION_WORD.search(size.replace(unit, "")):
            return Reading(
                valid=False, message="Type only the size here, and choose the direction from the menu."
            )
        reading = _reader(unit).read(size, rules)
        if not reading.valid:
            return reading
        if direction == "lower" and not _reader(unit).read(f"{size} lower", rules).valid:
            return Reading(
                valid=False,
                message="“Lower” already says that it falls, so give the size as a positive number.",
            )
        negative = reading.latex.startswith("-")
        notes = ("A minus sign reverses the direction that you chose.",) if negative else ()
        return replace(reading, latex=rf"{reading.latex} \text{{ {direction}}}", notes=reading.notes + notes)

    def mark(self, response: str, rules: Rules = DEFAULT_RULES) -> Result:
        if not (reading := self.read(response, rules)).valid:
            return unreadable(reading.message)
        signed, unit = self._signed(response, rules)
        if signed is None:
            return unreadable("Type the size as a number.")
        as_written = replace(rules, decimal_mark=".")
        if unit in _RATES and self.check["unit"] in _RATES:
            return self.key.mark(
                (signed if _PLAIN_NUMBER.fullmatch(signed) else f"({signed})") + _RATES[unit], as_written
            )
        result = self.key.mark(signed, as_written)
        if unit == self.check["unit"] or not (result.score or result.diagnosis == "wrong-sign"):
            return result
        if result.verdict == "correct":
            return wrong("The size and the direction are right, but the unit is not.", "wrong-unit")
        return wrong("Think again about the unit of this change.")

    def follow_through(self, response: str, earlier: Mapping[str, Node], rules: Rules) -> Result | None:
        signed, unit = self._signed(response, rules)
        if signed is None or unit != self.check["unit"]:
            return None
        return super().follow_through(signed, earlier, replace(rules, decimal_mark="."))

    @staticmethod
    def _signed(response: str, rules: Rules) -> tuple[str | None, str]:
        size, unit, direction = _fields(response)
        tree = _reader(unit).response_tree(size, rules)
        if tree is None:
            return None, unit
        return to_text(tree) if direction == "higher" else _negated(to_text(tree)), unit

    def answer(self) -> str:
        return self._in_fields(self.key.answer())

    def wrong_answers(self) -> dict[str, str]:
        return {id: self._in_fields(signed) for id, signed in self.key.wrong_answers().items()}

    def shown_answer(self, rules: Rules = DEFAULT_RULES) -> str:
        size, unit, direction = _fields(self.answer())
        gap = "" if unit == "percent" else " "
        return f"{in_prose(Decimal(size), rules)}{gap}{UNIT_NAMES.get(unit, unit)} {direction}"

    def _in_fields(self, signed: str) -> str:
        return FIELD_SEPARATOR.join(
            (signed.lstrip("-"), self.check["unit"], DIRECTIONS[signed.startswith("-")])
        )


@lru_cache(maxsize=256)
def _reader(unit: str) -> Key:
    """Reads a size in the unit that the student chose, so that the preview cannot hint at the right one."""
    return prepare({"kind": "number", "key": "1", "unit": unit})


def _fields(response: str) -> list[str]:
    return [field.strip() for field in response.rsplit("|", 2)]


def _negated(text: str) -> str:
    if not _PLAIN_NUMBER.fullmatch(text):
        return f"-({text})"
    return text[1:] if text.startswith("-") else f"-{text}"


class ChangeDeclaration(QuantityDeclaration):
    kind: Literal["change"]
    # A further unit for the menu, usually the outcome's own, where the answer is a percent.
    other_unit: Text | None = None

    def build(self, name: str, draw: Draw) -> ChangePart:
        fields = self.number_fields(name, self.solutions(draw.rules), draw)
        unit = fields["check"].get("unit")
        if unit in (None, "factor", "proportion"):
            raise AuthorError("a change needs a unit: percent, points or the outcome's own", "unit")
        menu = {"percent": "percent", "points": "percentage points"}
        for other in (unit, draw.scope.fill(self.other_unit or "")):
            if other and other not in menu and other not in menu.values():
                menu[other] = other
        part = ChangePart(**{**fields, "unit": ""}, options=tuple(menu.items()))
        if not Decimal(part.key.answer()):
            raise Redraw("the change rounds to zero, so it has no direction")
        return part
