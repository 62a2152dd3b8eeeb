"""Students' queries about a mark, and the replies. The caller commits."""

from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.orm import Session, contains_eager, joinedload

from tutor.corrections import log
from tutor.db import lock
from tutor.models import MarkQuery, Membership, Sitting
from tutor.quizzes.release import released
from tutor.refusal import Refused

MOST_ON_A_QUESTION = 5


def queries(session: Session, *conditions: sa.ColumnElement[bool]) -> list[MarkQuery]:
    """Oldest first. The conditions may name the sitting too."""
    query = sa.select(MarkQuery).join(Sitting).where(*conditions).order_by(MarkQuery.id)
    return list(
        session.scalars(query.options(contains_eager(MarkQuery.sitting), joinedload(MarkQuery.replier)))
    )


def why_not(session: Session, sitting: Sitting, position: int, now: datetime) -> str | None:
    if sitting.is_preview or not released(session, sitting, now).marks:
        return "A mark can be queried once it has been released."
    if sitting.quiz.course.archived:
        return "This course has been archived."
    earlier = queries(session, Sitting.id == sitting.id, MarkQuery.position == position)
    if any(each.replied_at is None for each in earlier):
        return "Your query about this mark is waiting for a reply."
    if len(earlier) >= MOST_ON_A_QUESTION:
        return f"This mark has been queried {MOST_ON_A_QUESTION} times. Speak to your instructor about it."
    return None


def ask(session: Session, sitting: Sitting, position: int, text: str, now: datetime) -> MarkQuery:
    lock(session, sitting)
    if refusal := why_not(session, sitting, position, now):
        raise Refused(refusal)
    query = MarkQuery(sitting=sitting, position=position, text=text, asked_at=now)
    session.add(query)
    return query


def reply(session: Session, query: MarkQuery, text: str, by: Membership, now: datetime) -> bool:
    """False if somebody got there first, whose reply then stands."""
    lock(session, query)
    if query.replied_at:
        return False
    query.reply, query.replier, query.replied_at = text, by, now
    log.write_to(session, query.sitting.membership, query.sitting.quiz, "Your query has a reply")
    return True
