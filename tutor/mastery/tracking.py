"""Keeps each student's stored learner in step with their attempts. The caller commits."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, partial

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor import rows
from tutor.accounts.users import guest_adopted
from tutor.attempts.work import Work
from tutor.db import lock
from tutor.mastery import milestones, study_sessions
from tutor.mastery.fits import latest_fit_id, load_model
from tutor.mastery.from_attempts import QUESTION, Entry, entries_in, read_entries
from tutor.mastery.learner import Learner, observe
from tutor.mastery.policy import Choice, Why
from tutor.mastery.standing import Level
from tutor.mastery.tracked import LEARNER, Tracked, load_tracked
from tutor.models import Milestone, Problem, StandingChange, StoredLearner, StudySession, TutoredProblem, User


def track(session: Session, problem: Problem, choice: Choice, parts: int) -> None:
    """Makes a problem count towards mastery."""
    session.flush()
    _lock_learner(session, problem.user_id)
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


def take_in(session: Session, work: Work) -> Tracked:
    """Counts whatever is new in a problem. Call it in the transaction that locked and changed the problem."""
    problem = work.problem
    _lock_learner(session, problem.user_id)
    before = load_tracked(session, problem)
    tutored, study = before.tutored, before.study
    entries = entries_in(work, tutored)
    if not (new := entries[tutored.counted :]):
        return before
    changes = {"counted": len(entries)}
    if first_try := next((entry.evidence for entry in new if not entry.evidence.retry), None):
        is_placement = tutored.why == Why.PLACEMENT
        study = study_sessions.join(session, study, problem.user_id, first_try.at, placement=is_placement)
        changes |= {"session_id": study.id, "position": study.answered}
    rows.update(session, {tutored: changes})
    if before.last_at and new[0].evidence.at <= before.last_at:
        rebuild(session, problem.user_id)  # two tabs or two clocks have put answers out of order
        return load_tracked(session, problem)
    learner = _advance(session, problem.user_id, before.learner, new)
    skill = new[0].evidence.question.skill
    was, has = (each.standing(skill).level is Level.MASTERED for each in (before.learner, learner))
    return Tracked(tutored, study, before.mastered or (has and not was), new[-1].evidence.at, learner)


def rebuild(session: Session, user_id: int) -> None:
    """Works mastery out afresh from the attempts and the grades that stand. Call it after a regrade."""
    _lock_learner(session, user_id)
    session.execute(sa.delete(StandingChange).where(StandingChange.user_id == user_id))
    entries = read_entries(session, Problem.user_id, user_id)
    for tutored, count in Counter(entry.tutored for entry in entries).items():
        tutored.counted = count
    _advance(session, user_id, Learner(), entries)


@guest_adopted.connect
def _merge_guest(session: Session, guest: User, member: User) -> None:
    for table in (Milestone, StudySession):
        session.execute(sa.update(table).where(table.user_id == guest.id).values(user_id=member.id))
    rebuild(session, member.id)


def _advance(session: Session, user_id: int, learner: Learner, entries: Iterable[Entry]) -> Learner:
    model_of = cache(partial(load_model, session))
    changes, bests, last_at = [], [], None
    for entry in entries:
        evidence, earlier = entry.evidence, learner
        learner = observe(model_of(entry.tutored.fit_id), learner, evidence)
        last_at = evidence.at
        for skill in [] if evidence.retry else sorted({evidence.question.skill, *evidence.vouches_for}):
            before, after = earlier.standing(skill), learner.standing(skill)
            if after != before:
                changes.append(
                    {
                        "user_id": user_id,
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
    stored = {"state": LEARNER.dump_python(learner, mode="json"), "last_at": last_at}
    rows.update_ids(session, StoredLearner, {user_id: stored})
    rows.insert(session, StandingChange, changes)
    for best in bests:
        milestones.keep(session, user_id, *best)
    return learner


def _lock_learner(session: Session, user_id: int) -> None:
    if not rows.hold(session, StoredLearner, user_id):
        lock(session, session.get_one(User, user_id))  # so that two first requests make one row
        if not rows.hold(session, StoredLearner, user_id):
            rows.insert(session, StoredLearner, [{"user_id": user_id, "state": {}}])
