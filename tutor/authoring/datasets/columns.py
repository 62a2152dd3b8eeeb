"""The chosen columns of a table, as numbers. The others go no further than this."""

import keyword
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import nan

import numpy as np

from question_bank.expressions import is_free_name
from question_bank.regression import Array
from question_bank.regression.table import MAX_ROWS, MIN_ROWS
from tutor.spreadsheets import Table, TableError, is_gap

ROLES = {"y": "Outcome", "x": "Predictor", "group": "Group", "covariate": "Second predictor"}
MAX_LEVELS = 30
_MOST_LISTED = 200
# `n` is the size of the sample, and the others cannot be a column in R, Stata or Python.
_RESERVED = frozenset({*keyword.kwlist, "n", "function", "next", "repeat", "TRUE", "FALSE", "NA", "NULL"})


@dataclass
class Chosen:
    values: dict[str, Array] = field(default_factory=dict)  # by role, for the rows that are whole
    notes: list[str] = field(default_factory=list)
    left_out: int = 0
    reasons: list[str] = field(default_factory=list)  # for the first rows that are left out
    is_ambiguous: bool = False  # about its decimal mark
    levels: list[str] = field(default_factory=list)  # the group's values
    coded_one: str = ""

    @property
    def rows(self) -> int:
        return len(self.values["y"])


def choose(table: Table, headings: Mapping[str, str], mark: str | None, coded_one: str) -> Chosen:
    """`headings` go by role. Raises TableError if the columns cannot serve."""
    if len(set(headings.values())) < len(headings):
        raise TableError("Choose a different column for each role.")
    chosen, faults = Chosen(), dict[int, str]()
    for role, heading in headings.items():
        if role == "group":
            values, gaps = _group(table, heading, coded_one, chosen)
        else:
            numbers = table.numbers(heading, mark)
            values, gaps = numbers.values, numbers.gaps
            chosen.notes += [f"{heading}: {note}" for note in numbers.notes]
            chosen.is_ambiguous |= any(bad.ambiguous for bad in numbers.bad_cells)
            unreadable = [bad for bad in numbers.bad_cells if not bad.ambiguous]
            if 2 * len(unreadable) > len(values):
                raise TableError(f"The column {heading} does not hold numbers ({unreadable[0]}).")
            faults |= {bad.line: f"{bad}, in {heading}" for bad in numbers.bad_cells}
        faults = {line: f"line {line} has no value for {heading}" for line in gaps} | faults
        chosen.values[role] = np.array(values)
    whole = ~np.isnan(np.array(list(chosen.values.values()))).any(axis=0)
    chosen.values = {role: values[whole] for role, values in chosen.values.items()}
    chosen.left_out = len(table.rows) - chosen.rows
    chosen.reasons = [faults[line] for line in sorted(faults)[:_MOST_LISTED]]
    if not chosen.is_ambiguous:
        _check(chosen, headings)
    return chosen


def _group(table: Table, heading: str, coded_one: str, chosen: Chosen) -> tuple[list[float], list[int]]:
    numbers, cells = table.numbers(heading), table.column(heading)
    if not numbers.bad_cells:  # so that 1 and 1.0 are one level
        cells = ["" if np.isnan(value) else f"{value:.15g}" for value in numbers.values]
    spellings = {cell.casefold(): cell for cell in reversed(cells) if not is_gap(cell)}
    chosen.levels = [spellings[level] for level in sorted(spellings)]
    if not 2 <= len(spellings) <= MAX_LEVELS:
        raise TableError(
            f"A group needs 2 to {MAX_LEVELS} different values, and {heading} has {len(spellings):,}."
        )
    chosen.coded_one = spellings.get(coded_one.casefold(), chosen.levels[-1])
    if len(spellings) > 2:
        chosen.notes.append(f"{heading} has {len(spellings)} values, so one is compared with all the others.")
    values = [
        nan if is_gap(cell) else float(cell.casefold() == chosen.coded_one.casefold()) for cell in cells
    ]
    return values, [line for line, cell in zip(table.lines, cells, strict=True) if is_gap(cell)]


def _check(chosen: Chosen, headings: Mapping[str, str]) -> None:
    if chosen.rows < MIN_ROWS:
        example = f" ({chosen.reasons[0]})" if chosen.reasons else ""
        raise TableError(f"Too few rows: {chosen.rows} can be used{example}, and {MIN_ROWS} are needed.")
    if chosen.rows > MAX_ROWS:
        raise TableError(f"There are {chosen.rows:,} rows, and a data set can have {MAX_ROWS:,}.")
    for role, values in chosen.values.items():
        if np.abs(values).max() > 1e15:
            raise TableError(f"The column {headings[role]} has values beyond 10¹⁵. Use a larger unit.")
        if np.ptp(values) <= 1e-12 * max(np.abs(values).max(), 1):
            raise TableError(f"The column {headings[role]} is the same in every row, or nearly.")


def software_names(headings: Mapping[str, str]) -> dict[str, str]:
    """For each role, a name that formulas and statistical software can use."""
    found: dict[str, str] = {}
    for role, heading in headings.items():
        plain = unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode()
        name = "_".join(re.findall(r"[A-Za-z0-9]+", plain))[:30].strip("_") or role
        name = name if name[0].isalpha() else f"v{name}"
        name = name if is_free_name(name) and name not in _RESERVED else f"{name}_value"
        found[role] = f"{name[:22]}_{role}" if name in found.values() else name
    return found
