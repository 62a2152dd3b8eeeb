from tests.tutor.reports.conftest import new_quiz, other_student, override, student  # noqa: F401
