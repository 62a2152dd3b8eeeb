"""Ending a sitting: what was saved is marked and scored, in one transaction, once."""

from datetime import datetime

from sqlalchemy.orm import Session

from question_bank.grading import Result
from tutor.attempts.recording import record_final
from tutor.db import lock
from tutor.models import Sitting
from tutor.quizzes.dates import is_past
from tutor.quizzes.paper import Sheet, load_paper
from tutor.quizzes.scoring import rescore


def hand_in(session: Session, sitting: Sitting, now: datetime, *, only_if_overdue: bool = False) -> None:
    """The caller commits."""
    changes, marked = sitting.changes, _marked(session, sitting)  # before the lock, which others wait for
    lock(session, sitting)
    overdue = is_past(sitting.ends_at, now)
    if not sitting.is_open or (only_if_overdue and not overdue):
        return
    if sitting.changes != changes:
        marked = _marked(session, sitting)
    # An answer is as late as its saving, whenever the sitting came to an end.
    answers = [
        (
            sheet.work,
            {name: (sheet.response(name), sheet.saved[name].saved_at, results[name]) for name in results},
        )
        for sheet, results in marked
    ]
    record_final(session, answers, f"hand-in {sitting.changes}", as_try=sitting.checks)
    sitting.ended_at, sitting.timed_out = (
        min(now, sitting.ends_at or now),
        overdue or _at_the_bell(sitting, now),
    )
    sitting.changes += 1
    rescore(sitting, [sheet for sheet, _ in marked])


def _marked(session: Session, sitting: Sitting) -> list[tuple[Sheet, dict[str, Result]]]:
    return [
        (
            sheet,
            {} if sheet.is_finished else sheet.work.variant.mark(sheet.responses, sheet.work.policy.rules),
        )
        for sheet in load_paper(session, sitting)
    ]


def _at_the_bell(sitting: Sitting, now: datetime) -> bool:
    """Within the grace, they had no choice: time that is added later is theirs too."""
    return sitting.ends_at is not None and now >= sitting.ends_at
