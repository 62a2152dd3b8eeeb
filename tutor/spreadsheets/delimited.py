"""Text with commas, semicolons, tabs, bars or spaces between its cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from clevercsv.detect_pattern import pattern_score
from clevercsv.dialect import SimpleDialect

from tutor.spreadsheets.grid import MAX_CELLS, Grid, TableError, TooLarge, filled_rows
from tutor.spreadsheets.numbers import is_number

# Only these, or a list of emails splits at "@". Commas come last, as names and numbers hold them too.
_DELIMITERS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=([\t;|,])"?[\t;|,]*(?=[\r\n])', re.IGNORECASE)
_RULE = re.compile(r"^(?:```\w*|[|+:]? ?[-=]{3}[-=|+: ]*)(?=[\r\n]|$)", re.MULTILINE)  # as in Markdown
_SHEET_ROWS = 1_048_576  # a spreadsheet may export every empty row that it has
_END = "\0"


def read_delimited(text: str) -> Grid:
    text = _RULE.sub("", text)
    if hint := _EXCEL_HINT.match(text):
        text, delimiter = text[hint.end() :], hint[1]
    else:
        delimiter = _delimiter(text)
    if max(text.count("\n"), text.count("\r")) > _SHEET_ROWS + 1 or text.count(delimiter) > 4 * MAX_CELLS:
        raise TooLarge
    return Grid(*filled_rows(_records(text, delimiter)), delimiter=delimiter)


def _delimiter(text: str) -> str:
    lines = list(islice(filter(str.strip, text.lstrip()[:100_000].splitlines()), 100))
    sample = "\n".join(lines)
    # A title or a note may hold any mark, but the delimiter is on most lines.
    likely = [mark for mark in _DELIMITERS if 2 * sum(mark in line for line in lines) > len(lines)]
    if not likely and _spaced_numbers(lines):
        return " "
    marks = likely or [mark for mark in _DELIMITERS if mark in sample] or [","]
    scores = {mark: pattern_score(sample, SimpleDialect(mark, '"', "")) for mark in marks}
    # "1,5;2,5" has more commas than semicolons, so a comma has to win clearly.
    return max(marks, key=lambda mark: scores[mark] * (0.6 if mark == "," else 1))


def _spaced_numbers(lines: list[str]) -> bool:
    """Whether this is data in columns of spaces, as R's write.table makes, and not a list of names."""
    return 2 * sum(sum(map(is_number, line.split())) >= 2 for line in lines) > len(lines)


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    # A quotation mark that is never closed swallows the rest of the file, and with it the end mark.
    lines = chain(io.StringIO(text, newline=""), [_END])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            if record == [_END]:
                return
            if record and record[-1].endswith(_END):
                break
            yield line, list(map(str.strip, record))
            line = reader.line_num + 1
    except csv.Error:
        raise TableError(
            f"Line {line} has a cell of over {csv.field_size_limit():,} characters. "
            'Look for a quotation mark (") that is never closed.'
        ) from None
    raise TableError(f'Line {line} has a quotation mark (") that is never closed.')
