"""The log of what staff do to scores, and telling students of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

import sqlalchemy as sa
from sqlalchemy.orm import Session, joinedload

from tutor import mail
from tutor.accounts.links import site_url
from tutor.models import Cause, Membership, Quiz, ScoreChange, Sitting
from tutor.quizzes.paper import Sheet
from tutor.quizzes.release import Release
from tutor.quizzes.scoring import rescore

# It holds no mark, since nobody has checked that an account's address is its owner's.
_LETTER = """Hello {name},

{news} in {quiz}, in {course}.

To see it, sign in at:
{link}
"""


@dataclass(frozen=True)
class Act:
    """Who is changing a score, when and why."""

    cause: Cause
    by_id: int | None
    reason: str
    at: datetime
    regrade_id: int | None = None

    def entry(
        self, before: Fraction | None, after: Fraction | None, out_of: Fraction, **where: int
    ) -> ScoreChange:
        return ScoreChange(**vars(self), before=before, after=after, out_of=out_of, **where)


def rescore_and_log(
    session: Session, sitting: Sitting, paper: Sequence[Sheet], act: Act, about: Sheet | None = None
) -> None:
    """Logs each question whose score moves, and the one that the act is `about` in any case."""
    before = [(sheet.question.score, bool(sheet.question.waiting)) for sheet in paper]
    sitting.changes += 1  # whatever was marked before the lock was taken is now out of date
    rescore(sitting, paper)
    whose = {"quiz_id": sitting.quiz_id, "membership_id": sitting.membership_id, "sitting_id": sitting.id}
    entries = [
        act.entry(
            None if was_waiting and sheet is about else score,
            None if sheet.question.waiting and sheet is about else sheet.question.score,
            sheet.question.points,
            position=sheet.question.position,
            **whose,
        )
        for sheet, (score, was_waiting) in zip(paper, before, strict=True)
        if sheet is about or sheet.question.score != score
    ]
    add(session, sitting.quiz, sitting.membership, entries, sitting)


def add(
    session: Session,
    quiz: Quiz,
    person: Membership,
    entries: list[ScoreChange],
    sitting: Sitting | None = None,
) -> None:
    session.add_all(entries)
    if entries and mail.mail_is_on() and _is_released(Release(session, [quiz], entries[0].at), quiz, sitting):
        write_to(session, person, quiz, "Your mark has been updated")


def write_to(session: Session, person: Membership, quiz: Quiz, news: str) -> None:
    address = person.email or (person.user and person.user.email)
    if address and mail.mail_is_on() and not person.dropped:
        link = site_url(session, "corrections.mine", course_id=quiz.course_id, quiz_id=quiz.id)
        body = _LETTER.format(
            name=person.name, news=news, quiz=quiz.title, course=quiz.course.name, link=link
        )
        mail.post(session, address, f"{news} in {quiz.title}", body)


def changes(session: Session, person_id: int, *conditions: sa.ColumnElement[bool]) -> list[ScoreChange]:
    """Oldest first."""
    query = sa.select(ScoreChange).where(ScoreChange.membership_id == person_id, *conditions)
    return list(session.scalars(query.options(joinedload(ScoreChange.by)).order_by(ScoreChange.id)))


def released_only(session: Session, entries: Sequence[ScoreChange], now: datetime) -> list[ScoreChange]:
    """Those that their student may see."""
    release = Release(session, list({entry.quiz for entry in entries}), now)
    return [entry for entry in entries if _is_released(release, entry.quiz, entry.sitting)]


def _is_released(release: Release, quiz: Quiz, sitting: Sitting | None) -> bool:
    return release.of(sitting).marks if sitting else release.marks_of(quiz)
