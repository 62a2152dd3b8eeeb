import pytest

from tests.quizzes import make_quiz


@pytest.fixture
def new_quiz(session, classroom, known_questions):
    return lambda *arguments, **settings: make_quiz(session, classroom.course, *arguments, **settings)


@pytest.fixture
def student(classroom):
    return classroom.place("student")


@pytest.fixture
def other_student(classroom):
    return classroom.place("other_student")
