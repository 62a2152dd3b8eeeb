"""The questions that a course can set. Everything about its quizzes takes the bank from here."""

from question_bank.bank import Bank, builtin
from tutor.models import Course


def bank_of(course: Course) -> Bank:
    return builtin()
