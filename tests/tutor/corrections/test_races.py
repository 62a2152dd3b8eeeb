"""A regrade and a student both mark with no lock held. Here the other gets in just before the lock."""

import pytest
import sqlalchemy as sa

from question_bank.mending import NewKey
from tests import corrections
from tests.quizzes import check, hand_in, save, start
from tutor.corrections.regrading import passes, stages
from tutor.corrections.regrading.changes import EditPart
from tutor.db import db, lock
from tutor.models import Attempt, ScoreChange, Sitting, now
from tutor.quizzes.paper import load_paper
from tutor.quizzes.sitting import answering, handing_in

MENDED = "7"


@pytest.fixture
def students_session(app):
    with app.app_context():
        session = db.sessionmaker()
    with session:
        yield session


@pytest.fixture
def about_to_be_regraded(session, students_session, classroom, new_quiz, student, jobs):
    """A sitting, in the student's session, whose saved answer only the waiting regrade makes right."""

    def make(kind):
        save(
            session, sitting := start(session, quiz := new_quiz(kind, ["wrong-key"]), student), change=MENDED
        )
        revision = load_paper(session, sitting)[0].work.variant.revision
        change = EditPart(edit=NewKey(part="change", formulas=(MENDED,)), revisions=(revision,))
        instructor = classroom.place("instructor")
        regrade = corrections.draft(session, instructor, quiz, change, "wrong-key")
        jobs()
        stages.apply(session, regrade, instructor, now())
        session.commit()
        return students_session.get_one(Sitting, sitting.id)

    return make


@pytest.fixture
def overtake(monkeypatch):
    """Runs `rival` once, as `module` is about to lock a sitting."""
    waiting = []

    def arrange(module, rival):
        def lock_after_the_rival(session, row):
            if isinstance(row, Sitting) and waiting:
                waiting.pop()()
            lock(session, row)

        waiting.append(rival)
        monkeypatch.setattr(module, "lock", lock_after_the_rival)

    yield arrange
    assert not waiting


def outcome(session, sitting):
    session.expire_all()
    attempt = session.scalars(sa.select(Attempt)).one()
    changes = [(each.before, each.after) for each in session.scalars(sa.select(ScoreChange))]
    return session.get_one(Sitting, sitting.id).score, [grade.score for grade in attempt.grades], changes


@pytest.mark.parametrize("kind", ["exam", "homework"])
def test_a_hand_in_that_a_regrade_overtakes_is_marked_with_the_new_key(
    session, students_session, about_to_be_regraded, overtake, jobs, kind
):
    sitting = about_to_be_regraded(kind)
    overtake(handing_in, jobs)
    hand_in(students_session, sitting)
    assert outcome(session, sitting) == (1, [1], [])


@pytest.mark.parametrize("kind", ["exam", "homework"])
def test_a_regrade_that_a_hand_in_overtakes_marks_what_was_handed_in(
    session, students_session, about_to_be_regraded, overtake, jobs, kind
):
    sitting = about_to_be_regraded(kind)
    overtake(passes, lambda: hand_in(students_session, sitting))
    jobs()
    assert outcome(session, sitting) == (1, [0, 1], [(0, 1)])


def test_a_check_that_a_regrade_overtakes_is_marked_with_the_new_key(
    session, students_session, about_to_be_regraded, jobs
):
    sitting = about_to_be_regraded("homework")
    paper = load_paper(students_session, sitting)
    jobs()
    answering.check(students_session, sitting, 1, "token", now())
    students_session.commit()
    assert outcome(session, sitting) == (1, [1], []) and paper[0].question.score == 1


def test_a_regrade_that_a_check_overtakes_marks_the_new_try(
    session, students_session, about_to_be_regraded, overtake, jobs
):
    sitting = about_to_be_regraded("homework")
    overtake(passes, lambda: check(students_session, sitting, change=MENDED))
    jobs()
    assert outcome(session, sitting) == (1, [0, 1], [(0, 1)])
