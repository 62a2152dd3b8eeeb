"""The class and its exam, what its students would answer, and whether the database has all that they sent."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from uuid import UUID

import click
import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.grading import Rules
from question_bank.variant import Variant
from tutor import models as m
from tutor.accounts.passwords import HASHER
from tutor.courses.catalogue import create_course
from tutor.courses.people import add_member
from tutor.jobs.table import run_next
from tutor.quizzes.building import editing
from tutor.web.answers import Answer

PASSWORD = "plum kettle orbit"
QUESTIONS = (  # seven with regression output or an equation, and three with plots
    "slope-in-a-sentence",
    "percent-rise-two-ways",
    "exact-change-from-output",
    "interval-as-percents",
    "reverse-the-groups",
    "large-rise-in-log-log",
    "back-transform-a-prediction",
    "read-a-residual-plot",
    "power-law-from-a-graph",
    "coefficient-from-two-curves",
)
_PROBLEMS = sa.select(m.Problem.id, m.Problem.variant_id)
_IN_SITTING = _PROBLEMS.join(m.SittingQuestion).where(m.SittingQuestion.sitting_id == sa.bindparam("id"))
_IN_DRILL = _PROBLEMS.where(m.Problem.id == sa.bindparam("id"))


@dataclass(frozen=True)
class Typed:
    response: str
    values: list[str]  # as its form sends it


@dataclass(frozen=True)
class Box:
    problem_id: int
    variant_id: UUID
    part: str
    has_preview: bool
    right: Typed
    wrong: list[Typed]

    @property
    def field(self) -> str:
        return f"answer-{self.problem_id}-0-{self.part}"

    def guess(self, rng: random.Random) -> Typed:
        return rng.choice(self.wrong) if self.wrong and rng.random() < 0.3 else self.right


Sent = tuple[Box, Typed]


def build(session: Session, students: int, pool: int) -> str:
    """Returns the address of the exam, whose pools are full, as they are a minute after publishing."""
    course = m.Course(title="Simulated", time_zone="UTC", starts_on=m.now().date())
    password_hash = HASHER.hash(PASSWORD)
    people = [m.User(username=f"simulated{n}", password_hash=password_hash) for n in range(students + 1)]
    session.add_all(people)
    create_course(session, course, people.pop(), "Simulated Instructor")
    for user in people:
        add_member(session, course, user, f"Simulated {user.username}")
    due_at = m.now() + timedelta(hours=2)
    quiz = editing.create_quiz(session, course, m.QuizKind.EXAM, due_at=due_at, pool_size=pool)
    editing.add_items(session, quiz, [m.QuizItem(question=id) for id in QUESTIONS])
    editing.publish(session, quiz, m.now())
    session.commit()
    session.expunge_all()  # as in a worker's own session
    while run_next(session):
        pass
    return f"/courses/{course.id}/quizzes/{quiz.id}/sit"


class Records:
    """Reads the site's database, which no browser could."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection.execution_options(isolation_level="AUTOCOMMIT")
        self._answers = cache(self._work_out)
        for id in self._connection.scalars(sa.select(m.PooledVariant.variant_id)).all():
            self._answers(id)  # now, rather than while the server needs the cores

    def in_sitting(self, id: int) -> list[Box]:
        return self._boxes(self._connection.execute(_IN_SITTING, {"id": id}).all())

    def in_drill(self, id: int) -> list[Box]:
        return self._boxes(self._connection.execute(_IN_DRILL, {"id": id}).all())

    def lost(self, saved: Iterable[Sent], marked: Iterable[Sent]) -> int:
        """Acknowledged answers that are not stored exactly once: as saved, or as an attempt with a grade."""
        saves = sa.select(m.SavedAnswer.problem_id, m.SavedAnswer.part, m.SavedAnswer.response)
        grades = sa.select(m.Attempt.problem_id, m.Attempt.part, m.Attempt.response).join(m.Grade)
        faulty = set()
        for query, sent in ((saves, saved), (grades, marked)):
            stored = Counter(map(tuple, self._connection.execute(query)))
            keys = ((box.problem_id, box.part, typed.response) for box, typed in sent)
            faulty |= {key for key in keys if stored[key] != 1}
        for key in sorted(faulty)[:10]:
            click.echo(f"Not stored once: {key}", err=True)
        return len(faulty)

    def _boxes(self, problems: Iterable[sa.Row[int, UUID]]) -> list[Box]:
        return [Box(id, variant, *each) for id, variant in problems for each in self._answers(variant)]

    def _work_out(self, id: UUID) -> list[tuple[str, bool, Typed, list[Typed]]]:
        content = sa.select(m.StoredVariant.content).where(m.StoredVariant.id == id)
        found = []
        for name, part in Variant.from_json(self._connection.scalars(content).one()).parts.items():
            readable = [each for each in part.wrong_answers().values() if part.mark(each).score == 0]
            answers = [Answer("", part, Rules(), each) for each in (part.answer(), *readable)]
            right, *wrong = [Typed(answer.response, answer.values) for answer in answers]
            found.append((name, not answers[0].is_choice, right, wrong))
        return found
