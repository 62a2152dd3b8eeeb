from collections import Counter

import sqlalchemy as sa

from question_bank.bank import builtin
from tests.classroom import Classroom
from tests.clients import hidden_field, text_of
from tests.problems import answer, give
from tests.quizzes import DAY, NEARLY, make_quiz, save, sit, start
from tests.students import Student
from tutor.models import PracticeSet, now
from tutor.reports.briefing.practice_sets import choose_questions

MISTAKE = "approximation-for-exact"


def test_it_names_who_is_stuck_who_has_not_started_and_real_mistakes(
    session, classroom, new_quiz, student, other_student
):
    for _ in range(3):
        answer(classroom.student, give(session, user_id=student.user_id), change="20.0")
    sit(session, new_quiz(title="Week 1"), other_student, "0.2*100")
    url = f"{classroom.url}/reports"
    page = text_of(classroom.instructor.get(url))
    for expected in (
        "3 misses in a row",
        "Week 1: 1 yet to start",
        "2 students, 4 answers",
        "Answered 0.2*100",
    ):
        assert expected in page
    assert "1 student, 3 answers" in text_of(classroom.ta.get(url))
    for path in ("", f"/mistakes/{MISTAKE}", "/skills"):
        assert "Other" in text_of(classroom.instructor.get(url + path))
        assert "Other" not in text_of(classroom.ta.get(url + path))
    assert 'aria-label="stuck"' in classroom.ta.get(f"{url}/skills?sort=log-y-slope").text
    assert (
        text_of(classroom.ta.get(f"{url}/students/{student.id}?skill=log-y-slope")).count("Answered 20.0")
        == 3
    )


def test_old_work_and_another_courses_quiz_stay_out(session, member, classroom, new_quiz, student):
    sit(session, new_quiz(), student, NEARLY, now() - 10 * DAY)
    elsewhere = Classroom(session, member, "x")
    joining = {"name": "Student", "section": elsewhere.sections["A"]}
    classroom.student.send(f"/join/{elsewhere.course.join_code}", joining)
    sit(session, make_quiz(session, elsewhere.course), elsewhere.place("student"), "0.2*100")
    assert "No answer in these days" in text_of(classroom.ta.get(f"{classroom.url}/reports"))
    assert "1 student, 1 answer" in text_of(classroom.ta.get(f"{classroom.url}/reports?days=14"))
    for path in (f"reports/students/{student.id}", "exports/attempts.csv"):
        assert "0.2*100" not in classroom.instructor.get(f"{classroom.url}/{path}").text


def test_a_practice_set_reaches_the_tas_students_once_and_tracks_them(session, classroom):
    for _ in range(2):
        classroom.ta.send(f"{classroom.url}/reports/practice-sets", diagnosis=MISTAKE)
    practice_set = session.scalars(sa.select(PracticeSet)).one()
    assert "Practice from your teachers" not in classroom.other_student.get(classroom.url).text
    home = classroom.student.get(classroom.url)
    pupil = Student(classroom.student, session)
    pupil.start(drill=hidden_field(home, "drill"), question=hidden_field(home, "question"))
    assert any(MISTAKE in part.wrong_answers() for part in pupil.variant.parts.values())
    pupil.answer()
    assert "You have solved 1 of 4" in text_of(classroom.student.get(classroom.url))
    assert "1 student has solved some" in text_of(classroom.ta.get(f"{classroom.url}/reports"))
    classroom.ta.send(f"{classroom.url}/reports/practice-sets/{practice_set.id}/withdraw")
    assert "Practice from your teachers" not in classroom.student.get(classroom.url).text


def test_a_practice_set_holds_only_questions_that_a_drill_can_mark():
    bank = builtin()
    written = [question for question in bank.questions.values() if question.needs_a_marker]
    assert written
    for question in written:
        for diagnosis in bank.diagnoses_of(question):
            assert question.id not in choose_questions([diagnosis], Counter([question.skill]))


def test_the_live_view_shows_progress_and_who_has_gone_quiet(session, classroom, new_quiz, student):
    quiz, earlier = new_quiz(), now() - DAY / 72
    save(session, start(session, quiz, student, earlier), at=earlier, change="1")
    page = text_of(classroom.instructor.get(f"{classroom.url}/reports/quizzes/{quiz.id}/live"))
    assert "Student Gone quiet 1 of 2 30 min 20 min ago Student, Other Not started" in page
