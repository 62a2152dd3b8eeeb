"""The little that the tutor needs to know about the bank: skills, prerequisites and questions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

TYPICAL_DIFFICULTY = 2


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    skill: str
    difficulty: int = TYPICAL_DIFFICULTY  # the author's, from 1 to 3
    guess: float = 0.0  # the chance that a blind guess gets every part right
    targets: frozenset[str] = frozenset()  # misconceptions that cannot give its right answer

    @classmethod
    def typical(cls, skill: str) -> Question:
        """A typed question of middling difficulty: the yardstick for mastery."""
        return cls("", skill)


@dataclass(frozen=True)
class Syllabus:
    needs: Mapping[str, tuple[str, ...]]  # each skill's prerequisites, in teaching order
    questions: tuple[Question, ...]
    misconceptions: frozenset[str] = frozenset()  # the diagnoses worth chasing: a rounding slip is not
    labs: tuple[Question, ...] = ()  # these need the student's own software

    @cached_property
    def by_skill(self) -> Mapping[str, tuple[Question, ...]]:
        """The skills that can be practised, in teaching order, with their questions."""
        groups = {skill: tuple(q for q in self.questions if q.skill == skill) for skill in self.needs}
        return {skill: questions for skill, questions in groups.items() if questions}

    @cached_property
    def foundations(self) -> Mapping[str, frozenset[str]]:
        """All that each skill rests on, directly or not. One with no questions must not bar the way."""
        found: dict[str, frozenset[str]] = {}

        def below(skill: str) -> frozenset[str]:
            if skill not in found:
                found[skill] = frozenset(self.needs[skill]).union(*map(below, self.needs[skill]))
            return found[skill]

        return {skill: below(skill).intersection(self.by_skill) for skill in self.needs}

    @cached_property
    def prerequisites(self) -> Mapping[str, tuple[str, ...]]:
        """The nearest foundations of each skill: those that no other of its foundations rests on."""
        return {
            skill: tuple(
                need
                for need in self.needs
                if need in below and not any(need in self.foundations[other] for other in below)
            )
            for skill, below in self.foundations.items()
        }
