"""Writes a table for someone to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable


def write_csv(rows: Iterable[Iterable[str]]) -> bytes:
    """With the byte-order mark that Excel needs. A ' keeps a cell from running as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
