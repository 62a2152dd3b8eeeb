"""Giving a student their next problem, once however often they ask."""

import secrets
from dataclasses import replace
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.bank import builtin
from question_bank.generation import draw
from question_bank.language.errors import AuthorError
from tutor.attempts.variants import store_variant
from tutor.courses.bank import drill_bank
from tutor.db import lock
from tutor.drills.selection import MIXED, asked_for, choose
from tutor.mastery import tracking
from tutor.mastery.advice import policy_for
from tutor.mastery.from_bank import builtin_syllabus
from tutor.mastery.reasons import reason
from tutor.models import Problem, StoredLearner, TutoredProblem, User


def open_problem(session: Session, user: User, drill: str) -> Problem | None:
    """The drill's latest problem, if it is unfinished. The tutor's choice lapses after other work."""
    in_drill = sa.select(Problem).where(Problem.user_id == user.id, Problem.drill == drill)
    latest = session.scalar(in_drill.order_by(Problem.id.desc()).limit(1))
    if latest is None or latest.is_finished:
        return None
    overtaken = sa.exists().where(StoredLearner.user_id == user.id, StoredLearner.last_at > latest.worked_at)
    return None if drill == MIXED and session.scalar(sa.select(overtaken)) else latest


def problem_left(session: Session, user: User, id: int | None) -> Problem | None:
    """The problem that a form says it is leaving. The page may have been another person's."""
    problem = session.get(Problem, id) if id else None
    return problem if problem and problem.drill and problem.user_id == user.id else None


def next_problem(
    session: Session, user: User, drill: str, now: datetime, *, left: Problem | None, question: str | None
) -> Problem | None:
    """A new problem, unless one is waiting that is not being left and is of any `question` asked for.

    None if the drill has done its job.
    """

    def waiting() -> Problem | None:
        problem = open_problem(session, user, drill)
        suits = problem and problem is not left and question in (None, problem.stored_variant.question)
        return problem if suits else None

    if problem := waiting():
        return problem
    choice = asked_for(question) if question else choose(session, user.id, drill, left, now)
    if choice is None:
        return None
    # The slow part, so before the lock.
    try:
        variant = draw(drill_bank(session, user.id), choice.question.id, secrets.randbits(64), user.style)
    except AuthorError, KeyError:  # a course's own question fails on a rare draw, or was just withdrawn
        choice = replace(choice, question=builtin_syllabus().by_skill[choice.question.skill][0])
        variant = draw(builtin(), choice.question.id, secrets.randbits(64), user.style)
    lock(session, user)
    if problem := waiting():  # the first click of a double click has made one meanwhile
        return problem
    problem = Problem(user_id=user.id, stored_variant=store_variant(session, variant), drill=drill)
    session.add(problem)
    tracking.track(session, problem, choice, len(variant.parts))
    return problem


def up_next(session: Session, user: User | None, now: datetime) -> str:
    """Where "Continue" will lead and why, as Markdown."""
    if user and (problem := open_problem(session, user, MIXED)):
        tutored = session.get_one(TutoredProblem, problem.id)
        why = reason(builtin(), tutored.why, problem.stored_variant.skill, tutored.about)
        return f"Your last problem is still open. {why}"
    choice = policy_for(session, user.id if user else None, now).next()
    return reason(builtin(), choice.why, choice.question.skill, choice.about)
