"""Formulas: one tree, two grammars (students' and authors'), evaluation and typesetting.

`evaluate_columns` needs NumPy, and `refutes` and `exact_form` need SymPy, so they load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from question_bank.expressions.constants import holds, round_to, value
from question_bank.expressions.errors import ExpressionError, NoValue
from question_bank.expressions.parser import parse_formula, parse_response
from question_bank.expressions.printing import to_latex, to_text
from question_bank.expressions.tidying import tidy
from question_bank.expressions.tree import Node, name, names, number, substitute, walk

if TYPE_CHECKING:
    from question_bank.expressions.columns import evaluate_columns
    from question_bank.expressions.symbolic import exact_form, refutes
else:

    def __getattr__(attribute):
        module = {"evaluate_columns": "columns", "exact_form": "symbolic", "refutes": "symbolic"}.get(
            attribute
        )
        if module is None:
            raise AttributeError(f"module {__name__!r} has no attribute {attribute!r}")
        return getattr(import_module(f"{__name__}.{module}"), attribute)


__all__ = [
    "ExpressionError",
    "NoValue",
    "Node",
    "evaluate_columns",
    "exact_form",
    "holds",
    "name",
    "names",
    "number",
    "parse_formula",
    "parse_response",
    "refutes",
    "round_to",
    "substitute",
    "tidy",
    "to_latex",
    "to_text",
    "value",
    "walk",
]
