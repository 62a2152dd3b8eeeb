"""Whether a student may see a sitting's marks, and its solutions. Nothing else decides this."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from sqlalchemy.orm import Session

from tutor.models import Quiz, Reveal, Sitting
from tutor.quizzes.dates import is_past
from tutor.quizzes.timetable import ends_of_open_sittings, last_closes


@dataclass(frozen=True)
class Released:
    marks: bool
    # While the sitting is open, this covers only the questions that take no more answers.
    solutions: bool


class Release:
    """How things stand at one moment, for some quizzes of one course. It takes a few queries at most."""

    def __init__(self, session: Session, quizzes: Sequence[Quiz], now: datetime) -> None:
        self._session, self._quizzes, self._now = session, quizzes, now
        self._known: dict[tuple[Quiz, bool, bool, bool], Released] = {}

    def of(self, sitting: Sitting) -> Released:
        facts = (sitting.quiz, sitting.is_open, sitting.checks, sitting.is_preview)
        if facts not in self._known:
            self._known[facts] = self._decide(*facts)
        return self._known[facts]

    def _decide(self, quiz: Quiz, is_open: bool, checks: bool, is_preview: bool) -> Released:
        if is_open:
            return Released(checks, checks and quiz.solutions is Reveal.AT_ONCE)
        if is_preview or (quiz.solutions_released_at and not self._is_being_sat(quiz)):
            return Released(marks=True, solutions=True)
        marks = checks or self.marks_of(quiz)
        return Released(marks, marks and self._has_come(quiz, quiz.solutions))

    def marks_of(self, quiz: Quiz) -> bool:
        return quiz.marks_released_at is not None or self._has_come(quiz, quiz.marks)

    def last_close(self, quiz: Quiz) -> datetime | None:
        return self._last_closes[quiz.id]

    def _has_come(self, quiz: Quiz, reveal: Reveal) -> bool:
        if reveal is not Reveal.CLOSE:
            return reveal is not Reveal.BY_HAND
        # Nobody is last before the quiz is due, which spares the queries while a class hands in.
        usual = quiz.closes_at or quiz.due_at
        return (not usual or is_past(usual, self._now)) and is_past(self.last_close(quiz), self._now)

    def _is_being_sat(self, quiz: Quiz) -> bool:
        """Even solutions released by hand wait for those who are working against a time limit."""
        return bool(quiz.minutes) and any(not is_past(end, self._now) for end in self._ends.get(quiz.id, ()))

    @cached_property
    def _last_closes(self) -> dict[int, datetime | None]:
        return last_closes(self._session, self._quizzes)

    @cached_property
    def _ends(self) -> dict[int, list[datetime]]:
        return ends_of_open_sittings(self._session, self._quizzes)


def released(session: Session, sitting: Sitting, now: datetime) -> Released:
    return Release(session, [sitting.quiz], now).of(sitting)
