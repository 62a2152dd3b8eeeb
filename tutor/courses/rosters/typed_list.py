"""Lists that are not in columns: names and addresses as people type them or copy them from an email."""

import re
from collections.abc import Iterator

from tutor.courses.rosters.columns import EMAIL, LABELS, Columns
from tutor.spreadsheets import Grid

COLUMNS: Columns = {"name": 0, "email": 1, "student_id": 2}
HEADINGS = tuple(LABELS[field] for field in COLUMNS)

_BULLET = re.compile(r"^(?:[-*•]|\d{1,4}[.)])\s+")
_WORD = r"""[^\s<>()\[\],;:"@]"""
_ADDRESS = re.compile(rf"(?:mailto:)?(?<!{_WORD})({_WORD}*@{_WORD}*)")
_NUMBER = re.compile(r"\b[A-Za-z]{0,3}\d{5,}\b")
_TITLE = re.compile(r"\b(roster|list|class|course|students|section|\d{3,4})\b|:$", re.IGNORECASE)
_AROUND_NAMES = ' ,;:<>()[]"-–—'


def title_count(grid: Grid) -> int:
    """How many lines above a list of addresses are a title, rather than students with no address."""
    addressed = ["@" in "".join(row) for row in grid.rows]
    first = addressed.index(True) if any(addressed) else 0
    if not 0 < first <= 5 or any(sum(map(bool, row)) > 2 for row in grid.rows[:first]):
        return 0
    spaced = grid.lines[first] > grid.lines[first - 1] + 1
    return first if spaced or all(_TITLE.search(" ".join(row)) for row in grid.rows[:first]) else 0


def is_typed(grid: Grid) -> bool:
    rows = [[_BULLET.sub("", cell) for cell in row if cell] for row in grid.rows]
    if any("@" in cell and re.search(r"[\s<:;,]", cell) for row in rows for cell in row):
        return True
    if any(sum(bool(EMAIL.fullmatch(cell)) for cell in row) > max(1, len(row) / 2) for row in rows):
        return True
    if _is_line_of_names(grid):
        return True
    shapes = {tuple("@" in cell for cell in row) for row in rows}
    if shapes == {(False,)}:
        return any(" " in cell for row in grid.rows for cell in row)
    figures = any("@" not in cell and re.search(r"\d", cell) for row in rows for cell in row)
    return grid.delimiter == "," and len(shapes) > 1 and max(map(len, shapes)) <= 4 and not figures


def people_in(grid: Grid) -> tuple[list[list[str]], list[int]]:
    """Rows in the order of COLUMNS, and their line numbers."""
    if _is_line_of_names(grid):
        return [[name] for name in grid.rows[0]], grid.lines * len(grid.rows[0])
    separator = ", " if grid.delimiter == "," else " "
    people = [
        (person, line)
        for row, line in zip(grid.rows, grid.lines, strict=True)
        for person in _people(_BULLET.sub("", separator.join(filter(None, row))))
    ]
    return [person for person, _ in people], [line for _, line in people]


def _is_line_of_names(grid: Grid) -> bool:
    first, *others = grid.rows
    return (
        not others and len(first) > 2 and all(" " in cell and not re.search(r"[\d@]", cell) for cell in first)
    )


def _people(text: str) -> Iterator[list[str]]:
    """From a line such as `Jo Smith <jo@example.edu>; al@example.edu`. A lone address may come first."""
    pieces = _ADDRESS.split(text)
    names = [piece.strip(_AROUND_NAMES).replace('"', "") for piece in pieces[::2]]
    emails = [email.rstrip(".") for email in pieces[1::2]]
    if len(emails) == 1:
        names = [names[0] or names[1]]
    for name, email in zip(names, emails or [""], strict=False):
        number = _NUMBER.search(name)
        yield [_NUMBER.sub("", name, 1).strip(_AROUND_NAMES), email, number[0] if number else ""]
