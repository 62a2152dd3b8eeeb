import pytest

from tests.tutor.quizzes.conftest import new_quiz  # noqa: F401
from tutor.corrections.overrides import override_quiz
from tutor.models import now


@pytest.fixture
def override(app, session, classroom):
    def by_instructor(quiz, person, mark):
        with app.app_context():
            override_quiz(session, quiz, person, mark, "A reason", classroom.place("instructor"), now())
        session.commit()

    return by_instructor
