"""Reads a class list: a download from an LMS, an ordinary spreadsheet, or a pasted list."""

import re
from dataclasses import dataclass, replace

from tutor.courses.names import joined, names_of, one_line
from tutor.courses.rosters.columns import (
    EMAIL,
    IDENTIFIERS,
    LABELS,
    MAX_LENGTH,
    TOP_ROWS,
    Columns,
    by_content,
    by_heading,
    comparable,
    header_index,
    identifiers_of,
    plain,
)
from tutor.courses.rosters.typed_list import COLUMNS, HEADINGS, is_typed, people_in, title_count
from tutor.spreadsheets import Grid, TableError, find_table, read_grid

MAX_STUDENTS = 10_000

_ADDRESS = re.compile(rf"(?:^|<|mailto:)({EMAIL.pattern})(?:$|[>;, ])")
_NOTHING = {"-", "n/a", "#n/a", "no groups", "none"}
_STAFF = re.compile(r"teach|instructor|\bta\b|assistant|observer|designer|manager|grader|lecturer|professor")
_GONE = re.compile(r"drop|withdr|inactive|suspended|cancel|deleted|unenrol|not enrol|wait|^no$|^unavailable")


@dataclass(frozen=True)
class Entry:
    line: int
    name: str = ""
    sort_name: str = ""  # "Last, First"
    student_id: str = ""
    username: str = ""
    email: str = ""
    canvas_id: str = ""
    sections: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.name or self.email or self.username or self.student_id or self.canvas_id


@dataclass(frozen=True)
class Roster:
    entries: tuple[Entry, ...]
    notes: tuple[str, ...]  # every line that was left out, and every guess
    headings: tuple[str, ...]  # or each column's first cell, where the list has no header
    columns: Columns


def read_roster(source: bytes | str, chosen: Columns | None = None) -> Roster:
    """`chosen` overrules what the columns seem to hold. Raises TableError."""
    grid = read_grid(source)
    # Room for staff, repeats and second addresses, while what is far too long is refused unread.
    if (
        len(grid.rows) > 2 * MAX_STUDENTS
        or sum("".join(row).count("@") for row in grid.rows) > 5 * MAX_STUDENTS
    ):
        raise TableError(f"The list is too long: the limit is {MAX_STUDENTS:,} students.")
    header_at, notes = _find_header(grid), []
    if header_at is None and (titles := title_count(grid)):
        notes += [f"Skipped line {line}, above the list." for line in grid.lines[:titles]]
        grid = replace(grid, rows=grid.rows[titles:], lines=grid.lines[titles:])
    rows, lines = grid.rows, grid.lines
    lone_heading = header_at is not None and len(rows[header_at]) == 1 and grid.delimiter == ","
    if header_at is not None and lone_heading and by_heading(rows[header_at]).keys() <= {"name", "email"}:
        # One pasted column, in which the comma of "Smith, Jo" is no delimiter.
        rows, lines = people_in(replace(grid, rows=rows[header_at + 1 :], lines=lines[header_at + 1 :]))
        headings, columns = HEADINGS, chosen or COLUMNS
    elif header_at is not None:
        table = find_table(grid, header_at)
        headings, rows, lines, notes = table.header, table.rows, table.lines, list(table.notes)
        columns = chosen or by_content(rows, by_heading(headings), headed=True, surname_first=False)
    elif is_typed(grid):
        rows, lines = people_in(grid)
        headings, columns = HEADINGS, chosen or COLUMNS
    else:
        widest = max(rows, key=len)
        headings = tuple(widest)
        # A typed "Smith, Jo" is last name first. Two cells of a spreadsheet more often are not.
        columns = chosen or by_content(rows, {}, headed=False, surname_first=grid.delimiter == ",")
        if not chosen and len(columns) > 1:
            guesses = ", ".join(f"“{headings[at]}” as {LABELS[field]}" for field, at in columns.items())
            notes.append(f"There is no header, so the columns were told by their cells: {guesses}.")

    records = [
        {field: _cleaned(row[index]) for field, index in columns.items() if index < len(row)} for row in rows
    ]
    sections = {record.get("section", "") for record in records}
    entries = []
    for record, line in zip(records, lines, strict=True):
        if reason := _not_a_student(record):
            notes.append(f"Skipped line {line}: {reason}.")
        elif (entry := _entry(record, line, sections, notes)).label:
            entries.append(entry)
    if not entries:
        raise TableError(
            "No students were found. Give the columns headings such as Name, Email, Student ID and Section, "
            "or list one student on each line."
        )
    if len(entries) > MAX_STUDENTS:
        raise TableError(f"The list has {len(entries):,} students, and the limit is {MAX_STUDENTS:,}.")
    return Roster(tuple(_merged(entries, notes)), tuple(notes), headings, columns)


