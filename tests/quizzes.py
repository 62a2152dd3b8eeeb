"""Quizzes whose answers the tests know, from the questions in tests/tutor/questions."""

from datetime import timedelta
from functools import cache
from pathlib import Path

from question_bank.bank import foundation
from tutor.jobs.table import run_next
from tutor.models import QuizItem, QuizKind, now
from tutor.quizzes.building import editing
from tutor.quizzes.paper import load_paper
from tutor.quizzes.sitting import answering, handing_in, starting

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
# Right in "exact-change", and the rule of thumb, which earns half.
RIGHT, NEARLY = "22.1", "20"


@cache
def known_bank():
    return foundation().extended(sorted((Path(__file__).parent / "tutor" / "questions").glob("*.toml")))


def make_quiz(session, course, kind="exam", questions=("exact-change", "two-parts"), fill=True, **settings):
    """Published, due tomorrow, and with full pools of three."""
    settings = {"due_at": now() + DAY, "pool_size": 3, "shuffle": False} | settings
    quiz = editing.create_quiz(session, course, QuizKind(kind), **settings)
    editing.add_items(session, quiz, [QuizItem(question=question) for question in questions])
    editing.publish(session, quiz, now() - 100 * DAY)
    session.commit()
    if fill:
        run_jobs(session)
    return quiz


def run_jobs(session):
    while run_next(session):
        pass


def start(session, quiz, student, at=None, number=1):
    sitting = starting.start(session, quiz, student, number, at or now())
    session.commit()
    return sitting


def save(session, sitting, position=1, at=None, **responses):
    at = at or now()
    problem_id = load_paper(session, sitting)[position - 1].question.problem_id
    saves = [answering.Save(problem_id, *each, answering.stamp_of(at)) for each in responses.items()]
    turned_away = answering.save(session, sitting, saves, at)
    session.commit()
    return turned_away


def check(session, sitting, position=1, at=None, token=None, **responses):
    save(session, sitting, position, at, **responses)
    answering.check(session, sitting, position, token or str(sitting.changes), at or now())
    session.commit()


def hand_in(session, sitting, at=None):
    handing_in.hand_in(session, sitting, at or now())
    session.commit()


def sit(session, quiz, student, change, at=None):
    """Answers a quiz's first question, "exact-change", and hands in."""
    sitting = start(session, quiz, student, at)
    save(session, sitting, at=at, change=change)
    hand_in(session, sitting, at)
    return sitting
