"""An interpretation in the student's own words, which a person marks against a rubric."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from question_bank.grading import DEFAULT_RULES, Reading, Result, Rules
from question_bank.language.declaration import Declaration, Formula, Name, Text, read_formula
from question_bank.markup import to_plain
from question_bank.parts.base import Draw, Part, unreadable
from question_bank.parts.number import NumberPart, QuantityDeclaration
from question_bank.parts.pointers import About, Pointer, find_pointers
from question_bank.rule import Rule

MAX_CHARACTERS = 1000


class Criterion(BaseModel):
    model_config = ConfigDict(frozen=True)

    text: str
    points: int
    about: About | None


class WrittenPart(Part):
    kind: Literal["written"] = "written"
    model_answer: str
    rubric: dict[str, Criterion]
    size: NumberPart  # the signed effect that the answer should report
    is_causal: bool  # whether the study supports a causal claim

    def read(self, response: str, rules: Rules = DEFAULT_RULES) -> Reading:
        if not response.strip():
            return Reading(valid=False, message="Write your answer in the box.")
        if len(response) > MAX_CHARACTERS:
            return Reading(valid=False, message=f"Shorten this to {MAX_CHARACTERS:,} characters.")
        return Reading(valid=True)

    def mark(self, response: str, rules: Rules = DEFAULT_RULES) -> Result:
        if not (reading := self.read(response)).valid:
            return unreadable(reading.message)
        return Result("undecided", message="A member of staff will read this and mark it.")

    def pointers(self, response: str, rules: Rules = DEFAULT_RULES) -> list[Pointer]:
        """What the marker may want to look at. These never give a mark."""
        return find_pointers(response, self.size, self.answer(), self.is_causal, rules)

    def share_for(self, met: Collection[str]) -> Fraction:
        points = {name: criterion.points for name, criterion in self.rubric.items()}
        return Fraction(sum(points[name] for name in points if name in met), sum(points.values()))

    def rubric_feedback(self, met: Collection[str]) -> str:
        return "\n".join(
            f"- **{'Met' if name in met else 'Not met'}:** {criterion.text}"
            for name, criterion in self.rubric.items()
        )

    def answer(self) -> str:
        return to_plain(self.model_answer).strip()

    def wrong_answers(self) -> dict[str, str]:
        return {}

    def shown_answer(self, rules: Rules = DEFAULT_RULES) -> str:
        return self.model_answer


class CriterionDeclaration(Declaration):
    text: Text
    points: int = Field(1, ge=1, le=100)
    about: About | None = None


class WrittenDeclaration(QuantityDeclaration):
    """The key, its unit and its mistakes are declared as for a number, and serve only the pointers."""

    kind: Literal["written"]
    model_answer: Text
    # Nine, so that each has a key of its own while marking.
    rubric: dict[Name, CriterionDeclaration] = Field(min_length=1, max_length=9)
    causal_if: Formula = read_formula(False)

    def diagnoses(self, rules: Mapping[str, Rule]) -> set[str]:
        return set()

    def build(self, name: str, draw: Draw) -> WrittenPart:
        scope = draw.scope
        return WrittenPart(
            label=self.label_for(name, scope),
            instruction="in your own words",
            model_answer=scope.fill(self.model_answer),
            rubric={
                name: Criterion(text=scope.fill(each.text), points=each.points, about=each.about)
                for name, each in self.rubric.items()
            },
            size=NumberPart(**self.number_fields(name, self.solutions(draw.rules), draw)),
            is_causal=scope.holds(self.causal_if),
        )
