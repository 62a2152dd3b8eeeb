"""Writes tables for a spreadsheet to open, a piece at a time. Nothing in a cell can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import islice
from tempfile import TemporaryFile

Cell = str | int | float | Decimal | None

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_HARMLESS = re.compile(r"-|[-+]([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?%?")
_ROWS_AT_ONCE, _BYTES_AT_ONCE = 1000, 1 << 16


def write_csv(rows: Iterable[Iterable[Cell]]) -> bytes:
    return b"".join(stream_csv(rows))


def stream_csv(rows: Iterable[Iterable[Cell]], *, for_excel: bool = True) -> Iterator[bytes]:
    """In UTF-8. Excel needs a byte-order mark to know that, and other readers are better without."""
    if for_excel:
        yield "\ufeff".encode()
    remaining = iter(rows)
    while batch := list(islice(remaining, _ROWS_AT_ONCE)):
        text, guarded = io.StringIO(), cache(_guarded)  # most of a column is the same few words
        csv.writer(text).writerows(
            [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in batch
        )
        yield text.getvalue().encode()


def stream_xlsx(rows: Iterable[Sequence[Cell]], title: str) -> Iterator[bytes]:
    """The first row is the header. Rows go to a temporary file, as a zip is not whole until its end."""
    from xlsxwriter import Workbook

    with TemporaryFile() as file:
        with Workbook(file, {"constant_memory": True}) as book:
            sheet, heading = book.add_worksheet(title), book.add_format({"bold": True, "text_wrap": True})
            sheet.freeze_panes(1, 1)
            for down, row in enumerate(rows):
                if not down:
                    sheet.set_column(0, 0, 30)
                    sheet.set_column(1, len(row), 14)
                for across, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(down, across, cell, None if down else heading)
                    elif cell is not None:
                        sheet.write_number(down, across, cell)
        file.seek(0)
        while piece := file.read(_BYTES_AT_ONCE):
            yield piece


def _guarded(cell: str) -> str:
    """A ' goes before what could be a formula, even if it has one already, so that it can be undone."""
    is_risky = _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell)
    return f"'{cell}" if is_risky else cell
