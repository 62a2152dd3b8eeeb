"""Excel and OpenDocument workbooks.

Calamine lays a sheet out as a full rectangle, and ends its process if that does not fit in memory: two cells
far apart can ask for gigabytes. So it runs in a process of its own, with limits on memory and time.
"""

import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from tutor.spreadsheets.grid import MAX_CELLS, Grid, Stored, TableError, TooLarge, filled_rows

_MAX_UNPACKED_BYTES = 400_000_000
_MAX_SECONDS = 60
_OUT_OF_ROOM = re.compile(rb"MemoryError|memory allocation|Cell limit exceeded")
_STRAY_CELLS = "Delete any stray cells far from the table, or save the sheet as CSV."
_UNREADABLE = "This file is damaged, or is not a spreadsheet. Save it again as Excel (.xlsx) or CSV."


def read_workbook(content: bytes, sheet: str | None) -> Grid:
    if content.startswith(b"PK") and _unpacked_size(content) > _MAX_UNPACKED_BYTES:
        raise TooLarge("This workbook unpacks to far more. Save the one sheet as CSV.")
    script = Path(__file__).with_name("workbook_process.py")
    request = json.dumps({"sheet": sheet, "max_cells": 2 * MAX_CELLS}).encode() + b"\n" + content
    try:
        process = subprocess.run(
            [sys.executable, "-P", script], input=request, capture_output=True, timeout=_MAX_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise TooLarge(_STRAY_CELLS) from None
    if process.returncode:
        raise TooLarge(_STRAY_CELLS) if _OUT_OF_ROOM.search(process.stderr) else TableError(_UNREADABLE)
    reply = json.loads(process.stdout)
    match reply.get("error"):
        case "password":
            raise TableError("This workbook has a password. Save a copy without one.")
        case "size":
            raise TooLarge(_STRAY_CELLS)
        case "sheet":
            raise TableError(
                f"There is no sheet called {sheet}. The sheets are {', '.join(reply['sheets'])}."
            )
    rows = ([cell if type(cell) is str else Stored.of(cell) for cell in row] for row in reply["rows"])
    numbered = enumerate(rows, reply["first_line"])
    return Grid(*filled_rows(numbered), sheet=reply["sheet"], sheets=tuple(reply["sheets"]))


def _unpacked_size(content: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        raise TableError(_UNREADABLE) from None
