"""A student's best in each skill, and when they reached it. Nothing lowers it, so a grade may rest on it."""

from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.models import Milestone


def best_standings(session: Session, user_id: int, by: datetime) -> dict[str, Milestone]:
    """For each skill, the highest progress reached by a time, with the time at which it was first reached."""
    reached = sa.select(Milestone).where(Milestone.user_id == user_id, Milestone.at <= by)
    worst_first = reached.order_by(Milestone.progress, Milestone.at.desc())
    return {milestone.skill: milestone for milestone in session.scalars(worst_first)}


def keep(session: Session, milestone: Milestone) -> None:
    """Adds it, unless one as good was reached as early: a rebuild passes the same way again."""
    as_good = sa.exists().where(
        Milestone.user_id == milestone.user_id,
        Milestone.skill == milestone.skill,
        Milestone.progress >= milestone.progress,
        Milestone.at <= milestone.at,
    )
    if not session.scalar(sa.select(as_good)):
        session.add(milestone)
