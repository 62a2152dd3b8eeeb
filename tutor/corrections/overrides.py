"""Setting a mark in place of the one that was earned, or excusing the work. The caller commits."""

from datetime import datetime
from fractions import Fraction
from typing import Literal

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.corrections import log
from tutor.db import lock
from tutor.models import Cause, Membership, Quiz, QuizOverride, ScoreChange, Sitting
from tutor.quizzes.paper import load_paper
from tutor.quizzes.results import results
from tutor.quizzes.scoring import is_left_out, score_changed
from tutor.refusal import Refused

# Points, or an excuse, or None to go back to what was earned.
Mark = Fraction | Literal["excused"] | None


class ChangedMeanwhile(Exception):
    """The grade is no longer as it was when its page was shown."""

    def __init__(self, changes: list[ScoreChange]) -> None:
        super().__init__()
        self.changes = changes


def override_quiz(
    session: Session,
    quiz: Quiz,
    person: Membership,
    mark: Mark,
    reason: str,
    by: Membership,
    now: datetime,
    seen: int | None = None,
) -> None:
    """`seen` is the id of the last entry in the log that `by` was shown."""
    _check(mark, quiz.points)
    lock(session, person)
    _check_nothing_since(session, person.id, seen, ScoreChange.quiz_id == quiz.id)

    def score() -> Fraction | None:
        return results(session, [quiz], [person], now)[quiz.id, person.id].score

    before, standing = score(), session.get(QuizOverride, (quiz.id, person.id), populate_existing=True)
    if mark is not None:
        share = None if isinstance(mark, str) else mark / quiz.points
        session.merge(QuizOverride(quiz_id=quiz.id, membership_id=person.id, share=share))
    elif standing:
        session.delete(standing)
    else:
        raise Refused("There is no override or excuse to take off.")
    whose = {"quiz_id": quiz.id, "membership_id": person.id}
    log.add(session, quiz, person, [_act(mark, reason, by, now).entry(before, score(), quiz.points, **whose)])
    score_changed.send(session, quiz_id=quiz.id, membership_id=person.id)


def override_question(
    session: Session,
    sitting: Sitting,
    position: int,
    mark: Mark,
    reason: str,
    by: Membership,
    now: datetime,
    seen: int | None = None,
) -> None:
    lock(session, sitting)
    paper = load_paper(session, sitting)
    sheet = paper[position - 1]
    question = sheet.question
    _check(mark, question.points)
    this_one = (ScoreChange.sitting_id == sitting.id) & (ScoreChange.position == position)
    whole_quiz = (ScoreChange.quiz_id == sitting.quiz_id) & ScoreChange.sitting_id.is_(None)
    _check_nothing_since(session, sitting.membership_id, seen, this_one | whole_quiz)
    if mark is None and question.override is None and not question.is_excused:
        raise Refused("There is no override or excuse to take off.")
    if mark == "excused" and all(is_left_out(other.question) for other in paper if other is not sheet):
        raise Refused("No other question would be left to count. Excuse the whole quiz instead.")
    question.override, question.is_excused = None if isinstance(mark, str) else mark, mark == "excused"
    log.rescore_and_log(session, sitting, paper, _act(mark, reason, by, now), about=sheet)


def _check(mark: Mark, out_of: Fraction) -> None:
    if isinstance(mark, Fraction) and not (out_of and 0 <= mark <= out_of):
        raise Refused(f"The mark must be from 0 to {float(out_of):g}.")


def _check_nothing_since(
    session: Session, person_id: int, seen: int | None, which: sa.ColumnElement[bool]
) -> None:
    if seen is not None and (newer := log.changes(session, person_id, which, ScoreChange.id > seen)):
        raise ChangedMeanwhile(newer)


def _act(mark: Mark, reason: str, by: Membership, now: datetime) -> log.Act:
    cause = Cause.RESTORE if mark is None else Cause.EXCUSE if mark == "excused" else Cause.OVERRIDE
    return log.Act(cause, by.id, reason, now)
