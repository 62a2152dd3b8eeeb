"""Reads the form on which an instructor sets categories."""

import re
from fractions import Fraction

from werkzeug.datastructures import MultiDict

from tutor.courses.names import one_line
from tutor.models import QuizKind
from tutor.reports.grades.scheme import Terms

MAX_CATEGORIES = 30
_FIELDS = ("id", "name", "weight", "drop", "takes")


def typed_rows(form: MultiDict[str, str]) -> list[dict[str, str]]:
    columns = [map(one_line, form.getlist(field)) for field in _FIELDS]
    return [dict(zip(_FIELDS, cells, strict=True)) for cells in zip(*columns, strict=False)]


def read_categories(rows: list[dict[str, str]]) -> list[Terms]:
    """Raises ValueError, with a message for the instructor."""
    wanted = [_terms(row) for row in rows if row["name"] or (row["weight"] and not row["id"])]
    if len(wanted) > MAX_CATEGORIES:
        raise ValueError(f"A course can have up to {MAX_CATEGORIES} categories.")
    if len({terms.name.casefold() for terms in wanted}) < len(wanted):
        raise ValueError("Two categories have the same name.")
    kinds = [terms.takes for terms in wanted if terms.takes]
    if len(set(kinds)) < len(kinds):
        raise ValueError(
            "Two categories take the same kind of quiz. Let one take it, then move quizzes below."
        )
    if wanted and not any(terms.weight for terms in wanted):
        raise ValueError("Give at least one category a weight above 0.")
    return wanted


def positive_number(text: str) -> Fraction | None:
    """Zero or more, with a decimal point or comma."""
    number = re.fullmatch(r"([0-9]{1,6}(?:[.,][0-9]{1,4})?) ?%?", text.strip())
    return Fraction(number[1].replace(",", ".")) if number else None


def _terms(row: dict[str, str]) -> Terms:
    name = row["name"]
    if not 0 < len(name) <= 60:
        raise ValueError("Give each category a name of up to 60 characters.")
    if (weight := positive_number(row["weight"])) is None:
        raise ValueError(f"The weight of {name} must be a number of 0 or more, such as 30 or 12.5.")
    if not re.fullmatch("[0-9]{0,2}", row["drop"]):
        raise ValueError(f"The number to drop from {name} must be a whole number from 0 to 99.")
    id = int(row["id"]) if re.fullmatch("[0-9]{1,10}", row["id"]) else None
    takes = next((kind for kind in QuizKind if kind == row["takes"]), None)
    return Terms(id, name, weight, int(row["drop"] or 0), takes)
