import re
from fractions import Fraction

import pytest

from tests.clients import text_of
from tests.quizzes import DAY, NEARLY, RIGHT, check, sit, start
from tutor.courses.catalogue import copy_course
from tutor.models import Course, Reveal, now
from tutor.quizzes.timetable import quizzes_of
from tutor.reports.grades.scheme import scheme_of

ONE = ["exact-change"]


def set_weights(classroom, *rows):
    fields = dict(zip(("name", "weight", "drop", "takes"), map(list, zip(*rows, strict=True)), strict=True))
    return classroom.instructor.send(f"{classroom.url}/reports/weights", fields, id=[""] * len(rows))


def names_in(page):
    return re.findall(r'<th scope="row"><a [^>]*>([^<]*)', page.text)


def test_missing_zero_excused_late_and_in_progress_all_read_differently(
    override, session, classroom, new_quiz, student
):
    past = {"due_at": now() - 2 * DAY}
    new_quiz("homework", ONE, **past)
    sit(session, new_quiz("homework", ONE, **past), student, "3", now() - 3 * DAY)
    excused = new_quiz("homework", ONE, **past)
    override(excused, student, "excused")
    sit(session, new_quiz("homework", ONE, closes_at=now() + DAY, **past), student, RIGHT)
    check(session, start(session, new_quiz("homework", ONE), student), change=NEARLY)
    row = "16.7% Missed 0 Excused 0.5 late In progress 0.5 so far"
    assert row in text_of(classroom.ta.get(f"{classroom.url}/reports/gradebook"))
    assert "16.7% course total" in text_of(classroom.student.get(f"{classroom.url}/grades"))


def test_weights_and_drop_lowest_give_staff_and_student_one_total(session, classroom, new_quiz, student):
    for answer in (RIGHT, NEARLY, "3"):
        sit(session, new_quiz("homework", ONE), student, answer)
    sit(session, new_quiz("exam", ONE, marks=Reveal.HAND_IN), student, NEARLY)
    set_weights(
        classroom, ("Homework", "40%", "1", "homework"), ("Exams", "60", "", "exam"), ("", "", "", "")
    )
    assert "60.0% 75.0% 50.0% 1 0.5 0 dropped 0.5" in text_of(
        classroom.ta.get(f"{classroom.url}/reports/gradebook")
    )
    assert "60.0% course total" in text_of(classroom.student.get(f"{classroom.url}/grades"))


def test_an_unreleased_mark_leaves_no_trace_on_the_students_page(
    override, session, classroom, new_quiz, student, other_student
):
    known, hidden = new_quiz("homework", ONE), new_quiz("exam", ONE, marks=Reveal.BY_HAND)
    for person, answer in ((student, RIGHT), (other_student, "3")):
        sit(session, known, person, NEARLY)
        sit(session, hidden, person, answer)
    set_weights(classroom, ("All", "1", "1", "exam"))
    category = scheme_of(session, classroom.course).categories[0]
    classroom.instructor.send(f"{classroom.url}/reports/weights/quizzes", {f"quiz-{known.id}": category.id})

    def pages():
        clients = (classroom.student, classroom.other_student)
        return [
            client.get(f"{classroom.url}/grades").text.partition("<h1")[2].partition("</main>")[0]
            for client in clients
        ]

    first, second = pages()
    assert first == second and "Not released" in first and "50.0%" in first
    override(hidden, other_student, Fraction(3, 4))
    session.commit()
    assert pages() == [first, first]
    hidden.marks_released_at = now()
    session.commit()
    first, second = pages()
    assert "100.0%" in first and "75.0%" in second


def test_it_sorts_searches_and_keeps_a_ta_to_their_sections(
    session, classroom, new_quiz, student, other_student
):
    classroom.enrol("zoe_absent")
    quiz, url = new_quiz("exam", ONE), f"{classroom.url}/reports/gradebook"
    sit(session, quiz, student, NEARLY)
    sit(session, quiz, other_student, RIGHT)
    low, high, absent = "Student", "Student, Other", "Absent, Zoe"
    for query, expected in {
        "": [absent, low, high],
        "sort=-name": [high, low, absent],
        "sort=-total": [high, low, absent],
        f"sort=q{quiz.id}": [low, high, absent],
        "sort=g7&page=99&q=ZOË": [absent],
        f"section={classroom.sections['B']}": [high],
    }.items():
        assert names_in(classroom.instructor.get(f"{url}?{query}")) == expected
    assert names_in(classroom.ta.get(url)) == [absent, low]
    assert classroom.ta.get(f"{url}?section={classroom.sections['B']}").status_code == 404


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("A", "-1", "", "")], "must be a number"),
        ([("A", "1", "1.5", "")], "whole number"),
        ([("", "5", "", "")], "a name"),
        ([("A", "0", "", "")], "above 0"),
        ([("A", "1", "", "exam"), ("B", "1", "", "exam")], "same kind"),
    ],
)
def test_a_bad_category_is_refused_with_its_cause(session, classroom, rows, message):
    assert message in text_of(set_weights(classroom, *rows))
    assert not scheme_of(session, classroom.course).categories


def test_a_copied_course_keeps_its_weights(session, classroom, new_quiz):
    trial, _ = new_quiz(title="Trial", due_at=now() + 2 * DAY), new_quiz(title="Real")
    set_weights(classroom, ("Exams", "12,5", "2", "exam"))
    classroom.instructor.send(f"{classroom.url}/reports/weights/quizzes", {f"quiz-{trial.id}": "none"})
    copy = Course(title="Next", time_zone="UTC", starts_on=now().date())
    copy_course(session, classroom.place("instructor"), copy, 100)
    (group,) = scheme_of(session, copy).groups(quizzes_of(session, copy, drafts=True))
    assert (group.name, group.drop_lowest, [quiz.title for quiz in group.quizzes]) == ("Exams", 2, ["Real"])
