"""A sitting's score, from its grades. It is worked out here alone, and stored for reports to read."""

from collections.abc import Sequence
from fractions import Fraction

from blinker import Signal
from sqlalchemy.orm import object_session

from tutor.models import Attempt, Sitting, SittingQuestion, Void
from tutor.quizzes.dates import is_past
from tutor.quizzes.paper import Sheet

# Sent by the session, with `quiz_id` and `membership_id`, in any transaction that may change that result.
score_changed = Signal()


def rescore(sitting: Sitting, paper: Sequence[Sheet]) -> None:
    """Call it, with the sitting locked, after any change to its grades or its due time."""
    for sheet, score in zip(paper, question_scores(paper), strict=True):
        sheet.question.score = score
        sheet.question.waiting = [part for part in sheet.work.variant.parts if awaiting(sheet, part)]
    sitting.score = sum((sheet.question.score for sheet in paper), Fraction(0))
    sitting.is_late = any(
        is_past(sitting.due_at, attempt.created_at) for sheet in paper for attempt in _counted(sheet)
    )
    sitting.undecided = sum(len(sheet.question.waiting) for sheet in paper)
    if not sitting.is_preview:
        session = object_session(sitting)
        score_changed.send(session, quiz_id=sitting.quiz_id, membership_id=sitting.membership_id)


def question_scores(paper: Sequence[Sheet]) -> list[Fraction]:
    """A question that is left out scores as the rest do on average, which is the same as not counting it."""
    counted = [sheet for sheet in paper if not is_left_out(sheet.question)]
    scores = {sheet.question.position: _own_score(sheet) for sheet in counted}

    def average() -> Fraction:
        points = sum(sheet.question.points for sheet in paper if sheet.question.position in scores)
        return sum(scores.values(), Fraction(0)) / points if points else Fraction(1)

    optional = [sheet for sheet in paper if _may_count(sheet.question)]
    for sheet in sorted(optional, key=lambda sheet: earned(sheet) / sheet.question.points, reverse=True):
        if earned(sheet) > sheet.question.points * average():
            scores[sheet.question.position] = earned(sheet)
    return [
        scores[question.position] if question.position in scores else question.points * average()
        for question in (sheet.question for sheet in paper)
    ]


def _may_count(question: SittingQuestion) -> bool:
    is_set = question.is_excused or question.override is not None
    return question.void is Void.BETTER_OF and not is_set and question.points > 0


def is_left_out(question: SittingQuestion) -> bool:
    voided = question.void in (Void.LEFT_OUT, Void.BETTER_OF)
    return question.override is None and (question.is_excused or voided)


def earned(sheet: Sheet) -> Fraction:
    """The points that the answers earn, whatever staff have put in their place."""
    credits = sum((credit(sheet.sitting, attempt) for attempt in _counted(sheet)), Fraction(0))
    return sheet.question.points * credits / len(sheet.work.variant.parts)


def awaiting(sheet: Sheet, part: str) -> Attempt | None:
    """The part's first answer that waits for a person, if a mark for it could change the score."""
    question, attempts = sheet.question, _in_the_running(sheet, part)
    is_voided = question.void in (Void.FULL_MARKS, Void.LEFT_OUT)
    is_set = question.override is not None or question.is_excused or is_voided
    if is_set or any(each.grade.score == 1 for each in attempts):
        return None
    return next((each for each in attempts if each.grade.score is None), None)


def _own_score(sheet: Sheet) -> Fraction:
    question = sheet.question
    if question.override is not None:
        return question.override
    return question.points if question.void is Void.FULL_MARKS else earned(sheet)


def _counted(sheet: Sheet) -> list[Attempt]:
    return [attempt for part in sheet.work.variant.parts if (attempt := counted_attempt(sheet, part))]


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
        tries = sheet.work.attempts_at(0, part)
        return tries[-1:] if sheet.work.variant.parts[part].kind == "written" else tries  # drafts, until then
    return [attempt] if (attempt := sheet.attempt_shown(part)) else []
