"""Practice comes in sessions, so that there is a place to stop. A problem joins one at its first try."""

from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor import rows
from tutor.models import StudySession, TutoredProblem

LENGTH = 10
LONGEST_BREAK = timedelta(hours=2)

_LATEST = (
    sa.select(StudySession)
    .where(
        StudySession.user_id == sa.bindparam("user"), StudySession.is_placement == sa.bindparam("placement")
    )
    .order_by(StudySession.last_at.desc())
    .limit(1)
    .execution_options(populate_existing=True)
)


def latest(session: Session, user_id: int, *, placement: bool) -> StudySession | None:
    return session.scalar(_LATEST, {"user": user_id, "placement": placement})


def current(session: Session, user_id: int, now: datetime, *, placement: bool) -> StudySession | None:
    """The session that the next answer would join. A placement check waits for as long as it takes."""
    study = latest(session, user_id, placement=placement)
    if study is None or study.ended or (not placement and now - study.last_at > LONGEST_BREAK):
        return None
    return study


def join(session: Session, user_id: int, at: datetime, *, placement: bool) -> tuple[int, int]:
    """Counts one more problem. Returns its session's id, and its position there."""
    study = current(session, user_id, at, placement=placement)
    position = study.answered + 1 if study else 1
    values = {"answered": position, "last_at": at, "ended": not placement and position >= LENGTH}
    if study:
        rows.update(session, {study: values})
        return study.id, position
    new = values | {"user_id": user_id, "is_placement": placement}
    (id,) = rows.insert_for_ids(session, StudySession, [new])
    return id, position


def skills_asked(session: Session, study: StudySession) -> list[str]:
    questions = session.scalars(
        sa.select(TutoredProblem.question).where(TutoredProblem.session_id == study.id)
    )
    return [question["skill"] for question in questions]
