"""The report on one student, and the overrides and queries that go through it."""

from fractions import Fraction

import pytest
import sqlalchemy as sa

from tests.clients import hidden_field, text_of
from tests.problems import give
from tests.quizzes import NEARLY, RIGHT, check, hand_in, save, start
from tutor.corrections.forms import read_points
from tutor.models import Letter, MarkQuery, now
from tutor.quizzes.results import State, results


def result(session, quiz, person):
    session.expire_all()
    return results(session, [quiz], [person], now())[quiz.id, person.id]


def about(classroom, quiz, person):
    return f"{classroom.url}/quizzes/{quiz.id}/students/{person.id}"


def test_the_report_shows_what_was_typed_how_it_was_read_and_the_rule(session, classroom, new_quiz, student):
    sitting = start(session, quiz := new_quiz("homework"), student)
    check(session, sitting, change=NEARLY)
    check(session, sitting, change="up 22,1%")
    save(session, sitting, 2, factor="<b>1.(25")
    page = classroom.ta.get(
        f"{classroom.url}/problems/{sitting.questions[0].problem_id}", follow_redirects=True
    )
    for expected in [
        "up 22,1%",
        "Read as",
        "Key 22.1%",
        "Rule of thumb, not the exact value",
        "to 1 decimal place",
        "Could not be read",
        "Counts",
    ]:
        assert expected in text_of(page)
    assert "<b>1." not in page.text and page.request.path == f"{about(classroom, quiz, student)}/answers"


def test_practice_is_shown_to_the_students_own_staff(session, classroom, student, other_student):
    own, others = (give(session, "exact-change", person.user_id) for person in (student, other_student))
    assert "Key 22.1%" in text_of(classroom.ta.get(f"{classroom.url}/problems/{own.id}"))
    assert classroom.ta.get(f"{classroom.url}/problems/{others.id}").status_code == 404


def test_a_quiz_is_overridden_excused_and_restored_with_a_log(session, classroom, new_quiz, student):
    check(session, start(session, quiz := new_quiz("homework"), student), change=RIGHT)
    address = about(classroom, quiz, student)

    def send(**fields):
        seen = hidden_field(classroom.ta.get(f"{address}/answers"), "seen")
        return classroom.ta.send(f"{address}/override", fields, seen=seen)

    assert send(points="1,5").status_code == send(points="3", reason="Too much.").status_code == 422
    send(points="1,5", reason="Sat on paper.")
    assert (found := result(session, quiz, student)).share == Fraction(3, 4) and found.is_overridden
    send(action="excuse", reason="Ill.")
    assert (found := result(session, quiz, student)).state is State.EXCUSED and found.share is None
    page = text_of(send(action="restore", reason="Wrong student."))
    assert result(session, quiz, student).share == Fraction(1, 2)
    assert all(each in page for each in ("Mark set by Ta: 1 to 1.5 of 2", "Ill.", "Wrong student."))


def test_a_grade_that_changed_meanwhile_is_not_overwritten_unseen(session, classroom, new_quiz, student):
    sitting = start(session, new_quiz("homework"), student)
    address = f"{classroom.url}/problems/{sitting.questions[0].problem_id}/override"
    classroom.instructor.send(address, points="1", reason="First.", seen=0)
    warned = classroom.ta.send(address, points="0.5", reason="Second.", seen=0)
    session.expire_all()
    assert warned.status_code == 409 and "Ida Instructor" in text_of(warned) and sitting.score == 1
    assert 'value="Second."' in warned.text
    classroom.ta.send(address, points="0.5", reason="Second.", seen=hidden_field(warned, "seen"))
    session.expire_all()
    assert sitting.score == Fraction(1, 2)


def test_an_excused_question_does_not_count(session, classroom, new_quiz, student):
    check(session, sitting := start(session, quiz := new_quiz("homework"), student), change=NEARLY)
    first, second = (f"{classroom.url}/problems/{each.problem_id}/override" for each in sitting.questions)
    classroom.ta.send(second, action="excuse", reason="Not taught.")
    assert result(session, quiz, student).share == Fraction(1, 2)
    assert "Excuse the whole quiz" in text_of(classroom.ta.send(first, action="excuse", reason="Nor this."))


def test_nothing_is_told_or_queried_until_marks_are_released(
    app, session, classroom, new_quiz, student, monkeypatch
):
    monkeypatch.setattr("tutor.mail.mail_is_on", lambda: True)
    student.email = "student@example.edu"
    session.commit()
    hand_in(session, sitting := start(session, quiz := new_quiz("exam"), student))
    override = f"{classroom.url}/problems/{sitting.questions[0].problem_id}/override"
    classroom.ta.send(override, points="1", reason="On paper.")
    query, changes = (
        f"{classroom.url}/sittings/{sitting.id}/questions/1/query",
        f"{classroom.url}/quizzes/{quiz.id}/changes",
    )
    assert (
        "once it has been released" in (page := text_of(classroom.student.send(query, text="Why?")))
        and "1 of 1" not in page
    )
    assert "On paper." not in classroom.student.get(changes).text
    assert "news about" not in classroom.student.get(classroom.url).text
    assert session.scalars(sa.select(MarkQuery)).all() == session.scalars(sa.select(Letter)).all() == []
    quiz.marks_released_at = now()
    session.commit()
    assert "On paper." in classroom.student.get(changes).text
    classroom.ta.send(override, points="0.5", reason="Miscounted.", seen=10**6)
    assert changes in session.scalars(sa.select(Letter)).one().body


def test_a_query_reaches_its_sections_queue_and_the_reply_its_student(
    session, classroom, new_quiz, student, other_student
):
    quiz = new_quiz("homework")
    for person, client in [(other_student, classroom.other_student), (student, classroom.student)]:
        check(session, sitting := start(session, quiz, person), change=NEARLY)
        own = f"{classroom.url}/sittings/{sitting.id}"
        assert f"{own}/questions/1/query" in client.get(own).text
        client.send(f"{own}/questions/1/query", text=f"From {person.name} <i>.")
    assert "waiting for a reply" in text_of(classroom.student.send(f"{own}/questions/1/query", text="Again."))
    queue = f"{classroom.url}/marking"
    assert "From Student <i>." in (shown := text_of(classroom.ta.get(queue))) and "Other" not in shown
    assert "2 queries" in text_of(classroom.instructor.get(queue))
    assert "From Student" not in text_of(
        classroom.instructor.get(f"{queue}?section={classroom.sections['B']}")
    )

    id = session.scalar(sa.select(MarkQuery.id).where(MarkQuery.sitting_id == sitting.id))
    assert "Nothing waits" in text_of(
        classroom.ta.send(f"{classroom.url}/queries/{id}/reply", reply="Fair point.", points="3/4")
    )
    assert "answered while" in text_of(
        classroom.instructor.send(f"{classroom.url}/queries/{id}/reply", reply="No.")
    )
    assert "Ta replied" in (page := text_of(classroom.student.get(own))) and "Fair point." in page
    assert result(session, quiz, student).score == Fraction(3, 4)


@pytest.mark.parametrize("typed", ["1.5", "1,5", " 75% ", "75 %", "3/4", "1.50", "7.5/10"])
def test_a_mark_is_read_as_people_type_it(typed):
    assert read_points(typed, Fraction(2)) == Fraction(3, 2)
