"""Grades in the form that each learning management system imports."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from tutor.models import Membership
from tutor.quizzes.results import State
from tutor.reports.figures import points
from tutor.reports.grades.gradebook import Gradebook, Row
from tutor.spreadsheets import Cell

TOTAL = "total"
# Canvas takes a column with one of these in its title for its own, and drops it without a word.
_CANVAS_OWN = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")


@dataclass(frozen=True)
class Column:
    """Something that can be sent: a quiz, or the course total."""

    id: str
    title: str
    out_of: Fraction

    def cell(self, row: Row, excused: str, out_of: Fraction | None = None) -> Cell:
        """None where there is no mark to send. Missed work is 0."""
        if self.id == TOTAL:
            share = row.total
        elif (mark := row.marks[int(self.id)]).state is State.EXCUSED:
            return excused or None
        else:
            share = mark.counts
        return None if share is None else points(share * (out_of or self.out_of))


def columns_of(book: Gradebook) -> list[Column]:
    quizzes = [Column(str(quiz.id), quiz.title, book.points[quiz.id]) for quiz in book.quizzes]
    return [*quizzes, Column(TOTAL, "Logtutor total", Fraction(100))]


Writer = Callable[[Sequence[Column], Iterable[Row]], Iterator[list[Cell]]]


@dataclass(frozen=True)
class System:
    name: str
    write: Writer
    knows: Callable[[Membership], str]  # an identifier by which it can find the student, or ""


def _canvas(columns: Sequence[Column], rows: Iterable[Row]) -> Iterator[list[Cell]]:
    # It also reads a number in brackets at the end of a title as the id of one of its assignments.
    titles = [re.sub(r"\((\d+)\)$", r"[\1]", _CANVAS_OWN.sub(r"\1-\2", title)) for title in _titles(columns)]
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles]
    yield ["    Points Possible", None, None, None, None, *(points(column.out_of) for column in columns)]
    for row in rows:
        person, sections = row.person, " and ".join(section.name for section in row.person.sections)
        who = [
            person.sort_name,
            person.canvas_id,
            person.student_id,
            person.username or person.email,
            sections,
        ]
        yield [*who, *(column.cell(row, "EX") for column in columns)]


def _moodle(columns: Sequence[Column], rows: Iterable[Row]) -> Iterator[list[Cell]]:
    yield ["Name", "ID number", "Username", "Email address", *_titles(columns)]
    for row in rows:
        who = [row.person.name, row.person.student_id, row.person.username, row.person.email]
        yield [*who, *(column.cell(row, "") for column in columns)]


def _blackboard(columns: Sequence[Column], rows: Iterable[Row]) -> Iterator[list[Cell]]:
    titles = [
        f"{t} [Total Pts: {points(c.out_of)} Score]" for t, c in zip(_titles(columns), columns, strict=True)
    ]
    yield ["Last Name", "First Name", "Username", "Student ID", *titles]
    for row in rows:
        last, comma, first = row.person.sort_name.rpartition(", ")
        who = [*((last, first) if comma else (first, "")), row.person.username, row.person.student_id]
        yield [*who, *(column.cell(row, "") for column in columns)]


def _brightspace(columns: Sequence[Column], rows: Iterable[Row]) -> Iterator[list[Cell]]:
    yield [
        "OrgDefinedId",
        "Username",
        *(f"{t} Points Grade" for t in _titles(columns)),
        "End-of-Line Indicator",
    ]
    for row in rows:
        who = [f"#{id}" if id else None for id in (row.person.student_id, row.person.username)]
        yield [*who, *(column.cell(row, "") for column in columns), "#"]


def _titles(columns: Sequence[Column]) -> list[str]:
    """Distinct, since an LMS finds a column by its title."""
    titles: list[str] = []
    for column in columns:
        title, copy = column.title, 1
        while title in titles:
            title = f"{column.title} no. {(copy := copy + 1)}"
        titles.append(title)
    return titles


SYSTEMS = {
    "canvas": System("Canvas", _canvas, lambda p: p.canvas_id or p.student_id or p.username or p.sort_name),
    "moodle": System("Moodle", _moodle, lambda p: p.student_id or p.username or p.email),
    "blackboard": System("Blackboard", _blackboard, lambda p: p.username),
    "brightspace": System("Brightspace", _brightspace, lambda p: p.student_id or p.username),
}
