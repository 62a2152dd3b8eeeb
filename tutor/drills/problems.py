"""Giving a student their next problem, once however often they ask."""

import random
import secrets

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.bank import Bank
from question_bank.generation import draw
from tutor.attempts.variants import store_variant
from tutor.db import lock
from tutor.drills.selection import choose_question
from tutor.models import Problem, User


def open_problem(session: Session, user: User, drill: str) -> Problem | None:
    """The drill's latest problem, if it is unfinished."""
    in_drill = sa.select(Problem).where(Problem.user_id == user.id, Problem.drill == drill)
    latest = session.scalar(in_drill.order_by(Problem.id.desc()).limit(1))
    return latest if latest and not latest.is_finished else None


def next_problem(
    session: Session, bank: Bank, user: User, drill: str, *, leaving: int | None, question: str | None
) -> Problem:
    """A new problem, unless one is waiting that is not being left and is of any `question` asked for."""

    def waiting() -> Problem | None:
        problem = open_problem(session, user, drill)
        suits = problem and problem.id != leaving and question in (None, problem.stored_variant.question)
        return problem if suits else None

    if problem := waiting():
        return problem
    chosen = question or choose_question(session, bank, user.id, drill, random.Random())
    variant = draw(bank, chosen, secrets.randbits(64), user.style)  # the slow part, so before the lock
    lock(session, user)
    if problem := waiting():  # the first click of a double click has made one meanwhile
        return problem
    problem = Problem(user_id=user.id, stored_variant=store_variant(session, variant), drill=drill)
    session.add(problem)
    return problem
