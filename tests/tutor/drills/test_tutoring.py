"""The tutor as a student meets it, on the built-in bank."""

import re
from datetime import timedelta

import pytest
import sqlalchemy as sa

from tests.clients import text_of
from tests.quizzes import run_jobs
from tests.students import Student
from tutor.db import db
from tutor.mastery import fits
from tutor.mastery.from_bank import builtin_syllabus
from tutor.mastery.tracked import load_learner
from tutor.models import now


@pytest.fixture
def database_kind():
    return "sqlite"


@pytest.fixture
def student(guest, session):
    return Student(guest, session)


@pytest.fixture
def wait(monkeypatch):
    def by(**length):
        for module in ("drills", "progress"):
            monkeypatch.setattr(f"tutor.{module}.routes.now", lambda: now() + timedelta(**length))

    return by


def master(student, skill):
    student.start(skill=skill)
    student.answer()
    while "You have mastered" not in student.sees:
        student.go_on()
        student.answer()


def make_mistake(student):
    """Gets a question of a first skill wrong in a way that it targets."""
    syllabus = builtin_syllabus()
    easy = [q for q in syllabus.questions if q.difficulty == 1 and not syllabus.needs[q.skill]]
    question = next(q for q in easy if q.targets & syllabus.misconceptions)
    diagnosis = min(question.targets & syllabus.misconceptions)
    student.start(question=question.id)
    wrong = {name: part.wrong_answers().get(diagnosis) for name, part in student.variant.parts.items()}
    student.answer(**dict([next((name, response) for name, response in wrong.items() if response)]))
    student.give_up()
    return diagnosis


def test_continue_keeps_the_promise_printed_beside_it(student):
    for turn in range(6):
        promise = text_of(student.client.get("/progress"))
        student.start()
        reason = re.search(r"Why this problem\? (.*?\.) ", student.sees)[1]
        assert f"Up next {reason}" in promise
        student.give_up() if turn % 3 else student.answer()


def test_continue_resumes_a_problem_until_other_work_overtakes_it(student):
    first = student.start()
    assert "Your last problem is still open" in text_of(student.client.get("/skills"))
    assert student.start() is first
    student.start(skill="log-y-slope")
    student.answer()
    assert student.start() is not first


def test_skipping_changes_the_skill_and_counts_for_nothing(student, session):
    first = student.start()
    assert student.go_on().stored_variant.skill != first.stored_variant.skill
    assert "Problem 1 of 10" in student.sees
    assert load_learner(session, first.user_id).history.answered == 0


def test_a_session_ends_after_ten_problems_with_a_summary(student):
    for number in range(1, 11):
        student.start()
        assert f"Problem {number} of 10" in student.sees
        student.give_up() if number <= 2 else student.answer()
    assert "Finish the session" in student.sees
    summary = text_of(student.client.send(f"/sessions/{student.tutored.session_id}/end"))
    assert "Session complete" in summary and "Answered 10 Right first time 8" in summary
    student.start()
    assert "Problem 1 of 10" in student.sees


@pytest.mark.parametrize("stops", [True, False])
def test_stopping_or_a_long_break_begins_a_new_session(student, wait, stops):
    student.start()
    student.answer()
    student.client.send(f"/sessions/{student.tutored.session_id}/end") if stops else wait(hours=3)
    student.start()
    assert "Problem 1 of 10" in student.sees


def test_a_mastered_skill_falls_due_and_a_review_clears_it(student, wait):
    master(student, "log-y-slope")
    assert "Nothing is due now" in text_of(student.client.get("/progress"))
    assert "First mastered on" in text_of(student.client.get("/skills/log-y-slope"))
    wait(days=22)
    assert "Review 1 skill" in text_of(student.client.get("/progress"))
    assert student.start(drill="review").stored_variant.skill == "log-y-slope"
    student.answer()
    assert student.go_on() is None
    assert "Nothing more is due" in student.sees


def test_a_misconception_is_explained_and_tested_until_it_is_cleared(student):
    diagnosis = make_mistake(student)
    assert "1 right answer to clear" in text_of(student.client.get("/mistakes"))
    student.start()
    assert (student.tutored.why, student.tutored.about) == ("mistake", diagnosis)
    assert "What went wrong before" in student.sees
    student.answer()
    assert "That mistake is cleared" in student.sees
    assert student.go_on() and student.tutored.why != "mistake"


def test_each_mistake_can_be_practised(student):
    diagnosis = make_mistake(student)
    assert f"drill=mistake:{diagnosis}" in student.client.get("/progress").text
    student.start(drill=f"mistake:{diagnosis}")
    student.answer()
    assert student.go_on() is None
    assert "needs no more practice" in student.sees and "Cleared" in student.sees
    assert student.client.send("/practice", drill="mistake:juggling").status_code == 404


@pytest.mark.parametrize("strong", [True, False])
def test_the_placement_check_skips_what_is_known(student, session, strong):
    student.start(drill="placement")
    assert "Hint" not in student.sees
    asked = []
    while student.problem:
        asked.append(student.problem)
        student.answer() if strong else student.give_up()
        student.go_on()
    assert "Your placement" in student.sees and len(asked) <= 10
    known = sum(standing.known for standing in load_learner(session, asked[0].user_id).standings.values())
    assert known >= 0.75 * len(builtin_syllabus().by_skill) if strong else known == 0
    assert student.start(drill="placement", leaving=asked[-1].id) is None  # a double click begins no other
    assert "Your placement" in student.sees and "Take a short placement check" not in student.sees
    assert (f"and skipped {known} by" in student.client.get("/progress").text) == strong


def test_a_wrong_answer_in_the_placement_check_is_final(student):
    student.start(drill="placement")
    while not (
        wrong := {name: w for name, p in student.variant.parts.items() for w in p.wrong_answers().values()}
    ):
        student.answer()
        student.go_on()
    student.answer(**wrong)
    assert "Worked solution" in student.sees and "Another like this" not in student.sees


def test_practising_starts_a_fit_when_one_is_due(student, session, monkeypatch):
    student.start()
    student.answer()
    monkeypatch.setattr(fits, "FIRST_FIT_AT", 1)
    student.go_on()
    run_jobs(session)
    student.go_on()
    assert student.tutored.fit_id == 1


def test_choosing_and_counting_read_no_more_as_attempts_pile_up(app, student):
    """SQLite counts the steps of its virtual machine, which a scan of the student's work would swell."""
    with app.app_context():
        engine = db.engine
    statements, steps = [], []

    def watch(connection, cursor, statement, *_):
        statements.append(statement)
        cursor.connection.set_progress_handler(lambda: steps.append(1), 1)

    def cost():
        statements.clear(), steps.clear()
        sa.event.listen(engine, "before_cursor_execute", watch)
        student.start(skill="log-y-slope")
        student.give_up()
        sa.event.remove(engine, "before_cursor_execute", watch)
        return len(statements), len(steps)

    costs = [cost() for _ in range(25)]
    engine.dispose()  # and the counters with it
    assert costs[24][0] == costs[4][0]
    assert costs[24][1] <= costs[4][1] + 20
