"""Formulas: one tree, two grammars (students' and authors'), evaluation and typesetting.

`columns` needs NumPy and `symbolic` needs SymPy, so only those who use them import them.
"""

from question_bank.expressions.constants import holds, round_to, value
from question_bank.expressions.errors import ExpressionError, NoValue
from question_bank.expressions.parser import is_free_name, parse_formula, parse_response
from question_bank.expressions.printing import to_latex, to_text
from question_bank.expressions.tidying import tidy
from question_bank.expressions.tree import Node, name, names, number, substitute, walk

__all__ = [
    "ExpressionError",
    "NoValue",
    "Node",
    "holds",
    "is_free_name",
    "name",
    "names",
    "number",
    "parse_formula",
    "parse_response",
    "round_to",
    "substitute",
    "tidy",
    "to_latex",
    "to_text",
    "value",
    "walk",
]
