"""Reads cells as numbers, however they are written, and reports each one that cannot be read."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tutor.spreadsheets.grid import Stored

_GAPS = frozenset(
    [
        "",
        ".",
        "..",
        "...",
        "-",
        "--",
        "–",
        "—",
        "?",
        "na",
        "n/a",
        "n.a.",
        "#n/a",
        "<na>",
        "nan",
        "null",
        "missing",
    ]
    + [f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]  # Stata's kinds of missing value
)
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪₫₦฿¢]|USD|EUR|GBP|CHF|CAD|AUD|JPY|CNY|INR|SEK|NOK|DKK|kr\.?|zł|Kč)"
_DRESSED = re.compile(
    rf"(?P<sign>[-+]?) ?(?:{_CURRENCY} ?)?(?P<inner_sign>[-+]?)(?P<digits>[\d.,](?:[\d.,' ]*[\d.,])?)"
    rf"(?P<exponent>[eE][-+]?\d+)? ?(?:%|{_CURRENCY})?(?P<last_sign>-?)"
)
_SPELLINGS = {
    # Groups of three, or India's groups of two before the last three.
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+|[1-9]\d?(?:{re.escape(other)}\d\d)+[{other}]\d{{3}})"
        rf"(?:[{mark}]\d*)?"
    )
    for mark, other in (".,", ",.")
}
_PLAIN = re.compile(r"-?(?![1-9]\d{0,2}\.\d{3}$)\d{1,30}(?:\.\d+)?")
_TWO_WAYS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_SIGNS = str.maketrans("−–’", "--'")
_LONGEST = 80


@dataclass(frozen=True)
class BadCell:
    line: int
    value: str
    ambiguous: bool = False

    def __str__(self) -> str:
        shown = self.value if len(self.value) <= 40 else f"{self.value[:40]}…"
        if self.ambiguous:
            return f"line {self.line}: “{shown}” could hold a decimal mark or a thousands separator"
        return f"line {self.line}: “{shown}” is not a number"


@dataclass(frozen=True)
class Numbers:
    values: list[float]  # one for each row; nan for a gap or a bad cell
    gaps: list[int]  # line numbers
    bad_cells: list[BadCell]
    notes: tuple[str, ...]  # how doubtful cells were read, to show to the user


def is_gap(cell: str) -> bool:
    return cell.lower() in _GAPS


def is_number(cell: str) -> bool:
    return bool(_readings(cell))


def decimal_mark_of(cells: Iterable[str]) -> str | None:
    """The decimal mark that these cells prove, as 0,5 and 1,234.5 do, unless they disagree."""
    marks = {next(iter(found)) for cell in cells if len(found := _readings(cell)) == 1}
    return marks.pop() if len(marks) == 1 else None


def read_numbers(
    cells: Sequence[str], lines: Sequence[int], chosen: str | None, likely: str | None
) -> Numbers:
    """A cell such as 1,234 follows the rest of its column, else the mark that is `chosen` or `likely`."""
    values = [math.nan] * len(cells)
    gaps: list[int] = []
    bad_cells: list[BadCell] = []
    doubtful: dict[int, dict[str, float]] = {}
    marks: set[str] = set()
    percents: list[int] = []
    for index, cell in enumerate(cells):
        if type(cell) is Stored and math.isfinite(value := float(cell)):
            values[index] = value
        elif _PLAIN.fullmatch(cell):
            values[index] = float(cell)
            if "." in cell:
                marks.add(".")
        elif is_gap(cell):
            gaps.append(lines[index])
        elif not (found := _readings(cell)):
            bad_cells.append(BadCell(lines[index], cell))
        else:
            if "%" in cell:
                percents.append(index)
            if len(set(found.values())) > 1:
                doubtful[index] = found
            else:
                values[index] = next(iter(found.values()))
                marks.update(found if len(found) == 1 else ())

    notes = []
    mark = next(iter(marks)) if len(marks) == 1 else chosen or (None if marks else likely)
    if mark is None:
        bad_cells += [BadCell(lines[index], cells[index], ambiguous=True) for index in doubtful]
    else:
        for index, found in doubtful.items():
            values[index] = found[mark]
        first = next(iter(doubtful), None)
        if first is not None and not marks and not chosen and (mark == "," or "," in cells[first]):
            notes.append(f"“{cells[first]}” on line {lines[first]} was read as {values[first]:.15g}.")
    if percents:
        notes.append(
            f"Percent signs were dropped: “{cells[percents[0]]}” counts as {values[percents[0]]:.15g}."
        )
    return Numbers(values, gaps, sorted(bad_cells, key=lambda bad: bad.line), tuple(notes))


def _readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that can read it."""
    if len(cell) > _LONGEST:
        return {}
    if _TWO_WAYS.fullmatch(cell):  # a short cut, as whole columns look like this
        mark, other = (",", ".") if "," in cell else (".", ",")
        return {mark: float(cell.replace(",", ".")), other: float(cell.replace(mark, ""))}
    text = unicodedata.normalize("NFKC", cell) if not set(cell) & set("¹²³⁰⁴⁵⁶⁷⁸⁹") else cell
    text = text.translate(_SIGNS).removeprefix("'")
    if text.startswith('="') and text.endswith('"'):
        text = text[2:-1]
    if text.endswith(")") and text.count("(") == 1 and text.index("(") <= 2:  # an accountant's (12) or $(12)
        text = "-" + text[:-1].replace("(", "")
    match = _DRESSED.fullmatch(text)
    if not match or not match["digits"].strip("., '"):
        return {}
    sign = match["sign"] + match["inner_sign"] + match["last_sign"]
    if len(sign) > 1:
        return {}
    found = {}
    for mark, spelling in _SPELLINGS.items():
        if spelling.fullmatch(match["digits"]):
            whole, _, fraction = match["digits"].partition(mark)
            digits = "".join(filter(str.isdigit, whole))
            if match["exponent"] and digits != whole:  # nobody groups thousands before an exponent
                continue
            value = float(f"{sign}{digits}.{fraction}{match['exponent'] or ''}")
            if math.isfinite(value):
                found[mark] = value
    return found
