"""What one answer says about a student, after allowing for help and luck."""

from dataclasses import dataclass
from datetime import datetime

from tutor.mastery.syllabus import Question

HINT_FACTOR = 0.5  # each hint halves the credit
PARTIAL_FACTOR = 0.5  # half the parts right is well short of half way to doing it alone


@dataclass(frozen=True, slots=True)
class Evidence:
    """An attempt at a problem, or giving it up for its solution."""

    question: Question
    at: datetime
    score: float
    hints: int = 0
    saw_solution: bool = False
    retry: bool = False
    diagnoses: frozenset[str] = frozenset()
    problem: int = 0  # its id, so that a student can be shown where a mistake was made
    vouches_for: frozenset[str] = frozenset()  # in a placement check, the skills that a right answer skips

    @property
    def credit(self) -> float:
        """How far the student did it alone, from 0 to 1."""
        if self.saw_solution:
            return 0.0
        return (1.0 if self.score == 1 else self.score * PARTIAL_FACTOR) * HINT_FACTOR**self.hints

    @property
    def clean(self) -> bool:
        """Right, first time, with no help."""
        return self.credit == 1 and not self.retry

    @property
    def missed(self) -> bool:
        return self.credit < HINT_FACTOR

    @property
    def beyond_luck(self) -> float:
        """What a right answer proves, beside a typed one.

        With one slip in ten, the log likelihood ratio of a right choice among four is about half that of
        a right typed answer, and among two about a quarter. This square gives 0.56 and 0.25.
        """
        return (1 - self.question.guess) ** 2
