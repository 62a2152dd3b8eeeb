"""A table in HTML, which some student record systems save under the name .xls."""

import re
from html import unescape

from tutor.spreadsheets.grid import Grid, TableError, filled_rows

_ROW = re.compile(r"<tr\b[^<>]*>", re.IGNORECASE)
_CELL = re.compile(r"<t[dh]\b[^<>]*>", re.IGNORECASE)
_CELL_END = re.compile(r"</t(?:[dhr]|able)\s*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")


def read_web_page(text: str) -> Grid:
    rows = _ROW.split(text)[1:]
    if not rows:
        raise TableError("This is a web page with no table in it. Download the file again.")
    return Grid(*filled_rows(enumerate(([*map(_text, _CELL.split(row)[1:])] for row in rows), 1)))


def _text(cell: str) -> str:
    return " ".join(unescape(_TAG.sub(" ", _CELL_END.split(cell, 1)[0])).split())
