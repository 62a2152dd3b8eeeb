from tests.tutor.reports.conftest import new_quiz, override  # noqa: F401
