"""Making courses and their sections, and copying a course to a new term."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from tutor.courses import local_time
from tutor.courses.people import add_member
from tutor.models import Course, Membership, Role, Section, User

MAX_SECTIONS = 500
# No I, L, O, 0 or 1, which are misread from a slide. Nine of these are too many to guess.
_CODE_CHARACTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_CODE_LENGTH = 9


@dataclass(frozen=True)
class Copy:
    source: Course
    target: Course
    days: int
    sections: Mapping[int, Section]  # the id of each old section -> its copy

    def shift(self, time: datetime) -> datetime:
        return local_time.shift(time, self.source.zone, self.days, self.target.zone)


Copier = Callable[[Session, Copy], None]
_COPIERS: list[Copier] = []


def on_copy(copier: Copier) -> Copier:
    """Registers a feature's share of copying a course, so that this package need not import the feature."""
    _COPIERS.append(copier)
    return copier


def create_course(session: Session, course: Course, instructor: User, name: str) -> Membership:
    course.join_code = new_join_code()
    session.add(course)
    session.flush()
    return add_member(session, course, instructor, name, Role.INSTRUCTOR)


def copy_course(session: Session, copier: Membership, target: Course, days: int) -> None:
    """Gives `target` the sections, marking and content of the copier's course, and none of its people."""
    source = copier.course
    assert copier.user is not None
    target.decimal_mark, target.closeness = source.decimal_mark, source.closeness
    target.credit = dict(source.credit)
    sections = {section.id: Section(name=section.name) for section in source.sections}
    target.sections = list(sections.values())
    create_course(session, target, copier.user, copier.sort_name)
    for copy in _COPIERS:
        copy(session, Copy(source, target, days, sections))


def section_named(course: Course, name: str) -> Section | None:
    return next((section for section in course.sections if section.name.casefold() == name.casefold()), None)


def new_join_code() -> str:
    return typed_join_code("".join(secrets.choice(_CODE_CHARACTERS) for _ in range(_CODE_LENGTH)))


def typed_join_code(text: str) -> str:
    """As it is stored, from a code in any case and spacing, or from the whole link."""
    characters = "".join(filter(str.isalnum, text.strip().rstrip("/").rpartition("/")[2])).upper()
    return "-".join(characters[start : start + 3] for start in range(0, len(characters), 3))
