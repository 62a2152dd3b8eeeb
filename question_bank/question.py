"""A question as its author declares it."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from question_bank.exhibits import Exhibit
from question_bank.language.declaration import Declaration, Formula, Id, Name, Text
from question_bank.language.params import Param
from question_bank.parts import AnyDeclaration
from question_bank.regression import Model, Needs

Task = Literal["compute", "work-backwards", "choose", "find-the-mistake", "interpret", "derive", "lab"]
Domain = Literal["real", "positive", "negative", "integer"] | tuple[float, float]


class StepDeclaration(Declaration):
    prompt: Text
    parts: dict[Name, AnyDeclaration] = Field(min_length=1, max_length=4)


class Check(Declaration):
    """The author's own test: with these values pinned, each response gets this verdict or diagnosis."""

    pin: dict[str, Decimal] = {}
    part: Name
    expect: dict[str, str]


class Question(Declaration):
    # The loader supplies these three, from the file's name and text.
    id: Id
    file: str
    revision: str

    title: str = Field(max_length=100)
    skill: Id
    task: Task
    difficulty: Literal[1, 2, 3]
    scenario: Needs | None = None
    targets: tuple[Id, ...] = ()
    require: tuple[Formula, ...] = ()

    prompt: Text
    hints: tuple[Text, ...] = Field(min_length=2, max_length=6)
    solution: Text

    params: dict[Name, Param] = Field({}, max_length=50)
    variables: dict[Name, Domain] = Field({}, max_length=10)
    values: dict[Name, Formula] = Field({}, max_length=100)
    models: dict[Name, Model] = Field({}, max_length=8)
    exhibits: dict[Name, Exhibit] = Field({}, max_length=8)
    parts: dict[Name, AnyDeclaration] = Field(min_length=1, max_length=12)
    steps: tuple[StepDeclaration, ...] = Field((), max_length=8)
    checks: tuple[Check, ...] = Field((), max_length=20)

    @property
    def needs_a_marker(self) -> bool:
        """Only a person can mark it, so it is no use in practice."""
        return "written" in self.kinds

    def readings_of(self, text: str) -> set[str]:
        """The text itself or, for a placeholder like `{{ work.mistake }}`, what a parameter can put there."""
        if "{{" not in text:
            return {text}
        name, _, field = text.strip("{} ").partition(".")
        picks = self.params[name].one_of or () if name in self.params else ()
        found = [pick.get(field) if isinstance(pick, dict) else pick for pick in picks]
        return {each for each in found if isinstance(each, str) and each and "{{" not in each}

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(part.kind for part in self.parts.values()))
