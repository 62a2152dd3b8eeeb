"""Practice comes in sessions, so that there is a place to stop. A problem joins one at its first try."""

from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor import rows
from tutor.models import StudySession, TutoredProblem

LENGTH = 10
LONGEST_BREAK = timedelta(hours=2)


def latest(session: Session, user_id: int, *, placement: bool) -> StudySession | None:
    theirs = sa.select(StudySession).filter_by(user_id=user_id, is_placement=placement)
    return session.scalar(theirs.order_by(StudySession.last_at.desc()).limit(1))


def if_open(study: StudySession | None, now: datetime) -> StudySession | None:
    """`study`, if the next answer would join it. A placement check waits for as long as it takes."""
    if study is None or study.ended or (not study.is_placement and now - study.last_at > LONGEST_BREAK):
        return None
    return study


def join(
    session: Session, latest: StudySession | None, user_id: int, at: datetime, *, placement: bool
) -> StudySession:
    """Counts one more problem, in the student's latest session or in a new one."""
    study = if_open(latest, at)
    position = study.answered + 1 if study else 1
    values = {"answered": position, "last_at": at, "ended": not placement and position >= LENGTH}
    if study:
        rows.update(session, {study: values})
        return study
    study = StudySession(user_id=user_id, is_placement=placement, **values)
    (study.id,) = rows.insert_for_ids(session, StudySession, [vars(study)])
    return study


def skills_asked(session: Session, study: StudySession) -> list[str]:
    questions = session.scalars(
        sa.select(TutoredProblem.question).where(TutoredProblem.session_id == study.id)
    )
    return [question["skill"] for question in questions]
