"""A sitting's score, from its grades. It is worked out here alone, and stored for reports to read."""

from collections.abc import Sequence
from fractions import Fraction

from tutor.models import Attempt, Sitting
from tutor.quizzes.dates import is_past
from tutor.quizzes.paper import Sheet


def rescore(sitting: Sitting, paper: Sequence[Sheet]) -> None:
    """Call it, with the sitting locked, after any change to its grades or its due time."""
    counted: list[Attempt] = []
    undecided = 0
    for sheet in paper:
        parts = sheet.work.variant.parts
        best = [attempt for part in parts if (attempt := counted_attempt(sheet, part))]
        earned = sum((credit(sitting, attempt) for attempt in best), Fraction(0))
        sheet.question.score = sheet.question.points * earned / len(parts)
        counted += best
        undecided += sum(_awaits_a_person(sheet, part) for part in parts)
    sitting.score = sum((sheet.question.score for sheet in paper), Fraction(0))
    sitting.is_late = any(is_past(sitting.due_at, attempt.created_at) for attempt in counted)
    sitting.undecided = undecided


def counted_attempt(sheet: Sheet, part: str) -> Attempt | None:
    """The try that earns most, and the first of any such: trying again never lowers a mark."""
    return max(_in_the_running(sheet, part), key=lambda each: credit(sheet.sitting, each), default=None)


def credit(sitting: Sitting, attempt: Attempt) -> Fraction:
    """The share of its part that an attempt earns, less its hints, and less again if it was late."""
    after_hints = max(Fraction(0), 1 - attempt.hints_used * (sitting.hint_cost or Fraction(0)))
    on_time = sitting.late_credit if is_past(sitting.due_at, attempt.created_at) else 1
    return (attempt.grade.score or Fraction(0)) * after_hints * on_time


def _in_the_running(sheet: Sheet, part: str) -> list[Attempt]:
    """Without checks, only the answer that was handed in last: a sitting may be reopened, and it changed."""
    if sheet.sitting.checks:
        return sheet.work.attempts_at(0, part)
    return [attempt] if (attempt := sheet.attempt_shown(part)) else []


def _awaits_a_person(sheet: Sheet, part: str) -> bool:
    scores = [attempt.grade.score for attempt in _in_the_running(sheet, part)]
    return None in scores and 1 not in scores
