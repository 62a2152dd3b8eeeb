"""Practice comes in sessions, so that there is a place to stop. A problem joins one at its first try."""

from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.mastery.policy import Why
from tutor.models import StudySession, TutoredProblem

LENGTH = 10
LONGEST_BREAK = timedelta(hours=2)


def latest(session: Session, user_id: int, *, placement: bool) -> StudySession | None:
    own = sa.select(StudySession).where(
        StudySession.user_id == user_id, StudySession.is_placement == placement
    )
    newest = own.order_by(StudySession.last_at.desc()).limit(1)
    return session.scalar(newest, execution_options={"populate_existing": True})


def current(session: Session, user_id: int, now: datetime, *, placement: bool) -> StudySession | None:
    """The session that the next answer would join. A placement check waits for as long as it takes."""
    study = latest(session, user_id, placement=placement)
    if study is None or study.ended or (not placement and now - study.last_at > LONGEST_BREAK):
        return None
    return study


def join(session: Session, user_id: int, tutored: TutoredProblem, at: datetime) -> None:
    placement = tutored.why == Why.PLACEMENT
    study = current(session, user_id, at, placement=placement)
    tutored.session = study = study or StudySession(user_id=user_id, is_placement=placement, answered=0)
    tutored.position = study.answered = study.answered + 1
    study.last_at, study.ended = at, not placement and study.answered >= LENGTH


def skills_asked(session: Session, study: StudySession) -> list[str]:
    questions = session.scalars(
        sa.select(TutoredProblem.question).where(TutoredProblem.session_id == study.id)
    )
    return [question["skill"] for question in questions]
