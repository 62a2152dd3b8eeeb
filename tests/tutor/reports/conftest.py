from tests.tutor.quizzes.conftest import _known_questions, new_quiz, other_student, student  # noqa: F401
