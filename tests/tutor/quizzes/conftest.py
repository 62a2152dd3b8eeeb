import pytest

from tests.quizzes import make_quiz


@pytest.fixture
def new_quiz(session, classroom, known_questions):
    return lambda *arguments, **settings: make_quiz(session, classroom.course, *arguments, **settings)
