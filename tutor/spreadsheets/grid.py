"""A file's cells as they stand, before anything is known of headers, and the limits on their number."""

from collections.abc import Iterable
from dataclasses import dataclass

MAX_BYTES = 50_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 2_000
MAX_CELLS = 5_000_000
# Titles, a header and notes do not count as rows.
_SPARE_ROWS = 100


class TableError(ValueError):
    """The file cannot be read. The message names the cause, in words for whoever uploaded it."""


class TooLarge(TableError):
    def __init__(self, advice: str = "Leave out the rows or columns that you do not need.") -> None:
        super().__init__(
            f"The table is too large: the limits are {MAX_BYTES // 1_000_000} MB, {MAX_ROWS:,} rows, "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. {advice}"
        )


class Stored(str):
    """A cell that its file holds as a number, so the point in 1.234 is surely a decimal point."""

    __slots__ = ()

    @classmethod
    def of(cls, number: float) -> Stored:
        # Fifteen digits are what a spreadsheet shows, and an id that was stored as a number gains no ".0".
        return cls(f"{number:.15g}")


@dataclass(frozen=True)
class Grid:
    rows: list[list[str]]  # none is empty, and they may differ in length
    lines: list[int]  # where each row starts in the file, from 1
    delimiter: str | None = None  # None unless the file was text
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str | None = None  # None unless the file was text, and came as bytes


def filled_rows(numbered: Iterable[tuple[int, list[str]]]) -> tuple[list[list[str]], list[int]]:
    """The rows that hold something, and their line numbers. Stops as soon as a limit is passed."""
    rows: list[list[str]] = []
    lines: list[int] = []
    width = 0
    for line, row in numbered:
        if not any(row):
            continue
        if len(row) > MAX_COLUMNS:
            if any(row[MAX_COLUMNS:]):
                raise TooLarge
            row = row[:MAX_COLUMNS]
        rows.append(row)
        lines.append(line)
        width = max(width, len(row))
        if len(rows) > MAX_ROWS + _SPARE_ROWS or (len(rows) - _SPARE_ROWS) * width > MAX_CELLS:
            raise TooLarge
    if not rows:
        raise TableError("There is nothing to read: the table is empty.")
    return rows, lines
