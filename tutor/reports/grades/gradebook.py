"""Rows of marks with their totals. The staff's page, a student's own and every export read these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from sqlalchemy.orm import Session

from tutor.models import Course, Membership, Quiz
from tutor.quizzes.results import results
from tutor.quizzes.timetable import quizzes_of
from tutor.reports.grades.marks import Mark, mark_of
from tutor.reports.grades.scheme import scheme_of
from tutor.reports.grades.totals import Entry, Subtotal, subtotal, weighted

_AT_ONCE = 200


@dataclass(frozen=True)
class Row:
    person: Membership
    marks: dict[int, Mark]  # by quiz id
    subtotals: list[Subtotal]  # one for each group
    total: Fraction | None

    def is_dropped(self, quiz: Quiz) -> bool:
        return any(quiz.id in each.dropped for each in self.subtotals)


class Gradebook:
    def __init__(self, session: Session, course: Course, now: datetime) -> None:
        self._session, self._now = session, now
        self.quizzes = quizzes_of(session, course)
        self.points = {quiz.id: quiz.points for quiz in self.quizzes}
        scheme = scheme_of(session, course)
        self.has_categories = bool(scheme.categories)
        self.groups = scheme.groups(self.quizzes)
        counted = {quiz.id for group in self.groups for quiz in group.quizzes}
        self.uncounted = [quiz for quiz in self.quizzes if quiz.id not in counted]

    def rows(
        self, people: Sequence[Membership], *, for_student: bool = False, only: Sequence[Quiz] | None = None
    ) -> list[Row]:
        """With `only`, marks and totals cover just those quizzes."""
        quizzes = self.quizzes if only is None else only
        found = results(self._session, quizzes, people, self._now, brief=True)
        wanted = [(quiz.id, self.points[quiz.id]) for quiz in quizzes]
        groups = [(group, [quiz.id for quiz in group.quizzes if quiz in quizzes]) for group in self.groups]
        rows = []
        for person in people:
            whose = person.id
            marks = {id: mark_of(found[id, whose], out_of, for_student=for_student) for id, out_of in wanted}
            subtotals = [subtotal(_entries(marks, ids), group.drop_lowest) for group, ids in groups]
            total = weighted((each.share, g.weight) for each, g in zip(subtotals, self.groups, strict=True))
            rows.append(Row(person, marks, subtotals, total))
        return rows

    def each_row(self, people: Sequence[Membership], *, for_student: bool = False) -> Iterator[Row]:
        """For a download, which starts at once and never holds the whole class's sittings."""
        for start in range(0, len(people), _AT_ONCE):
            yield from self.rows(people[start : start + _AT_ONCE], for_student=for_student)

    def in_order(self, people: Sequence[Membership], sort: str) -> list[Membership]:
        """`sort` is "name", "total", "q" and a quiz's id, or "g" and a group's place; "-" in front reverses.

        Those without a mark come last either way. Only the marks that the order needs are worked out.
        """
        column, sign = sort.removeprefix("-"), -1 if sort.startswith("-") else 1
        quizzes = {f"q{quiz.id}": quiz for quiz in self.quizzes}
        groups = {f"g{place}": place for place in range(len(self.groups))}
        if column == "total":
            shares = [row.total for row in self.rows(people)]
        elif quiz := quizzes.get(column):
            shares = [row.marks[quiz.id].counts for row in self.rows(people, only=[quiz])]
        elif (place := groups.get(column)) is not None:
            shares = [
                row.subtotals[place].share for row in self.rows(people, only=self.groups[place].quizzes)
            ]
        else:
            return list(people)[::sign]
        keys = [(share is None, sign * float(share or 0)) for share in shares]
        return [people[at] for at in sorted(range(len(people)), key=keys.__getitem__)]


def _entries(marks: dict[int, Mark], quiz_ids: list[int]) -> list[Entry]:
    return [Entry(id, share, marks[id].out_of) for id in quiz_ids if (share := marks[id].counts) is not None]
