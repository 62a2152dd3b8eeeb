"""A student's best in each skill, and when they reached it. Nothing lowers it, so a grade may rest on it."""

from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor import rows
from tutor.models import Milestone

_ONE_AS_GOOD = sa.select(
    sa.exists().where(
        Milestone.user_id == sa.bindparam("user_id"),
        Milestone.skill == sa.bindparam("skill"),
        Milestone.progress >= sa.bindparam("progress"),
        Milestone.at <= sa.bindparam("at"),
    )
)


def best_standings(session: Session, user_id: int, by: datetime) -> dict[str, Milestone]:
    """For each skill, the highest progress reached by a time, with the time at which it was first reached."""
    reached = sa.select(Milestone).where(Milestone.user_id == user_id, Milestone.at <= by)
    worst_first = reached.order_by(Milestone.progress, Milestone.at.desc())
    return {milestone.skill: milestone for milestone in session.scalars(worst_first)}


def keep(session: Session, user_id: int, skill: str, progress: float, at: datetime) -> None:
    """Adds it, unless one as good was reached as early: a rebuild passes the same way again."""
    milestone = {"user_id": user_id, "skill": skill, "progress": progress, "at": at}
    if not session.connection().scalar(_ONE_AS_GOOD, milestone):
        rows.insert(session, Milestone, [milestone])
