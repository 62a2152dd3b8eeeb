"""What every kind of part provides: as an author declares it, and as a variant holds it."""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from pydantic import BaseModel, ConfigDict

from question_bank.catalogue import Misconception
from question_bank.expressions import Node
from question_bank.grading import DEFAULT_RULES, Reading, Result, Rules
from question_bank.language.declaration import Declaration, Name, Text
from question_bank.language.errors import AuthorError
from question_bank.language.scope import Scope, Value
from question_bank.markup import literal
from question_bank.rule import Rule

FIELD_SEPARATOR = " | "
ALSO_ACCEPTED = "Correct. This answer is accepted too."


class Part(BaseModel, ABC):
    """One thing to answer. `label`, `instruction`, `unit` and `options` may be shown; the rest is secret."""

    model_config = ConfigDict(frozen=True)

    kind: str
    label: str
    instruction: str = ""
    unit: str = ""
    options: tuple[tuple[str, str], ...] = ()
    follows: tuple[str, ...] = ()
    # Markdown for each diagnosis, in this variant's numbers.
    notes: dict[str, str] = {}
    # Diagnoses that a regrade has made right answers.
    accepted: tuple[str, ...] = ()

    @abstractmethod
    def read(self, response: str, rules: Rules = DEFAULT_RULES) -> Reading:
        """How the response is understood, without a look at the key."""

    @abstractmethod
    def mark(self, response: str, rules: Rules = DEFAULT_RULES) -> Result: ...

    @abstractmethod
    def answer(self) -> str:
        """A response that earns full credit."""

    @abstractmethod
    def wrong_answers(self) -> dict[str, str]:
        """A response for each mistake that this variant can tell from the key."""

    @abstractmethod
    def shown_answer(self, rules: Rules = DEFAULT_RULES) -> str:
        """The answer as Markdown, written so that it scores in full if typed under these rules."""

    def tells_apart(self, mistakes: set[str]) -> set[str]:
        """Those of the mistakes that this variant can diagnose."""
        return mistakes.intersection(self.wrong_answers())

    def answer_value(self) -> Value:
        """What `{{ answers.NAME }}` stands for."""
        return self.shown_answer()

    def comparison(self) -> str | None:
        """The exact and approximate solutions side by side. It gives the key away."""
        return None

    def response_tree(self, response: str, rules: Rules) -> Node | None:
        """The response as a value that a later part can follow from."""
        return None

    def follow_through(self, response: str, earlier: Mapping[str, Node], rules: Rules) -> Result | None:
        """Full credit if the response follows from the student's own `earlier` answers."""
        return None

    def feedback(self, result: Result) -> str:
        """What to tell the student, as Markdown. It does not give the key away."""
        return literal(result.message)


@dataclass(frozen=True)
class Draw:
    """All that a declaration needs to become a part."""

    scope: Scope
    rng: random.Random
    variables: Mapping[str, object]
    targets: frozenset[str]
    rules: Mapping[str, Rule]
    misconceptions: Mapping[str, Misconception]
    # When an old variant gets new keys: its parts, whose options must stay as they were shown.
    kept: Mapping[str, Part] = field(default_factory=dict)

    def explanation(self, mistake: str) -> str:
        if mistake not in self.misconceptions:
            raise AuthorError(
                f"unknown misconception {mistake}; use an id from the catalogue, or add it there"
            )
        return self.misconceptions[mistake].explanation


class PartDeclaration(Declaration, ABC):
    label: Text | None = None
    follows: tuple[Name, ...] = ()

    @abstractmethod
    def build(self, name: str, draw: Draw) -> Part: ...

    @abstractmethod
    def diagnoses(self, rules: Mapping[str, Rule]) -> set[str]:
        """The ids of the mistakes that the author declared, directly or through a rule."""

    def label_for(self, name: str, scope: Scope) -> str:
        return scope.fill(self.label) if self.label else name.replace("_", " ").capitalize()


def unreadable(message: str) -> Result:
    return Result(verdict="invalid", score=None, message=message)


def wrong(message: str, diagnosis: str | None = None) -> Result:
    return Result(verdict="incorrect", score=Fraction(0), diagnosis=diagnosis, message=message)


def right(message: str = "Correct.") -> Result:
    return Result(verdict="correct", score=Fraction(1), matched="exact", message=message)