def _find_header(grid: Grid) -> int | None:
    if (known := header_index(grid.rows)) is not None:
        return known
    top = grid.rows[:TOP_ROWS]
    # In a language that we do not know, the header is the full row above the first address.
    addresses = [any(EMAIL.fullmatch(cell) for cell in row) for row in top]
    if any(addresses) and (first := addresses.index(True)):
        above, width = top[first - 1], sum(map(bool, top[first]))
        if sum(map(bool, above)) >= width > 1:
            return first - 1
    return None


def _cleaned(cell: str) -> str:
    text = one_line(cell)
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text


def _not_a_student(record: dict[str, str]) -> str | None:
    name = record.get("name") or " ".join(filter(None, [record.get("first_name"), record.get("last_name")]))
    identified = any(record.get(field) for field in IDENTIFIERS)
    role, status = record.get("role", "").casefold(), record.get("status", "").casefold()
    if not identified and (not name or "canvas_id" in record or plain(name) == "pointspossible"):
        return f"“{name}” is not a student" if name else "it names nobody"
    if not record.get("student_id") and (
        name in ("Student, Test", "Test Student") or re.fullmatch("[0-9a-f]{40}", record.get("username", ""))
    ):
        return "Canvas’s test student"
    if record.get("username", "").endswith("_previewuser"):
        return "Blackboard’s preview user"
    if _STAFF.search(role) and "student" not in role:
        return f"{name or 'this person'} has the role {record['role']}"
    if _GONE.search(status):
        return f"{name or 'this student'} is marked “{'unavailable' if status == 'no' else record['status']}”"
    return None


def _entry(record: dict[str, str], line: int, section_cells: set[str], notes: list[str]) -> Entry:
    first, last = record.get("first_name", ""), record.get("last_name", "")
    whole = record.get("name", "")
    name, sort_name = names_of(whole) if whole and not (first and last) else joined(first, last)
    # Brightspace puts # before an identifier, and people put ' there to keep its zeros.
    ids = {
        field: "" if (value := record.get(field, "").lstrip("#'")).lower() in _NOTHING else value
        for field in IDENTIFIERS
    }
    if re.fullmatch(r"\d(?:[.,]\d+)?[eE]\+\d+", ids["student_id"]):
        raise TableError(
            f"Line {line}: a spreadsheet has cut the student ID short, to {ids['student_id']}. "
            "Use the original download, or format that column as text."
        )
    ids["student_id"] = re.sub(r"^(\d+)[.,]0+$", r"\1", ids["student_id"])
    address = _ADDRESS.search(ids["email"] or ids["username"])
    if ids["email"] and not address:
        notes.append(f"Line {line}: “{ids['email'][:80]}” is not an email address, so it was left out.")
    ids["email"] = address[1].lower() if address else ""
    sections = _sections(record.get("section", ""), section_cells)
    for value in (sort_name, *ids.values(), *sections):
        if len(value) > MAX_LENGTH:
            raise TableError(f"Line {line}: “{value[:40]}…” is longer than {MAX_LENGTH} characters.")
    return Entry(line, name, sort_name, sections=sections, **ids)


def _sections(cell: str, others: set[str]) -> tuple[str, ...]:
    """Canvas writes two sections as "A1 and B2", and Moodle as "A1, B2". "Logs and Models" is one."""
    if not cell or cell.lower() in _NOTHING:
        return ()
    parts = re.split(r",? and |[,;] ?", cell)
    if all(part in others or re.search(r"\d|\b[A-Z]$", part) for part in parts) and all(parts):
        return tuple(dict.fromkeys(parts))
    return (cell,)


def _merged(entries: list[Entry], notes: list[str]) -> list[Entry]:
    """A student who is listed twice, as for two sections, becomes one entry."""
    merged: list[Entry] = []
    seen: dict[tuple[str, str], int] = {}
    for entry in entries:
        keys = identifiers_of(entry) or [("name", entry.name.casefold())]
        shared = [key for key in keys if key in seen]
        if not shared:
            merged.append(entry)
            seen |= dict.fromkeys(keys, len(merged) - 1)
            continue
        index = seen[shared[0]]
        earlier = merged[index]
        pairs = {field: (getattr(earlier, field), getattr(entry, field)) for field in ("name", *IDENTIFIERS)}
        if len({seen[key] for key in shared}) > 1 or any(
            old and new and comparable(field, old) != comparable(field, new)
            for field, (old, new) in pairs.items()
        ):
            field = shared[0][0]
            raise TableError(
                f"Lines {earlier.line} and {entry.line} give the same {LABELS[field]}, "
                f"{getattr(entry, field)}, but differ in who it is. Correct one of them."
            )
        merged[index] = replace(
            earlier,
            sort_name=earlier.sort_name or entry.sort_name,
            sections=tuple(dict.fromkeys(earlier.sections + entry.sections)),
            **{field: old or new for field, (old, new) in pairs.items()},
        )
        seen |= dict.fromkeys(keys, index)
        notes.append(f"Lines {earlier.line} and {entry.line} both list {entry.label}, who counts once.")
    return merged
