"""Marks that a person gives: to written answers, and to any that the checker could not decide."""

from collections.abc import Collection
from datetime import datetime
from fractions import Fraction

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.markup import literal
from question_bank.parts.written import WrittenPart
from tutor.attempts import regrading
from tutor.corrections import log
from tutor.db import lock
from tutor.models import Attempt, Cause, HandMark, Membership, SavedComment, Sitting
from tutor.quizzes.paper import Sheet, load_paper
from tutor.quizzes.scoring import awaiting, counted_attempt

MOST_COMMENTS = 50  # on one question


class Overtaken(Exception):
    """The answer was marked by someone else, or reworded, after it was shown to this marker."""


def attempt_to_mark(sheet: Sheet, part: str) -> Attempt | None:
    """The one that waits or, failing that, the one that counts if a person may mark it."""
    if sheet.sitting.is_open and not sheet.sitting.checks:
        return None
    counted = counted_attempt(sheet, part)
    is_for_a_person = counted and any(grade.score is None for grade in counted.grades)
    return awaiting(sheet, part) or (counted if is_for_a_person else None)


def give_mark(
    session: Session,
    sitting: Sitting,
    position: int,
    part: str,
    mark: Fraction | Collection[str],
    comment: str,
    by: Membership,
    now: datetime,
    seen: int | None = None,
) -> None:
    """`mark` is a share, or the criteria that a written answer meets. `seen` is the grade that was shown."""
    lock(session, sitting)
    paper = load_paper(session, sitting)
    sheet = paper[position - 1]
    attempt, asked = attempt_to_mark(sheet, part), sheet.work.variant.parts[part]
    if attempt is None or seen not in (None, attempt.grade.id):
        raise Overtaken
    if isinstance(mark, Fraction):
        share, met, feedback = mark, [], "Marked by a member of staff."
    else:
        assert isinstance(asked, WrittenPart)
        met = [name for name in asked.rubric if name in mark]
        share, feedback = asked.share_for(met), asked.rubric_feedback(met)
    feedback = "\n\n".join(
        [feedback, *(literal(line.strip()) for line in comment.splitlines() if line.strip())]
    )
    grade = regrading.by_hand(sheet.work, share, feedback, by.user_id, now)
    regrading.record(sheet.work, {attempt: grade}, as_tries=sitting.checks)
    session.flush()
    session.add(HandMark(grade_id=grade.id, met=met, comment=comment))
    log.rescore_and_log(session, sitting, paper, log.Act(Cause.MARK, by.id, comment, now), about=sheet)


def saved_comments(session: Session, course_id: int, question: str) -> list[SavedComment]:
    query = sa.select(SavedComment).where(
        SavedComment.course_id == course_id, SavedComment.question == question
    )
    return list(session.scalars(query.order_by(SavedComment.id)))


def save_comment(session: Session, course_id: int, question: str, text: str) -> None:
    """Past the limit, the oldest makes way."""
    saved = saved_comments(session, course_id, question)
    if text and all(each.text != text for each in saved):
        session.add(SavedComment(course_id=course_id, question=question, text=text))
        if len(saved) >= MOST_COMMENTS:
            session.delete(saved[0])
