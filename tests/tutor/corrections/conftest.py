from pathlib import Path

import pytest

from tests.quizzes import known_bank, make_quiz, run_jobs

QUESTIONS = Path(__file__).parent / "questions"


@pytest.fixture
def use_bank(monkeypatch):
    def use(*files):
        bank = known_bank().extended(sorted(QUESTIONS.glob("*.toml"))).extended(files)
        monkeypatch.setattr("tutor.courses.bank.builtin", lambda: bank)

    use()
    return use


@pytest.fixture
def new_quiz(session, classroom, use_bank):
    return lambda *arguments, **settings: make_quiz(session, classroom.course, *arguments, **settings)


@pytest.fixture
def jobs(app, session):
    def run():
        with app.app_context():
            run_jobs(session)
        session.expire_all()

    return run
