"""Chooses a reader by what a file holds, since names mislead: Blackboard's .xls is text."""

import re
from dataclasses import replace

import chardet

from tutor.spreadsheets.delimited import read_delimited
from tutor.spreadsheets.grid import MAX_BYTES, Grid, TableError, TooLarge
from tutor.spreadsheets.stata import read_stata
from tutor.spreadsheets.web_page import read_web_page
from tutor.spreadsheets.workbook import read_workbook

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Stata 13 and later name themselves; earlier files open with a version, a byte order and a file type.
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_WEB_PAGE = re.compile(r"\s*<(!doctype html|html|head|meta|table|style)\b", re.IGNORECASE)
# Given a free choice, the detector takes one "Peña" in a Windows file for Baltic.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_grid(source: bytes | str, sheet: str | None = None) -> Grid:
    """The cells of an uploaded file or of pasted text."""
    if len(source) > MAX_BYTES:
        raise TooLarge
    encoding = None
    if isinstance(source, bytes):
        if source.startswith(_WORKBOOK):
            return read_workbook(source, sheet)
        if _STATA.match(source):
            return read_stata(source)
        found = chardet.detect(source, include_encodings=_ENCODINGS, max_bytes=len(source) + 1)
        if found["encoding"] is None or source.startswith(b"%PDF"):
            raise TableError("This file is not a table. Save it as CSV, Excel (.xlsx) or Stata (.dta).")
        encoding = found["encoding"]
        source = source.decode(encoding, errors="replace")
    text = source.replace("\ufeff", "").replace("\0", "").removesuffix("\x1a")
    return read_web_page(text) if _WEB_PAGE.match(text) else replace(read_delimited(text), encoding=encoding)
