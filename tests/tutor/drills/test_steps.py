import pytest

from tests.clients import hidden_field, text_of
from tests.problems import answer
from tests.students import Student


@pytest.fixture
def student(client, session):
    student = Student(client, session)
    student.start(skill="log-y-slope", question="exact-change-from-output")
    return student


def open_steps(student, **draft):
    return answer(student.client, student.problem, "/steps", **draft)


def answer_step(student, number, response=None):
    ((name, part),) = student.variant.steps[number - 1].parts.items()
    path = f"/problems/{student.problem.id}"
    fields = {f"answer-{student.problem.id}-{number}-{name}": response or part.answer()}
    token = hidden_field(student.client.get(path), "token")
    return text_of(student.client.send(f"{path}/steps/{number}", fields, token=token))


def test_steps_come_one_at_a_time_and_only_when_asked_for(student):
    assert "Step 1" not in student.sees and "Step 1" not in answer_step(student, 1)
    page = open_steps(student, change="12.3456")
    assert 'value="12.3456"' in page.text and "Step 1 of 2" in text_of(page)
    assert "Step 2" not in text_of(page) and "Step 2" not in answer_step(student, 2)
    assert "Step 2 of 2" in answer_step(student, 1)
    assert "finish the question" in answer_step(student, 2)


def test_a_step_shows_its_answer_after_two_wrong_tries_and_a_typo_is_not_one(student):
    open_steps(student)
    assert "does not count as a try" in answer_step(student, 1, "3..4")
    assert "Answer:" not in answer_step(student, 1, "7771")
    page = answer_step(student, 1, "7772")
    assert "Answer:" in page and "Step 2 of 2" in page


def test_opening_the_steps_counts_as_help(student, session):
    open_steps(student)
    student.answer()
    session.refresh(student.problem)
    assert student.problem.status == "solved"


def test_feedback_on_a_wrong_answer_links_to_the_lesson(student):
    student.answer(change="7771")
    assert 'href="/lessons/log-y-slope"' in student.page.text
