"""The rows that a model can use. Each row left out is counted and named, and each doubt is noted."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from question_bank import expressions
from question_bank.exhibits.software.spelling import R, spell
from question_bank.expressions import Node
from question_bank.expressions.columns import evaluate_columns
from question_bank.regression import Array
from tutor.lab.errors import BadRows, LabError, UnclearDecimals, counted_rows, listed, on_lines
from tutor.lab.formula import Specification
from tutor.spreadsheets import Table, is_gap
from tutor.spreadsheets.numbers import is_number

MAX_LEVELS = 50
_CELLS_SAMPLED = 200
Lines = NDArray[np.int_]


@dataclass(frozen=True)
class Cases:
    """A column of text holds each row's index among its `labels`."""

    columns: Mapping[str, Array]
    labels: Mapping[str, list[str]]
    lines: Lines
    left_out: int
    notes: tuple[str, ...]

    def values(self, formula: Node) -> Array:
        """Raises BadRows, saying why, if the formula has no value in some row."""
        if text := expressions.names(formula) & self.labels.keys():
            column = min(text)
            raise LabError(
                f"{column} holds text, such as “{self.labels[column][0]}”, so it can only be a predictor by "
                "itself. To calculate with it, code it as 0 and 1."
            )
        values = evaluate_columns(formula, self.columns)
        if np.isnan(values).any():
            raise BadRows(self._why_no_value(formula, np.isnan(values)))
        return values

    def levels(self, column: str) -> dict[str, float]:
        """Each level that occurs, with its code, in R's order: the first is the reference."""
        codes = np.unique(self.columns[column]).tolist()
        if len(codes) > MAX_LEVELS:
            raise LabError(
                f"{column} has {len(codes):,} different values, and at most {MAX_LEVELS} can be groups. "
                "Leave it out if it is a name, a date or an id."
            )
        labels = self.labels.get(column)
        return {labels[int(code)] if labels else f"{code:.15g}": code for code in codes}

    def _why_no_value(self, formula: Node, missing: NDArray[np.bool_]) -> str:
        opening = f"{spell(formula, R)} has no value in {counted_rows(int(missing.sum()))}"
        for node in reversed(expressions.walk(formula)):
            if node.op not in ("ln", "log") or not expressions.names(node.args[0]):
                continue
            inside, text = evaluate_columns(node.args[0], self.columns), spell(node.args[0], R)
            found = {"zero": inside == 0, "negative": inside < 0}
            causes = [
                f"{word} on {on_lines(self.lines[rows].tolist())}"
                for word, rows in found.items()
                if rows.any()
            ]
            if causes:
                shifted = f"log({text} + {1 - np.nanmin(inside):.12g})"
                return (
                    f"{opening}, because {text} is {', and '.join(causes)}. "
                    f"Only a positive number has a log. {shifted} avoids this, but has another meaning."
                )
        where = on_lines(self.lines[missing].tolist())
        return f"{opening} ({where}): look for a division by zero, a negative root or a huge power."


def holds_numbers(table: Table, column: str) -> bool:
    """Whether most of the column is numbers, so that any text in it is a fault and not a group."""
    index = table.header.index(column)
    spread = table.rows[:: max(len(table.rows) // _CELLS_SAMPLED, 1)]
    cells = [row[index] for row in spread if not is_gap(row[index])]
    cells = cells or list(
        islice((row[index] for row in table.rows if not is_gap(row[index])), _CELLS_SAMPLED)
    )
    return 2 * sum(map(is_number, cells)) >= len(cells)


def read_cases(table: Table, model: Specification, decimal_mark: str | None, skip_bad_rows: bool) -> Cases:
    """Rows with gaps are left out, as in any program. Other unusable rows are an error unless skipped."""
    lines, notes = np.array(table.lines), list(table.notes)
    columns: dict[str, Array] = {}
    labels: dict[str, list[str]] = {}
    faults: dict[str, list[int]] = {}
    groups = {term.args[0].text for term in model.terms if term.op == "factor"}
    for column in model.columns:
        numbers = table.numbers(column, decimal_mark) if holds_numbers(table, column) else None
        if numbers is None or (numbers.bad_cells and column in groups):
            columns[column], labels[column], merged = _read_groups(table.column(column))
            notes += [
                f"In {column}, “{other}” was counted as “{label}”." for other, label in islice(merged, 3)
            ]
            faults[f"a gap in {column}"] = lines[np.isnan(columns[column])].tolist()
            continue
        if unclear := [bad for bad in numbers.bad_cells if bad.ambiguous]:
            raise UnclearDecimals(f"In {column}, {unclear[0]}.")
        if numbers.bad_cells and not skip_bad_rows:
            places = listed([str(bad) for bad in numbers.bad_cells], 3)
            raise BadRows(
                f"{column} is a column of numbers with text in it, on {places}. Correct or empty each cell."
            )
        columns[column] = np.array(numbers.values)
        notes += [f"In {column}: {note}" for note in numbers.notes]
        faults[f"a gap in {column}"] = numbers.gaps
        faults[f"text in {column}"] = [bad.line for bad in numbers.bad_cells]

    usable = ~np.isnan(np.array(list(columns.values()))).any(axis=0)
    for formula in (model.outcome, *model.terms) if skip_bad_rows else ():
        if formula.op != "factor":
            missing = usable & np.isnan(evaluate_columns(formula, columns))
            faults[f"no value for {spell(formula, R)}"] = lines[missing].tolist()
            usable &= ~missing
    left_out = int((~usable).sum())
    reasons = "; ".join(f"{len(at):,} with {fault} ({on_lines(at)})" for fault, at in faults.items() if at)
    if not usable.any():
        raise LabError(f"None of the {counted_rows(len(lines))} can be used: {reasons}.")
    if left_out:
        notes.append(f"Left out {left_out:,} of {counted_rows(len(lines))}: {reasons}.")
    kept = {column: values[usable] for column, values in columns.items()}
    return Cases(kept, labels, lines[usable], left_out, tuple(notes))


def _read_groups(cells: list[str]) -> tuple[Array, list[str], Iterator[tuple[str, str]]]:
    """Codes, labels, and the spellings that were merged: "Male" and "male" are one group."""
    spellings = [cell for cell, _ in Counter(cells).most_common() if not is_gap(cell)]
    commonest = {_group_key(cell): cell for cell in reversed(spellings)}
    order = {key: float(code) for code, key in enumerate(sorted(commonest))}
    codes = {cell: order[_group_key(cell)] for cell in spellings}
    merged = ((cell, label) for cell in spellings if (label := commonest[_group_key(cell)]) != cell)
    return np.array([codes.get(cell, np.nan) for cell in cells]), [commonest[key] for key in order], merged


def _group_key(cell: str) -> str:
    """Only what cannot tell two groups apart is dropped: A+ and A stay two, and so do Peña and Pena."""
    return " ".join(unicodedata.normalize("NFKD", cell).casefold().removesuffix(".").split())
