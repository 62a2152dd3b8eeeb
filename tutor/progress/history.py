"""The problems that a student has worked on, latest first."""

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.attempts.work import Work, load_work
from tutor.models import Problem, Status


def recent_work(session: Session, user_id: int, count: int, skip: int = 0) -> list[Work]:
    problems = session.scalars(
        sa.select(Problem)
        .where(Problem.user_id == user_id, Problem.drill.is_not(None))
        .where((Problem.status != Status.NEW) | (Problem.hints_used > 0))
        .order_by(Problem.worked_at.desc(), Problem.id.desc())
        .offset(skip)
        .limit(count)
    )
    return [load_work(session, problem) for problem in problems.all()]
