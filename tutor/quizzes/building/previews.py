"""Staff sit a quiz as a student would, on variants of their own. All of it is deleted afterwards."""

from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.language.errors import AuthorError
from tutor.attempts.variants import store_variant
from tutor.courses.bank import bank_of
from tutor.db import lock
from tutor.jobs.table import ask, job
from tutor.models import Membership, Problem, Quiz, Sitting, SittingQuestion
from tutor.models import now as clock
from tutor.quizzes.drawing import draw_hand
from tutor.quizzes.pools import discard_variants
from tutor.quizzes.sitting.starting import Dealt, new_sitting
from tutor.refusal import Refused

_LIFETIME = timedelta(hours=12)


def start_preview(session: Session, quiz: Quiz, staff: Membership, now: datetime) -> Sitting:
    """It heeds the time limit, but no date or access code."""
    if quiz.is_mastery or not quiz.items:
        raise Refused("There are no questions to preview.")
    try:
        drawn = [(item, draw_hand(bank_of(quiz.course), quiz, item)) for item in quiz.items]
    except AuthorError as error:
        raise Refused(f"A question cannot be made: {error}") from error
    lock(session, staff)
    discard(session, sa.and_(Sitting.quiz_id == quiz.id, Sitting.membership_id == staff.id))
    stored = [(item, store_variant(session, variant)) for item, hand in drawn for variant in hand]
    session.flush()
    dealt: list[Dealt] = [(item, None, variant.id) for item, variant in stored]
    ends_at = now + timedelta(minutes=quiz.minutes) if quiz.minutes else None
    sitting = new_sitting(session, quiz, staff, dealt, now, number=0, due_at=None, ends_at=ends_at)
    ask(session, discard_when_stale, sitting.id, now + _LIFETIME)
    return sitting


def discard(session: Session, which: sa.ColumnElement[bool]) -> None:
    previews = sa.and_(which, Sitting.is_preview)
    problems = sa.select(SittingQuestion.problem_id).join(Sitting).where(previews)
    gone = sa.delete(Problem).where(Problem.id.in_(problems)).returning(Problem.variant_id)
    discard_variants(session, session.scalars(gone).all())
    session.execute(sa.delete(Sitting).where(previews))


@job("discard-preview")
def discard_when_stale(session: Session, sitting_id: int) -> datetime | None:
    sitting = session.get(Sitting, sitting_id)
    if sitting and sitting.is_preview and sitting.started_at + _LIFETIME > clock():
        return sitting.started_at + _LIFETIME  # SQLite has given the id of an earlier preview to this one
    discard(session, Sitting.id == sitting_id)
    return None
