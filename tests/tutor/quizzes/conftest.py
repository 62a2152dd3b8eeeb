import pytest

from tests.quizzes import known_bank, make_quiz
from tutor.courses import bank


@pytest.fixture(autouse=True)
def _known_questions(monkeypatch):
    monkeypatch.setattr(bank, "builtin", known_bank)


@pytest.fixture
def new_quiz(session, classroom):
    return lambda *arguments, **settings: make_quiz(session, classroom.course, *arguments, **settings)


@pytest.fixture
def student(classroom):
    return classroom.place("student")


@pytest.fixture
def other_student(classroom):
    return classroom.place("other_student")
