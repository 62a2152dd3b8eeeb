"""Working typed line by line, from a given start to a goal."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field, PlainValidator

from question_bank.expressions import Node, parse_formula, to_latex, to_text
from question_bank.grading import DEFAULT_RULES, Rules
from question_bank.language.declaration import Id, read_formula
from question_bank.language.scope import Scope
from question_bank.parts.base import Draw, PartDeclaration
from question_bank.parts.typed import TypedPart, instruction_for
from question_bank.rule import Rule


def _read_sides(written: object) -> tuple[Node, ...]:
    sides = written.split("=") if isinstance(written, str) else [written]
    if len(sides) > 2:
        raise ValueError("a line is an expression, or an equation with one =")
    return tuple(map(read_formula, sides))


Sides = Annotated[tuple[Node, ...], PlainValidator(_read_sides)]


class DerivationPart(TypedPart):
    kind: Literal["derivation"] = "derivation"
    # The line that each known false rule leads to.
    false_lines: dict[str, str] = {}

    def wrong_answers(self) -> dict[str, str]:
        steps = self.check["steps"]
        return {
            id: typed
            for id, line in self.false_lines.items()
            for typed in ("\n".join([*steps[:count], line]) for count in range(len(steps)))
            if self.mark(typed).diagnosis == id
        }

    def tells_apart(self, mistakes: set[str]) -> set[str]:
        return mistakes.intersection(self.wrong_answers())

    def shown_answer(self, rules: Rules = DEFAULT_RULES) -> str:
        lines = [[to_latex(parse_formula(side)) for side in line.split("=")] for line in self.check["steps"]]
        rows = r" \\ ".join(" &= ".join(sides if len(sides) > 1 else ["", *sides]) for sides in lines)
        return rf"\(\begin{{aligned}} {rows} \end{{aligned}}\)"


class DerivationDeclaration(PartDeclaration):
    kind: Literal["derivation"]
    start: Sides
    # A model answer. Its last line is the goal.
    working: tuple[Sides, ...] = Field(min_length=1, max_length=12)
    form: str | None = None
    min_lines: int = Field(1, ge=1, le=12)
    # A line that a false rule makes of the start, or of a line of the working.
    mistakes: dict[Id, Sides] = {}

    def diagnoses(self, rules: Mapping[str, Rule]) -> set[str]:
        return set(self.mistakes)

    def build(self, name: str, draw: Draw) -> DerivationPart:
        steps = [_line(sides, draw.scope) for sides in self.working]
        check = {
            "kind": "derivation",
            "start": _line(self.start, draw.scope),
            "key": steps[-1],
            "steps": steps,
            "variables": dict(draw.variables),
            "form": self.form,
            "min_lines": self.min_lines,
        }
        return DerivationPart(
            label=self.label_for(name, draw.scope),
            instruction=instruction_for(check),
            check=check,
            false_lines={id: _line(sides, draw.scope) for id, sides in self.mistakes.items()},
        )


def _line(sides: tuple[Node, ...], scope: Scope) -> str:
    return " = ".join(to_text(scope.written(side)) for side in sides)
