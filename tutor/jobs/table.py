"""Asking for jobs, and running them one at a time under a lease.

    @job("fill-pools")
    def fill_pools(session, quiz_id) -> datetime | None: ...    # when to run again, if at all

    ask(session, fill_pools, quiz.id)                           # in the transaction that made it necessary

A job is about one row, and reads from it what there is to do. It must be safe to repeat, since a worker may
die at any point, and should return within a second or so, since other jobs wait behind it. Jobs that
wait on another server go in a lane of their own, where they hold up only each other.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cache

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.db import upsert_for
from tutor.logs import describe
from tutor.models import Job, now
from tutor.web.outages import cause_of

WHOLE_SITE = 1  # the subject of a job that is about no one row
MAX_TRIES = 30  # with the waits below, these take about twenty hours
LEASE = timedelta(minutes=1)  # after this, a job whose worker has died is anyone's again
_FIRST_WAIT, _LONGEST_WAIT = timedelta(seconds=5), timedelta(hours=1)

Handler = Callable[[Session, int], datetime | None]
_log = logging.getLogger(__name__)


class Lane(StrEnum):
    """Each has a thread in every server process."""

    LOCAL = "local"
    REMOTE = "remote"


@dataclass(frozen=True)
class Kind:
    name: str
    handler: Handler
    lane: Lane


_KINDS: dict[str, Kind] = {}


def job(name: str, lane: Lane = Lane.LOCAL) -> Callable[[Handler], Kind]:
    """What the handler leaves uncommitted is committed together with the news that it is done."""
    return lambda handler: _KINDS.setdefault(name, Kind(name, handler, lane))


def ask(session: Session, kind: Kind, subject_id: int, at: datetime | None = None) -> None:
    """Asking again keeps the earlier time, revives a job that failed, and repeats one that is running."""
    row = {"kind": kind.name, "subject_id": subject_id, "due_at": at or now()}
    session.execute(_asking(session.get_bind().dialect.name), row)


@cache
def _asking(dialect: str) -> sa.Executable:
    insert = upsert_for(dialect, Job)
    earlier = sa.case((Job.due_at < insert.excluded.due_at, Job.due_at), else_=insert.excluded.due_at)
    return insert.on_conflict_do_update(
        index_elements=[Job.kind, Job.subject_id],
        set_={"due_at": earlier, "asked": Job.asked + 1, "tries": 0},
    )


def pending(session: Session, kind: Kind, subject_id: int) -> Job | None:
    return session.scalar(sa.select(Job).where(Job.kind == kind.name, Job.subject_id == subject_id))


def wait_after(failures: int) -> timedelta:
    return min(_FIRST_WAIT * (1 << min(failures - 1, MAX_TRIES)), _LONGEST_WAIT)


def run_next(session: Session, lane: Lane | None = None) -> bool:
    """Runs the job that has been due longest, in one lane or in any. False if none is."""
    taken = _take(session, [name for name, kind in _KINDS.items() if lane in (None, kind.lane)])
    if taken is None:
        return False
    try:
        again = _KINDS[taken.kind].handler(session, taken.subject_id)
        _put_back(session, taken, again, None)
    except Exception as error:
        session.rollback()
        if isinstance(error, sa.exc.SQLAlchemyError) and cause_of(error):
            # The site's fault and not the job's, so it neither waits ever longer nor is given up.
            _put_back(session, taken, now() + _FIRST_WAIT, None)
            raise
        _log.exception("The job %s %s failed.", taken.kind, taken.subject_id)
        # A statement's error may quote a row.
        said = describe(error) if isinstance(error, sa.exc.StatementError) else str(error)
        cause = " ".join(said.split())[:300] or type(error).__name__
        _put_back(session, taken, now() + wait_after(taken.tries) if taken.tries < MAX_TRIES else None, cause)
    return True


def _take(session: Session, kinds: list[str]) -> Job | None:
    moment = now()
    is_free = sa.and_(
        Job.due_at <= moment,
        Job.leased_until.is_(None) | (Job.leased_until <= moment),
        Job.kind.in_(kinds),  # a newer release on another machine may know more kinds
    )
    while (id := session.scalar(sa.select(Job.id).where(is_free).order_by(Job.due_at).limit(1))) is not None:
        take = sa.update(Job).where(Job.id == id, is_free)
        taken: Job | None = session.scalar(
            take.values(leased_until=moment + LEASE, tries=Job.tries + 1).returning(Job),
            execution_options={"populate_existing": True, "synchronize_session": False},
        )
        session.commit()
        if taken:
            session.expunge(taken)  # it must go on saying what was true when it was taken
            return taken
    return None


def _put_back(session: Session, taken: Job, due_at: datetime | None, error: str | None) -> None:
    held = sa.and_(Job.id == taken.id, Job.leased_until == taken.leased_until)
    not_asked_since = sa.and_(held, Job.asked == taken.asked)
    if due_at is None and error is None:
        session.execute(sa.delete(Job).where(not_asked_since))
    else:
        tries = taken.tries if error else 0
        session.execute(sa.update(Job).where(not_asked_since).values(due_at=due_at, tries=tries))
    session.execute(sa.update(Job).where(held).values(leased_until=None, error=error))
    session.commit()
