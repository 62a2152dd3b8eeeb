"""Keeps each student's stored learner in step with their attempts. The caller commits."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, partial

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from tutor import rows
from tutor.accounts.users import guest_adopted
from tutor.db import lock
from tutor.mastery import milestones, study_sessions
from tutor.mastery.fits import latest_fit_id, load_model
from tutor.mastery.from_attempts import QUESTION, Entry, read_entries
from tutor.mastery.learner import Learner, observe
from tutor.mastery.policy import Choice, Why
from tutor.models import (
    Milestone,
    Problem,
    StandingChange,
    StoredLearner,
    StudySession,
    TutoredProblem,
    User,
)

_LEARNER = TypeAdapter(Learner)
_STATE = sa.select(StoredLearner.state).where(StoredLearner.user_id == sa.bindparam("user"))


def load_learner(session: Session, user_id: int | None) -> Learner:
    return _LEARNER.validate_python(session.connection().scalar(_STATE, {"user": user_id}) or {})


def track(session: Session, problem: Problem, choice: Choice, parts: int) -> None:
    """Makes a problem count towards mastery."""
    session.flush()
    _locked_learner(session, problem.user_id)
    tutored = TutoredProblem(
        problem_id=problem.id,
        fit_id=latest_fit_id(session),
        question=QUESTION.dump_python(choice.question, mode="json"),
        parts=parts,
        vouches_for=sorted(choice.vouches_for),
        why=choice.why,
        about=choice.about,
    )
    session.add(tutored)


def take_in(session: Session, problem: Problem) -> None:
    """Counts whatever is new in a problem. Call it in the transaction that changed the problem."""
    stored = _locked_learner(session, problem.user_id)
    entries = read_entries(session, Problem.id, problem.id)
    if not entries or not (new := entries[entries[0].tutored.counted :]):
        return
    tutored = new[0].tutored
    changes = {"counted": len(entries)}
    if first_try := next((entry.evidence for entry in new if not entry.evidence.retry), None):
        is_placement = tutored.why == Why.PLACEMENT
        id, position = study_sessions.join(session, problem.user_id, first_try.at, placement=is_placement)
        changes |= {"session_id": id, "position": position}
    rows.update(session, {tutored: changes})
    if stored.last_at and new[0].evidence.at <= stored.last_at:
        rebuild(session, problem.user_id)  # two tabs or two clocks have put answers out of order
    else:
        _advance(session, stored, new)


def rebuild(session: Session, user_id: int) -> None:
    """Works mastery out afresh from the attempts and the grades that stand. Call it after a regrade."""
    stored = _locked_learner(session, user_id)
    session.execute(sa.delete(StandingChange).where(StandingChange.user_id == user_id))
    entries = read_entries(session, Problem.user_id, user_id)
    for tutored, count in Counter(entry.tutored for entry in entries).items():
        tutored.counted = count
    stored.state, stored.last_at = {}, None
    _advance(session, stored, entries)


@guest_adopted.connect
def _merge_guest(session: Session, guest: User, member: User) -> None:
    for table in (Milestone, StudySession):
        session.execute(sa.update(table).where(table.user_id == guest.id).values(user_id=member.id))
    rebuild(session, member.id)


def _advance(session: Session, stored: StoredLearner, entries: Iterable[Entry]) -> None:
    learner, model_of = _LEARNER.validate_python(stored.state), cache(partial(load_model, session))
    changes, bests, last_at = [], [], stored.last_at
    for entry in entries:
        evidence, earlier = entry.evidence, learner
        learner = observe(model_of(entry.tutored.fit_id), learner, evidence)
        last_at = evidence.at
        for skill in [] if evidence.retry else sorted({evidence.question.skill, *evidence.vouches_for}):
            before, after = earlier.standing(skill), learner.standing(skill)
            if after != before:
                changes.append(
                    {
                        "user_id": stored.user_id,
                        "problem_id": entry.tutored.problem_id,
                        "skill": skill,
                        "level_before": before.level,
                        "level": after.level,
                        "progress_before": before.progress,
                        "progress": after.progress,
                        "at": evidence.at,
                    }
                )
            if after.best > before.best:
                bests.append((skill, after.best, evidence.at))
    rows.update(session, {stored: {"state": _LEARNER.dump_python(learner, mode="json"), "last_at": last_at}})
    rows.insert(session, StandingChange, changes)
    for best in bests:
        milestones.keep(session, stored.user_id, *best)


def _locked_learner(session: Session, user_id: int) -> StoredLearner:
    stored = rows.get_locked(session, StoredLearner, user_id)
    if stored is None:
        lock(session, session.get_one(User, user_id))  # so that two first requests make one row
        stored = rows.get_locked(session, StoredLearner, user_id) or StoredLearner(user_id=user_id, state={})
        session.add(stored)
        session.flush()
    return stored
