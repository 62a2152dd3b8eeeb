"""A line for each quiz of a course, counted by the database."""

from dataclasses import dataclass

import sqlalchemy as sa

from tutor.models import Membership, Quiz, Sitting
from tutor.quizzes.timetable import quizzes_of
from tutor.reports.cohort import Cohort


@dataclass(frozen=True)
class Turnout:
    quiz: Quiz
    started: int
    at_work: int


def turnouts(cohort: Cohort) -> list[Turnout]:
    is_open = sa.case((Sitting.ended_at.is_(None), 1))
    rows = cohort.session.execute(
        sa.select(Sitting.quiz_id, sa.func.count(Membership.id.distinct()), sa.func.count(is_open))
        .join(Membership, Membership.id == Sitting.membership_id)
        .where(cohort.condition, ~Sitting.is_preview)
        .group_by(Sitting.quiz_id)
    )
    counts = {quiz_id: (started, at_work) for quiz_id, started, at_work in rows}
    return [Turnout(quiz, *counts.get(quiz.id, (0, 0))) for quiz in quizzes_of(cohort.session, cohort.course)]
