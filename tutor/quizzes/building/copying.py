"""Copying a quiz, as a draft with none of its students' work, extensions or variants."""

from collections.abc import Callable, Mapping
from datetime import datetime

from sqlalchemy.orm import Session

from tutor.courses.catalogue import Copy, on_copy
from tutor.models import Course, Quiz, QuizItem, SectionDates
from tutor.quizzes.dates import Times
from tutor.quizzes.timetable import quizzes_of

_NOT_COPIED = {"id", "course_id", "created_at", "published_at", "marks_released_at", "solutions_released_at"}
_OF_AN_ITEM = ("position", "question", "scenario", "skills", "count", "points")


@on_copy
def copy_quizzes(session: Session, copy: Copy) -> None:
    sections = {old: new.id for old, new in copy.sections.items()}
    for quiz in quizzes_of(session, copy.source, drafts=True):
        _copy(session, quiz, copy.target, sections, copy.shift)


def duplicate(session: Session, quiz: Quiz) -> Quiz:
    sections = {section.id: section.id for section in quiz.course.sections}
    twin = _copy(session, quiz, quiz.course, sections, lambda time: time)
    twin.title = f"{quiz.title} (copy)"
    return twin


def _copy(
    session: Session,
    quiz: Quiz,
    course: Course,
    sections: Mapping[int, int],
    shift: Callable[[datetime], datetime],
) -> Quiz:
    def shifted(times: Times) -> dict[str, datetime | None]:
        named = {"opens_at": times.opens_at, "due_at": times.due_at, "closes_at": times.closes_at}
        return {name: time and shift(time) for name, time in named.items()}

    settings = {name: getattr(quiz, name) for name in set(Quiz.__table__.columns.keys()) - _NOT_COPIED}
    twin = Quiz(course=course, **settings | shifted(quiz))
    twin.section_dates = [
        SectionDates(section_id=sections[own.section_id], **shifted(own)) for own in quiz.section_dates
    ]
    session.add(twin)
    session.flush()
    for item in quiz.items:
        session.add(QuizItem(quiz_id=twin.id, **{name: getattr(item, name) for name in _OF_AN_ITEM}))
    return twin
