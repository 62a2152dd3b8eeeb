import re

import pytest
import sqlalchemy as sa

from question_bank.bank import builtin
from tests.clients import text_of
from tests.lms_readers import moodle_questions, qti_items
from tests.quizzes import make_quiz, run_jobs
from tutor.attempts.variants import load_variant
from tutor.handouts import making
from tutor.models import Handout, HandoutPiece, PooledVariant, QuizItem, QuizKind
from tutor.quizzes.building import editing


@pytest.fixture
def quiz(session, classroom, known_questions):
    return make_quiz(session, classroom.course)


def url_of(classroom, quiz):
    return f"{classroom.url}/quizzes/{quiz.id}/exports"


def made(session, classroom, quiz, format, versions=2, **more):
    classroom.instructor.send(url_of(classroom, quiz), format=format, versions=versions, **more)
    run_jobs(session)
    return f"{url_of(classroom, quiz)}/{session.scalar(sa.select(sa.func.max(Handout.id)))}"


def test_it_shows_progress_and_is_then_the_same_whatever_happens_to_the_quiz(session, classroom, quiz):
    teacher = classroom.instructor
    assert "0 of 6 variants written" in text_of(
        teacher.send(url_of(classroom, quiz), format="paper", versions=3)
    )
    url = f"{url_of(classroom, quiz)}/{session.scalar(sa.select(Handout.id))}"
    assert teacher.get(f"{url}/keys").status_code == 409
    run_jobs(session)
    printed = teacher.get(f"{url}/download").data
    assert printed.count(b"<section") == 9
    quiz.title, quiz.items[0].removed = "Another", True
    editing.redraw(session, quiz)
    session.commit()
    assert teacher.get(f"{url}/download").data == printed
    assert teacher.get(f"{url}/keys?version=3").text.count("<section") == 1
    assert teacher.get(f"{url}/keys?version=4").status_code == 404
    teacher.send(f"{url}/delete")
    assert teacher.get(f"{url}/keys").status_code == 404
    assert not session.scalar(sa.select(sa.func.count()).select_from(HandoutPiece))


@pytest.mark.parametrize("pool_first", [True, False])
def test_paper_and_pool_share_no_variant_even_where_there_are_few(
    session, classroom, monkeypatch, pool_first
):
    few = iter(range(10**6))
    monkeypatch.setattr("tutor.quizzes.drawing.secrets.randbits", lambda _: next(few) // 2 % 12)
    quiz = make_quiz(session, classroom.course, questions=["doubling-time"], fill=False, pool_size=0)
    for step in ("pool", "paper") if pool_first else ("paper", "pool"):
        few = iter(range(10**6))
        if step == "pool":
            quiz.pool_size = 6
            editing.refill(session, quiz)
        else:
            making.order(session, quiz, "paper", 4)
        session.commit()
        run_jobs(session)
    online = {
        load_variant(session, id).fingerprint
        for id in session.scalars(sa.select(PooledVariant.variant_id)).all()
    }
    printed = set(session.scalars(sa.select(HandoutPiece.fingerprint)))
    assert len(printed) == 4 and online and not online & printed


def test_a_question_with_one_variant_is_said_to_be_online_too(session, classroom, quiz):
    made(session, classroom, quiz, "paper", 1)
    assert "also in the online quiz" in text_of(classroom.instructor.get(url_of(classroom, quiz)))


def test_what_an_lms_cannot_mark_is_reported_on_the_page(session, classroom, known_questions):
    quiz = make_quiz(session, classroom.course, questions=["exact-change", "every-kind"], pool_size=0)
    url = made(session, classroom, quiz, "moodle")
    said = text_of(classroom.instructor.get(url_of(classroom, quiz)))
    assert "has 1 of 2 questions" in said and "“Expanded” is a formula, which Moodle cannot mark" in said
    assert len(moodle_questions(classroom.instructor.get(f"{url}/download").data)) == 2
    assert classroom.instructor.get(f"{url}/keys").status_code == 404
    url = made(session, classroom, quiz, "qti", 1, essays="y")
    assert len(qti_items(classroom.instructor.get(f"{url}/download").data)) == 10


def test_a_draw_by_skill_prefers_what_an_lms_can_mark(session, classroom):
    quiz = editing.create_quiz(session, classroom.course, QuizKind.EXAM)
    editing.add_items(session, quiz, [QuizItem(skills=["log-rules"], count=2)])
    session.commit()
    ids = [each["id"] for each in making.order(session, quiz, "moodle", 2).questions]
    assert len(set(ids)) == 2 and not any("expression" in builtin().questions[id].kinds for id in ids)


@pytest.mark.parametrize("versions", ["0", "201", "two", ""])
def test_a_bad_count_is_refused(classroom, quiz, versions):
    response = classroom.instructor.send(url_of(classroom, quiz), format="paper", versions=versions)
    assert response.status_code == 422 and re.search("whole number|integer", text_of(response))


def test_an_export_that_is_too_large_says_so(session, classroom, quiz, monkeypatch):
    monkeypatch.setattr("question_bank.interchange.pieces.MAX_VARIANTS", 5)
    monkeypatch.setattr("question_bank.interchange.pieces.MAX_BYTES", 3000)
    refused = classroom.instructor.send(url_of(classroom, quiz), format="paper", versions=3)
    assert "make 6 variants" in text_of(refused)
    made(session, classroom, quiz, "paper")
    assert "This export failed" in text_of(classroom.instructor.get(url_of(classroom, quiz)))


def test_an_export_is_found_only_under_its_own_quiz(session, classroom, quiz):
    other, url = make_quiz(session, classroom.course), made(session, classroom, quiz, "paper", 1)
    elsewhere = url.replace(url_of(classroom, quiz), url_of(classroom, other))
    assert classroom.instructor.get(f"{elsewhere}/keys").status_code == 404
