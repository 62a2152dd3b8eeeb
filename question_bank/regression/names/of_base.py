"""Names that put a log's base into words and code."""

from collections.abc import Callable
from decimal import Decimal

from question_bank.expressions import parse_formula
from question_bank.language.scope import Value

_E = parse_formula("e")
_FOLDS = {"2": "doubling", "3": "tripling", "10": "tenfold increase"}

# Each is given the base as it is written: "e", "2", "1.1".
BASE: dict[str, Callable[[str], Value | None]] = {
    "base": lambda base: _E if base == "e" else Decimal(base),
    "base_name": lambda base: base,
    "log_name": lambda base: "natural log" if base == "e" else f"base-{base} log",
    "log_function": {"e": "log", "2": "log2", "10": "log10"}.get,
    "fold": lambda base: _FOLDS.get(base, f"{base}-fold increase"),
    "is_natural": lambda base: base == "e",
}
