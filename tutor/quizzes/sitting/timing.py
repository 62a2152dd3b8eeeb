"""Keeps sittings in step with the clock and with their quiz's dates."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.orm import Session, joinedload

from tutor.db import lock
from tutor.jobs.table import ask, job
from tutor.models import Membership, Quiz, Sitting
from tutor.models import now as clock
from tutor.quizzes import dates
from tutor.quizzes.paper import load_paper
from tutor.quizzes.results import Result, results
from tutor.quizzes.scoring import rescore
from tutor.quizzes.sitting.handing_in import hand_in
from tutor.quizzes.timetable import Timetable, timetable_of
from tutor.refusal import Refused

NOTICE = timedelta(minutes=15)  # the least that an earlier closing time leaves someone who is at work


@job("end-sitting")
def end_when_overdue(session: Session, sitting_id: int) -> datetime | None:
    sitting = session.get(Sitting, sitting_id, populate_existing=True)
    if sitting is None:
        return None
    catch_up(session, sitting, clock())
    return sitting.ends_at + dates.GRACE if sitting.is_open and sitting.ends_at else None


@job("rescore-sitting")
def rescore_later(session: Session, sitting_id: int) -> None:
    if sitting := session.get(Sitting, sitting_id):
        lock(session, sitting)
        if sitting.checks or not sitting.is_open:
            rescore(sitting, load_paper(session, sitting))


def watch(session: Session, sitting: Sitting) -> None:
    """Sees to it that the sitting is marked when its time ends, even if its student never returns."""
    session.flush()
    if sitting.ends_at:
        ask(session, end_when_overdue, sitting.id, sitting.ends_at + dates.GRACE)


def catch_up(session: Session, sitting: Sitting, now: datetime) -> bool:
    """Call it on sight of a sitting, and commit if it says that there was anything to do."""
    person = sitting.membership
    has_new_factor = person.time_factor != sitting.time_factor and not sitting.is_preview
    if not sitting.is_open or not (has_new_factor or dates.is_past(sitting.ends_at, now)):
        return False
    if not sitting.is_preview:  # they may have been given extra time, or moved to a later section
        table = timetable_of(session, sitting.quiz, person)
        if has_new_factor or _end(table, sitting, now) != sitting.ends_at:
            lock(session, sitting)
            _retime(session, table, sitting, now, may_resume=False)
    if dates.is_past(sitting.ends_at, now):
        hand_in(session, sitting, now, only_if_overdue=True)
    return True


def current_results(
    session: Session, quizzes: Sequence[Quiz], people: Sequence[Membership], now: datetime
) -> dict[tuple[int, int], Result]:
    """As `results`, once any sitting whose time is up has been marked. It commits each."""
    found, is_stale = results(session, quizzes, people, now), False
    for result in found.values():
        if result.open_sitting and catch_up(session, result.open_sitting, now):
            session.commit()
            is_stale = True
    return results(session, quizzes, people, now) if is_stale else found


def retime(session: Session, quiz: Quiz, now: datetime, person: Membership | None = None) -> int:
    """After a change of dates, for one student or all. Returns how many sittings it has set going again."""
    lock(session, quiz)  # against a start
    session.expire(quiz, ["section_dates", "outages"])
    table = timetable_of(session, quiz, person)
    query = sa.select(Sitting).where(Sitting.quiz_id == quiz.id, ~Sitting.is_preview)
    sittings = session.scalars(
        (query.where(Sitting.membership_id == person.id) if person else query)
        .options(joinedload(Sitting.membership, innerjoin=True).selectinload(Membership.sections))
        .order_by(Sitting.id)
        .with_for_update(of=Sitting, key_share=True),  # on SQLite, the quiz's lock is on everything
        execution_options={"populate_existing": True},
    ).all()
    latest = {sitting.membership_id: sitting for sitting in sittings}
    ended = [sitting for sitting in sittings if not sitting.is_open]
    with session.no_autoflush:
        for sitting in sittings:
            _retime(session, table, sitting, now, may_resume=sitting is latest[sitting.membership_id])
    return sum(sitting.is_open for sitting in ended)


def reopen(session: Session, sitting: Sitting, until: datetime, now: datetime) -> None:
    """Lets a student go on with their latest sitting, with their answers as they left them."""
    lock(session, sitting.quiz)
    lock(session, sitting)
    theirs = (Sitting.quiz_id == sitting.quiz_id, Sitting.membership_id == sitting.membership_id)
    if (
        sitting.is_open
        or session.scalar(sa.select(sa.func.max(Sitting.number)).where(*theirs)) != sitting.number
    ):
        raise Refused("Only a student's latest sitting can be reopened, once it has ended.")
    if sitting.solutions_seen_at:
        raise Refused("They have seen the solutions to that sitting. Give them another sitting instead.")
    sitting.reopened_until = until
    sitting.ends_at = _end(timetable_of(session, sitting.quiz, sitting.membership), sitting, now)
    _resume(sitting)
    watch(session, sitting)


def _retime(session: Session, table: Timetable, sitting: Sitting, now: datetime, *, may_resume: bool) -> None:
    end = _end(table, sitting, now)
    # An edit never makes late what has been done, or what is done in the time that it must leave.
    due = dates.latest(
        [
            table.window(sitting.membership).due_at,
            dates.earliest([sitting.due_at, _kept(table, sitting, now)]),
        ]
    )
    if sitting.is_late and (due, table.quiz.late_credit) != (sitting.due_at, sitting.late_credit):
        ask(session, rescore_later, sitting.id)
    sitting.due_at, sitting.late_credit = due, table.quiz.late_credit
    sitting.time_factor = sitting.membership.time_factor

    gains_time = end != sitting.ends_at and (end is None or end > now)
    if may_resume and sitting.timed_out and gains_time and not sitting.solutions_seen_at:
        _resume(sitting)
        sitting.ends_at = end
        watch(session, sitting)
    elif sitting.is_open:
        is_sooner = dates.latest([end, sitting.ends_at]) != end
        sitting.ends_at = end
        if is_sooner:  # otherwise the job that it has will find the later time
            watch(session, sitting)


def _end(table: Timetable, sitting: Sitting, now: datetime) -> datetime | None:
    end = table.sitting_end(sitting.membership, sitting.started_at)
    if reopened := sitting.reopened_until:
        for outage in table.outages:
            reopened = outage.moved(None, reopened) or reopened
        end = max(reopened, end or reopened)
    return dates.latest([end, _kept(table, sitting, now)])


def _kept(table: Timetable, sitting: Sitting, now: datetime) -> datetime:
    """An edit never shortens a timed sitting, and gives fair notice to any other."""
    if sitting.ends_at and table.quiz.minutes:
        return sitting.ends_at
    return min(now + NOTICE, sitting.ends_at or now + NOTICE)


def _resume(sitting: Sitting) -> None:
    sitting.ended_at, sitting.timed_out = None, False
    sitting.changes += 1
