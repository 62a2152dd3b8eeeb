"""Saving answers, checking them and taking hints. Each is safe to repeat. The caller commits."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor import rows
from tutor.attempts import recording
from tutor.db import upsert_for
from tutor.models import SavedAnswer, Sitting, SittingQuestion
from tutor.quizzes.dates import GRACE
from tutor.quizzes.paper import load_paper
from tutor.quizzes.scoring import rescore

# A device whose clock has jumped ahead must not shut out what is typed later on another.
_FURTHEST_AHEAD_MS = 5_000
_HOLD = (
    sa.update(Sitting.__table__)  # type: ignore[arg-type]
    .where(Sitting.id == sa.bindparam("row"), Sitting.ended_at.is_(None))
    .where(Sitting.ends_at.is_(None) | (Sitting.ends_at >= sa.bindparam("earliest_end")))
    .values(worked_at=sa.bindparam("now"), changes=Sitting.changes + 1)
)


class Ended(Exception):
    """The sitting takes no more answers."""


@dataclass(frozen=True)
class Save:
    problem_id: int
    part: str
    response: str
    stamp: int


def stamp_of(time: datetime) -> int:
    return int(time.timestamp() * 1000)


def save(session: Session, sitting: Sitting, saves: Sequence[Save], now: datetime) -> list[Save]:
    """Stores each, unless one that was typed later is there. Returns those that such a one turned away."""
    if not saves:
        return []
    _hold(session, sitting, now)
    statement, newest = _store(session.get_bind().dialect.name), stamp_of(now) + _FURTHEST_AHEAD_MS
    stamped = [(each, vars(each) | {"stamp": min(each.stamp, newest), "saved_at": now}) for each in saves]
    return [each for each, row in stamped if session.connection().scalar(statement, row) is None]


@cache
def _store(dialect: str) -> sa.Executable:
    """Made once: building it takes longer than running it, and the sitting is locked meanwhile."""
    insert = upsert_for(dialect, SavedAnswer)
    new = insert.excluded
    # Sending an answer again does not make it later.
    saved_at = sa.case((SavedAnswer.response == new.response, SavedAnswer.saved_at), else_=new.saved_at)
    return insert.on_conflict_do_update(
        index_elements=[SavedAnswer.problem_id, SavedAnswer.part],
        set_={"response": new.response, "stamp": new.stamp, "saved_at": saved_at},
        where=SavedAnswer.stamp <= new.stamp,
    ).returning(SavedAnswer.stamp)


def check(
    session: Session, sitting: Sitting, position: int, token: str, now: datetime
) -> recording.Submission:
    """Marks the saved answers to one question, as one try at each that is new."""
    assert sitting.checks
    _hold(session, sitting, now)
    paper = load_paper(session, sitting)
    sheet = paper[position - 1]
    problem, policy = sheet.work.problem, sheet.work.policy
    submission = recording.submit(session, problem, sheet.responses, token, now, policy=policy)
    sheet.work.attempts.extend(submission.recorded)
    rescore(sitting, paper)
    return submission


def take_hint(
    session: Session, sitting: Sitting, question: SittingQuestion, number: int, now: datetime
) -> None:
    assert sitting.hint_cost is not None
    _hold(session, sitting, now)
    recording.take_hint(session, question.problem, number, {}, now)


def _hold(session: Session, sitting: Sitting, now: datetime) -> None:
    """Locks the sitting if it is still running, so that nothing changes beneath a hand-in, or after it."""
    if not rows.update_and_refresh(session, sitting, _HOLD, {"now": now, "earliest_end": now - GRACE}):
        raise Ended
