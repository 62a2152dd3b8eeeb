"""The students whom a report is about. Every report takes them from here, so a TA sees only their own."""

from dataclasses import dataclass
from functools import cached_property

import sqlalchemy as sa
from sqlalchemy.orm import Session, joinedload

from tutor.courses.access import visible_sections, visible_students
from tutor.courses.names import folded
from tutor.models import Course, Membership, Section


@dataclass(frozen=True)
class Cohort:
    session: Session
    staff: Membership
    section: Section | None = None  # none: all that `staff` may see

    @property
    def course(self) -> Course:
        return self.staff.course

    @property
    def section_id(self) -> int | None:
        return self.section.id if self.section else None

    @property
    def sections(self) -> list[Section]:
        """Those that the report could be narrowed to."""
        return visible_sections(self.staff)

    @property
    def label(self) -> str:
        return (
            self.section.name
            if self.section
            else "All sections"
            if self.staff.sees_everyone
            else "Your sections"
        )

    @cached_property
    def people(self) -> list[Membership]:
        """By name, with their sections."""
        return list(self.session.scalars(self._students.options(joinedload(Membership.sections))).unique())

    @cached_property
    def by_id(self) -> dict[int, Membership]:
        return {person.id: person for person in self.people}

    @property
    def condition(self) -> sa.ColumnElement[bool]:
        """For a query that has joined memberships."""
        assert self._students.whereclause is not None
        return self._students.whereclause

    def matching(self, search: str) -> list[Membership]:
        """Those with each word somewhere in their name, ID, username or email."""
        words = folded(search).replace(",", " ").split()

        def matches(person: Membership) -> bool:
            text = f"{person.sort_key} {person.student_id} {person.username} {person.email}".casefold()
            return all(word in text for word in words)

        return [person for person in self.people if matches(person)] if words else self.people

    @property
    def _students(self) -> sa.Select[Membership]:
        return visible_students(self.staff, self.section_id)
