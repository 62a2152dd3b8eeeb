"""Finds the table among a file's cells: its header, its rows, and what stands above and below them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tutor.spreadsheets.formats import read_grid
from tutor.spreadsheets.grid import Grid, Stored, TableError
from tutor.spreadsheets.numbers import Numbers, decimal_mark_of, is_gap, is_number, read_numbers

_SAMPLE_ROWS = 200
_MOST_NOTES = 30
_REMARK = re.compile(r"[#*†] |(sources?|notes?|quelle|exported|generated|printed)( on| by)?:", re.IGNORECASE)
# "Maria de la Cruz" is a row with gaps, and "Figures are provisional" a note.
_SENTENCE = re.compile(r"\S+ \S+ .*(?<!\S)[a-z]\w*\W?|(?:\S+ ){3,}\S+\.|\w+ed (?:by|on|at|from) .*")
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|median|count|sd|summe|gesamt)\b:?", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]  # each name is distinct, and none is empty
    rows: list[list[str]]  # each as long as the header
    lines: list[int]  # each row's line in the file
    notes: tuple[str, ...]  # what was left out or assumed, to show to the user
    delimiter: str | None
    sheets: tuple[str, ...]

    def column(self, name: str) -> list[str]:
        if name not in self.header:
            raise TableError(f"There is no column called {name}. The columns are {', '.join(self.header)}.")
        index = self.header.index(name)
        return [row[index] for row in self.rows]

    def numbers(self, name: str, decimal_mark: str | None = None) -> Numbers:
        """The column as numbers. `decimal_mark` settles cells such as 1,234 where the column does not."""
        return read_numbers(self.column(name), self.lines, decimal_mark, self._likely_mark)

    @cached_property
    def _likely_mark(self) -> str | None:
        sample = (cell for row in self.rows[:_SAMPLE_ROWS] for cell in row[:50] if type(cell) is not Stored)
        # Wherever the comma is the decimal mark, programs put something else between cells.
        return decimal_mark_of(sample) or ("." if self.delimiter in (",", " ") else None)


def read_table(source: bytes | str, sheet: str | None = None) -> Table:
    """The table in an uploaded file or in pasted text."""
    return find_table(read_grid(source, sheet))


def find_table(grid: Grid, header_at: int | None = None) -> Table:
    """`header_at` is the header's index among the grid's rows, for a caller who knows what it looks like."""
    at = _header_index(grid) if header_at is None else header_at
    names = grid.rows[at]
    named = not all(is_number(cell) or is_gap(cell) for cell in names)
    units = named and header_at is None and _opens_with_units(grid.rows[at + 1 : at + 6])
    start = at + named + units
    end = _end_of_rows(grid, start, width=sum(map(bool, names)))
    kept = [index for index in range(start, end) if not named or grid.rows[index] != names]
    rows, lines = [grid.rows[index] for index in kept], [grid.lines[index] for index in kept]
    if not rows:
        raise TableError(f"There are no rows under the header on line {grid.lines[at]}.")

    notes = []
    if len(grid.sheets) > 1:
        notes.append(f"Read the sheet “{grid.sheet}”, of {', '.join(grid.sheets)}.")
    if at:
        notes.append(f"Skipped {_span(grid.lines[:at])}, above the header.")
    if units:
        notes.append(f"Skipped line {grid.lines[at + 1]}, under the header: “{_opening(grid.rows[at + 1])}”.")
    if not named:
        notes.append("There is no header, so the columns are numbered.")
    if repeats := end - start - len(kept):
        notes.append(
            f"Skipped {repeats} {'line that repeats' if repeats == 1 else 'lines that repeat'} the header."
        )
    if end < len(grid.rows):
        notes.append(f"Skipped {_span(grid.lines[end:])}, below the table: “{_opening(grid.rows[end])}”.")

    if grid.delimiter in (" ", "\t") and all(len(row) == len(names) + 1 and row[-1] for row in rows):
        names = ["", *names]  # R's write.table gives its row names no heading
    elif grid.delimiter is not None:
        _refuse_overflow(rows, lines, len(names), grid.delimiter)
    width = max(len(names), *map(len, rows))
    names = (names if named else []) + [""] * width
    rows = [row if len(row) == width else row + [""] * (width - len(row)) for row in rows]
    used = [index for index in range(width) if names[index] or any(row[index] for row in rows)]
    if len(used) < width:
        rows = [[row[index] for index in used] for row in rows]
    header = _distinct([names[index] for index in used])
    return Table(header, rows, lines, tuple(notes), grid.delimiter, grid.sheets)


def _header_index(grid: Grid) -> int:
    """The row that puts words over most of the table's columns, at or above the first full row of figures."""
    sample = grid.rows[:_SAMPLE_ROWS]
    counts = Counter(index for row in sample[len(sample) // 3 :] for index, cell in enumerate(row) if cell)
    columns = [index for index, count in counts.items() if 3 * count >= max(counts.values())]
    best, best_score = 0, (-1, -1)
    for index, row in enumerate(sample):
        cells = [row[column] for column in columns if column < len(row) and row[column]]
        figures = sum(map(is_number, cells))
        if len(sample) > index + 1 and _is_remark(row):
            continue
        score = (len(cells) - figures - sum(map(is_gap, cells)), len(cells))
        # A title as wide as the table is told from the header by the empty line under it.
        follows_gap = index > 0 and grid.lines[index] > grid.lines[index - 1] + 1
        heads_figures = index + 1 < len(sample) and sum(map(is_number, sample[index + 1])) > figures
        if score > best_score or (score == best_score and follows_gap and heads_figures):
            best, best_score = index, score
        if figures and len(cells) > max(len(columns) / 2, min(len(columns) - 1, 2)):
            # Without any words in the row of figures, a lone title above it is no header.
            return best if 2 * best_score[1] > len(cells) or len(cells) <= 2 else index
    return best


def _opens_with_units(rows: list[list[str]]) -> bool:
    """Whether the first row has words, such as kg or (years), over every column of figures."""
    if len(rows) < 3 or any(map(is_number, rows[0])):
        return False
    over_figures = [top for top, *below in zip(*rows, strict=False) if all(map(is_number, below))]
    return len(over_figures) > 1 and not any(map(is_gap, over_figures))


def _is_remark(row: list[str]) -> bool:
    """A comment, a note, or a labelled fact such as "Course:, STAT 301"."""
    first, *others = filter(None, row)
    labelled = first.endswith(":") and not any(cell.endswith(":") for cell in others)
    return labelled or bool(_REMARK.match(first))


def _end_of_rows(grid: Grid, start: int, width: int) -> int:
    """Where the notes and totals under the table begin. A last row with gaps in it is still a row."""
    end = len(grid.rows)
    if width < 2:
        return end
    for index in range(end - 1, max(start, end - _MOST_NOTES - 1), -1):
        first, *others = cells = list(filter(None, grid.rows[index]))
        words = not any(is_number(cell) or is_gap(cell) or "@" in cell for cell in cells)
        sparse = len(cells) < width and (words or 2 * len(cells) <= width) and not is_number(first)
        after_gap = grid.lines[index] > grid.lines[index - 1] + 1
        sentence = not others and bool(_SENTENCE.fullmatch(first[:500]))
        total = _SUMMARY.fullmatch(first) and not any(first in row for row in grid.rows[start:index])
        if total or sentence or _is_remark(cells) or (sparse and after_gap):
            end = index
        elif not sparse:
            break
    return end


def _refuse_overflow(rows: list[list[str]], lines: list[int], width: int, delimiter: str) -> None:
    for row, line in zip(rows, lines, strict=True):
        if len(row) > width and any(row[width:]):
            mark = {"\t": "a tab", " ": "a space"}.get(delimiter, f"“{delimiter}”")
            raise TableError(
                f"Line {line} has {len(row)} cells, but the header has {width}: “{_opening(row)}”. "
                f"Put quotation marks round any value that holds {mark}."
            )


def _distinct(names: list[str]) -> tuple[str, ...]:
    header: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        name = " ".join(name.split()) or f"column{position}"
        while name in header:
            name = f"{name}_{position}"
        header[name] = None
    return tuple(header)


def _span(lines: Sequence[int]) -> str:
    return f"line {lines[0]}" if len(lines) == 1 else f"lines {lines[0]} to {lines[-1]}"


def _opening(row: list[str]) -> str:
    text = ", ".join(filter(None, row))
    return text if len(text) <= 60 else f"{text[:60]}…"
