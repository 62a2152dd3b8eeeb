"""Reads the fields of a part, and tells its author what is wrong with them."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any

from question_bank.expressions import ExpressionError, Node, parse_formula, walk
from question_bank.expressions.vocabulary import CONSTANTS, FUNCTIONS
from question_bank.grading.results import PartError

Line = Mapping[str, Any]

# Every field that any kind of part reads. Two lines that agree on these are the same part.
FIELDS = (
    *("kind", "key", "also", "approximate", "accept", "mistakes", "form", "original", "subject"),
    *("variables", "unit", "unit_words", "decimals", "digits", "tolerance", "start", "steps", "min_lines"),
)
_MOST_ITEMS = 50
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,29}")


def formula(given: Any, field: str, variables: Collection[str] | None) -> Node:
    """A formula that names only `variables`, or anything if that is None."""
    if given is None:
        raise PartError(f"The part needs `{field}`.")
    if isinstance(given, bool) or not isinstance(given, str | int | float | Decimal | Node):
        raise PartError(f"`{field}` must be a formula, written as text.")
    try:
        tree = given if isinstance(given, Node) else parse_formula(str(given))
    except ExpressionError as error:
        raise PartError(f"`{field}` cannot be read at character {error.position + 1}: {error}") from None
    if variables is not None:
        for node in walk(tree):
            if node.op == "name" and node.text not in variables:
                raise PartError(f"`{field}` uses {node.text}, which is not one of the part's `variables`.")
    return tree


def listed(given: Any, field: str) -> list[Any]:
    """A field that may hold nothing, one item or several."""
    if given is None:
        return []
    if not isinstance(given, list | tuple) or isinstance(given, Node):
        return [given]
    if len(given) > _MOST_ITEMS:
        raise PartError(f"`{field}` can list at most {_MOST_ITEMS} items.")
    return list(given)


def table(line: Line, field: str) -> Mapping[str, Any]:
    given = line.get(field)
    if given is None:
        return {}
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise PartError(f'`{field}` must map names to values, as in {{"name": "value"}}.')
    if len(given) > _MOST_ITEMS:
        raise PartError(f"`{field}` can have at most {_MOST_ITEMS} entries.")
    return given


def text(given: Any, field: str) -> str:
    if given is not None and (not isinstance(given, str) or len(given) > 100):
        raise PartError(f"`{field}` must be a short text.")
    return (given or "").strip()


def choice(line: Line, field: str, options: Collection[str], default: str = "") -> str:
    given = line.get(field)
    if given is not None and (not isinstance(given, str) or given not in options):
        raise PartError(f"`{field}` must be one of: {', '.join(options)}.")
    return given or default


def decimal(given: Any, field: str) -> Decimal:
    try:
        amount = Decimal(str(given)) if isinstance(given, str | int | float | Decimal) else None
    except ArithmeticError:
        amount = None
    if amount is None or not amount.is_finite() or abs(amount.adjusted()) > 100:
        raise PartError(f"`{field}` must be a number, of a size between 1e-100 and 1e100 if it is not 0.")
    return amount


def whole(line: Line, field: str, low: int, high: int) -> int | None:
    if line.get(field) is None:
        return None
    amount = decimal(line[field], field)
    if not low <= amount <= high or amount != int(amount):
        raise PartError(f"`{field}` must be a whole number from {low} to {high}.")
    return int(amount)


def tolerance(line: Line) -> Decimal | None:
    if line.get("tolerance") is None:
        return None
    share = decimal(line["tolerance"], "tolerance")
    if not 0 <= share < 1:
        raise PartError("`tolerance` is relative, from 0 up to 1: write 0.01 for 1%.")
    return share


def original(line: Line) -> Node | None:
    """The formula that the question shows, which must not score if it is typed back."""
    return None if line.get("original") is None else formula(line["original"], "original", None)


def variable_name(given: str) -> str:
    if not _NAME.fullmatch(given) or given in CONSTANTS or given.lower() in FUNCTIONS:
        raise PartError(
            f"“{given[:40]}” cannot name a variable. Start with a letter, and avoid e, pi and function names."
        )
    return given
