"""Requests that arrive together, from real threads."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from threading import Barrier

import pytest
import sqlalchemy as sa
from sqlalchemy.orm import Session

from tests.quizzes import RIGHT, hand_in, save, start
from tutor.models import Attempt, Membership, Quiz, SavedAnswer, Sitting, now
from tutor.quizzes.sitting import answering


@pytest.fixture
def together(session):
    """Runs `act(session, row, index)` in six threads, each of which has first read the row for itself."""

    def run(row, act):
        session.commit()
        barrier = Barrier(6)

        def one(index):
            with Session(session.get_bind(), expire_on_commit=False) as own:
                mine = own.get(type(row), row.id)
                barrier.wait(30)
                with suppress(answering.Ended):
                    act(own, mine, index)
                own.commit()

        with ThreadPoolExecutor(6) as threads:
            list(threads.map(one, range(6)))
        session.expire_all()

    return run


def count(session, table):
    return session.scalar(sa.select(sa.func.count()).select_from(table))


@pytest.mark.parametrize("fill", [True, False])
def test_starts_make_one_sitting(session, new_quiz, student, together, fill):
    id = student.id
    together(
        new_quiz(sittings=3, fill=fill),
        lambda own, quiz, _: start(own, quiz, own.get(Membership, id)),
    )
    assert count(session, Sitting) == 1


def test_students_who_start_together_get_different_variants(session, classroom, new_quiz, together):
    names = [f"s{index}" for index in range(6)]
    for name in names:
        classroom.enrol(name)
    ids = [classroom.place(name).id for name in names]
    quiz = new_quiz(questions=["exact-change"], fill=False, pool_size=10)
    together(quiz, lambda own, _, index: start(own, own.get(Quiz, quiz.id), own.get(Membership, ids[index])))
    assert len({each.questions[0].problem.variant_id for each in session.scalars(sa.select(Sitting))}) == 6


def test_the_latest_save_wins_in_any_order(session, new_quiz, student, together):
    sitting = start(session, new_quiz(), student)
    problem = sitting.questions[0].problem_id
    together(
        sitting,
        lambda own, mine, n: answering.save(
            own, mine, [answering.Save(problem, "change", str(n), 9 - n)], now()
        ),
    )
    assert session.scalars(sa.select(SavedAnswer.response)).one() == "0"


def test_checks_cannot_beat_the_limit_on_tries(session, new_quiz, student, together):
    def try_another(own, mine, index):
        problem = mine.questions[0].problem_id
        answering.save(own, mine, [answering.Save(problem, "change", str(index), 1)], now())
        answering.check(own, mine, 1, f"token {index}", now())

    together(start(session, new_quiz("homework", tries=2), student), try_another)
    assert count(session, Attempt) == 2


def test_hand_ins_count_once_and_mark_every_save_that_was_acknowledged(session, new_quiz, student, together):
    sitting = start(session, new_quiz(), student)
    save(session, sitting, change=RIGHT)
    acknowledged = []

    def act(own, mine, index):
        if index >= 2:
            return hand_in(own, mine)
        save(own, mine, 2, **[{"factor": "1.25"}, {"price": "100"}][index])
        return acknowledged.append(index)

    together(sitting, act)
    assert count(session, Attempt) == count(session, SavedAnswer) == 1 + len(acknowledged)
    assert sitting.score == 1 + Fraction(len(acknowledged), 2)
