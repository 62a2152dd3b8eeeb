"""Moving a regrade from one stage to the next. The caller commits, and the job does the work."""

from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.corrections.regrading.changes import Change
from tutor.corrections.regrading.keys import standing
from tutor.corrections.regrading.passes import BEFORE_THE_SITTINGS, carry_on
from tutor.corrections.regrading.reach import Reach
from tutor.db import lock
from tutor.jobs.table import ask
from tutor.models import Forecast, Membership, Quiz, Regrade, Stage
from tutor.refusal import Refused

_UNDECIDED = (Stage.DRAFT, Stage.PROPOSED)


def draft(
    session: Session, reach: Reach, change: Change, summary: str, reason: str, by: Membership, now: datetime
) -> Regrade:
    """Begins its preview. No score changes until it is applied."""
    regrade = Regrade(
        **vars(reach),
        change=change.model_dump(mode="json"),
        summary=summary,
        reason=reason,
        author_id=by.id,
        created_at=now,
        began_at=now,
    )
    session.add(regrade)
    session.flush()
    _begin_a_pass(session, regrade, now)
    return regrade


def preview_again(session: Session, regrade: Regrade, now: datetime) -> None:
    _hold(session, regrade, *_UNDECIDED)
    session.execute(sa.delete(Forecast).where(Forecast.regrade_id == regrade.id))
    regrade.problem = regrade.warning = ""
    _begin_a_pass(session, regrade, now)


def propose(session: Session, regrade: Regrade) -> None:
    _hold(session, regrade, *_UNDECIDED)
    regrade.stage = Stage.PROPOSED


def decline(session: Session, regrade: Regrade, by: Membership, now: datetime) -> None:
    _hold(session, regrade, *_UNDECIDED)
    regrade.passes, regrade.reached = regrade.passes + 1, None
    _decide(regrade, Stage.DECLINED, by, now)


def apply(
    session: Session, regrade: Regrade, by: Membership, now: datetime, *, may_lower: bool = False
) -> bool:
    """False if another regrade has overtaken its preview, which then begins again."""
    others = _take_turn(session, regrade, *_UNDECIDED)
    if regrade.is_busy or regrade.problem:
        raise Refused(regrade.problem or "Wait for the preview to finish.")
    if any(
        other.stage is not Stage.DECLINED and other.decided_at and other.decided_at >= regrade.began_at
        for other in others
    ):
        preview_again(session, regrade, now)
        return False
    regrade.may_lower = may_lower
    _decide(regrade, Stage.APPLIED, by, now)
    _begin_a_pass(session, regrade, now)
    return True


def undo(session: Session, regrade: Regrade, by: Membership, now: datetime) -> None:
    _take_turn(session, regrade, Stage.APPLIED)
    if regrade.is_busy:
        raise Refused("Wait for the regrade to finish, and then undo it.")
    if later := applied_since(session, regrade):
        raise Refused(f"Undo the later regrade first: {later.summary}")
    _decide(regrade, Stage.UNDONE, by, now)
    _begin_a_pass(session, regrade, now)


def applied_since(session: Session, regrade: Regrade) -> Regrade | None:
    """The latest that may have built on this one."""
    applied = standing(session, regrade.course_id)
    later = applied[applied.index(regrade) + 1 :]
    return next((each for each in reversed(later) if Reach.of(each).overlaps(Reach.of(regrade))), None)


def _take_turn(session: Session, regrade: Regrade, *stages: Stage) -> list[Regrade]:
    """Returns the other regrades that reach the same work, once none of them is changing it."""
    lock(session, regrade.course)
    # A sitting that starts meanwhile is either there for the pass to find, or dealt the new keys.
    for quiz in session.scalars(sa.select(Quiz).where(Reach.of(regrade).quizzes).order_by(Quiz.id)).all():
        lock(session, quiz)
    _hold(session, regrade, *stages)
    query = sa.select(Regrade).where(Regrade.course_id == regrade.course_id, Regrade.id != regrade.id)
    others = session.scalars(query, execution_options={"populate_existing": True})
    overlapping = [other for other in others if Reach.of(other).overlaps(Reach.of(regrade))]
    if any(other.is_busy and other.stage in (Stage.APPLIED, Stage.UNDONE) for other in overlapping):
        raise Refused("Another regrade of the same work is running. Try again when it has finished.")
    return overlapping


def _hold(session: Session, regrade: Regrade, *stages: Stage) -> None:
    lock(session, regrade)
    if regrade.stage not in stages:
        is_decided = regrade.stage not in _UNDECIDED
        raise Refused(
            f"This regrade has {f'already been {regrade.stage}' if is_decided else 'not been applied'}."
        )


def _decide(regrade: Regrade, stage: Stage, by: Membership, now: datetime) -> None:
    regrade.stage, regrade.decider, regrade.decided_at = stage, by, now


def _begin_a_pass(session: Session, regrade: Regrade, now: datetime) -> None:
    regrade.passes, regrade.reached, regrade.began_at = regrade.passes + 1, BEFORE_THE_SITTINGS, now
    ask(session, carry_on, regrade.id)
