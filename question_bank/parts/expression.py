"""A formula in the question's variables."""

from typing import Literal

from question_bank import expressions
from question_bank.grading import DEFAULT_RULES, Rules
from question_bank.language.declaration import Formula, Name
from question_bank.parts.base import Draw
from question_bank.parts.typed import TypedDeclaration, TypedPart


class ExpressionPart(TypedPart):
    kind: Literal["expression"] = "expression"

    def answer_value(self) -> expressions.Node:
        return expressions.parse_formula(self.answer())

    def shown_answer(self, rules: Rules = DEFAULT_RULES) -> str:
        return rf"\({expressions.to_latex(self.answer_value())}\)"


class ExpressionDeclaration(TypedDeclaration):
    kind: Literal["expression"]
    # The formula that the prompt shows: the key must equal it, and typing it back must not score.
    equals: Formula | None = None
    subject: Name | None = None

    def build(self, name: str, draw: Draw) -> ExpressionPart:
        settings = {
            "kind": "expression",
            "variables": {name: domain for name, domain in draw.variables.items() if name != self.subject},
            "subject": self.subject,
            "original": None if self.equals is None else expressions.to_text(draw.scope.written(self.equals)),
        }
        return ExpressionPart(**self.typed_fields(name, self.solutions(draw.rules), settings, draw))
