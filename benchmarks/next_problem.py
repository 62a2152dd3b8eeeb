"""Whether the tutor slows down as a student's work piles up.

    python -m benchmarks.next_problem [--attempts N] [--repeats N]

Two simulated students share a throwaway SQLite site, one with 10 attempts and one with N. Each step is
timed for both in turn, in CPU time, and the medians are compared. No timed step is kept.
"""

import json
import tempfile
import time
from collections.abc import Callable
from datetime import timedelta
from fractions import Fraction
from pathlib import Path
from random import Random
from statistics import median

import click
from sqlalchemy.orm import Session

from question_bank.bank import builtin
from question_bank.generation import draw
from tutor.app import create_app
from tutor.attempts import recording
from tutor.attempts.variants import load_variant, store_variant
from tutor.db import db
from tutor.drills.problems import next_problem, open_problem
from tutor.drills.selection import MIXED, choose
from tutor.mastery import tracking
from tutor.mastery.from_attempts import QUESTION
from tutor.mastery.from_bank import builtin_syllabus
from tutor.mastery.policy import Why
from tutor.migrate import migrate
from tutor.models import Attempt, Grade, Problem, Status, TutoredProblem, User, now
from tutor.progress.timeline import timeline
from tutor.settings import Settings

FEW = 10
SKILL = "log-as-exponent"


def student_with(session: Session, attempts: int) -> User:
    """Each attempt is a problem of its own, from anywhere in the bank. Three in four are right."""
    rng, questions, start = Random(0), builtin_syllabus().questions, now() - timedelta(minutes=attempts)
    session.add(user := User())
    variant = store_variant(session, draw(builtin(), questions[0].id, seed=0))
    session.flush()
    problems = [
        Problem(user_id=user.id, stored_variant=variant, drill=MIXED, status=Status.SOLVED)
        for _ in range(attempts)
    ]
    session.add_all(problems)
    session.flush()
    for minute, problem in enumerate(problems):
        at, question = (
            start + timedelta(minutes=minute),
            QUESTION.dump_python(rng.choice(questions), mode="json"),
        )
        grade = Grade(
            revision="", verdict="", score=Fraction(rng.random() < 0.75), message="", feedback="", reason=""
        )
        session.add(
            TutoredProblem(problem_id=problem.id, question=question, parts=1, vouches_for=[], why=Why.LEARN)
        )
        session.add(
            Attempt(
                problem_id=problem.id,
                step=0,
                part="a",
                response="",
                token="",
                hints_used=0,
                created_at=at,
                grades=[grade],
            )
        )
    tracking.rebuild(session, user.id)
    next_problem(session, user, SKILL, now(), left=None, question=builtin().questions_for(SKILL)[0].id)
    session.commit()
    return user


def choosing(session: Session, user: User) -> None:
    choose(session, user.id, MIXED, None, now())


def setting(session: Session, user: User) -> None:
    """Drawing a variant and storing it. Questions differ in cost, so both students get the same one."""
    left = open_problem(session, user, SKILL)
    assert left is not None
    next_problem(session, user, SKILL, now(), left=left, question=left.stored_variant.question)


def answering(session: Session, user: User) -> None:
    problem = open_problem(session, user, SKILL)
    assert problem is not None
    responses = {
        name: part.answer() for name, part in load_variant(session, problem.variant_id).parts.items()
    }
    tracking.take_in(session, recording.submit(session, problem, responses, "token", now()).work)


def charting(session: Session, user: User) -> None:
    """Mastery over time, which does have more to show."""
    timeline(session, user.id, now())


def milliseconds(step: Callable[[Session, User], None], user_id: int) -> float:
    with db.sessionmaker() as session:
        user = session.get_one(User, user_id)
        started = time.process_time()
        step(session, user)
        session.flush()
        return (time.process_time() - started) * 1000


@click.command(help=__doc__)
@click.option("--attempts", default=10_000, type=click.IntRange(FEW), show_default=True)
@click.option("--repeats", default=200, type=click.IntRange(1), show_default=True)
def main(attempts: int, repeats: int) -> None:
    figures: dict[str, object] = {"attempts": attempts}
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data=Path(folder))
        migrate(settings)
        with create_app(settings).app_context():
            students = [student_with(db.session, count).id for count in (FEW, attempts)]
            for step in (choosing, setting, answering, charting):
                times = [[milliseconds(step, student) for student in students] for _ in range(repeats)]
                few, many = (median(column) for column in zip(*times, strict=True))
                figures[step.__name__] = {
                    "few_ms": round(few, 2),
                    "many_ms": round(many, 2),
                    "ratio": round(many / few, 2),
                }
    click.echo(json.dumps(figures))


if __name__ == "__main__":
    main()
