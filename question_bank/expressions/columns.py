"""A formula applied to whole columns of data."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from question_bank.expressions.constants import COMPARE
from question_bank.expressions.errors import NoValue
from question_bank.expressions.tree import Node

Column = NDArray[np.float64]

_CONSTANTS = {"e": np.e, "pi": np.pi, "true": 1.0, "false": 0.0}


def _log(x: Any, base: Any) -> Any:
    if np.ndim(base) == 0 and base in (2, 10):
        return np.log2(x) if base == 2 else np.log10(x)  # exact at whole powers
    return np.log(x) / _finite(np.log(base))


def _round(x: Any, places: Any = 0.0) -> Any:
    # Halves go away from zero. The inner rounding restores a half that binary fractions just missed: 2.675.
    return np.sign(x) * np.floor(np.round(np.abs(x) * 10.0**places, 9) + 0.5) / 10.0**places


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sum": lambda *terms: reduce(np.add, terms),
    "min": lambda *columns: reduce(np.minimum, columns),
    "max": lambda *columns: reduce(np.maximum, columns),
    "neg": np.negative,
    "over": np.reciprocal,
    "power": np.power,
    "exp": np.exp,
    "ln": np.log,
    "log": _log,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "floor": np.floor,
    "ceil": np.ceil,
    "sign": np.sign,
    "round": _round,
}
_TESTS: dict[str, Callable[..., Any]] = COMPARE | {
    "and": lambda *columns: reduce(np.logical_and, columns),
    "or": lambda *columns: reduce(np.logical_or, columns),
    "not": np.logical_not,
}


def evaluate_columns(node: Node, columns: Mapping[str, NDArray[Any] | float]) -> Column:
    """The formula's value in each row: nan where it has none, and 0 or 1 for a condition."""
    with np.errstate(all="ignore"):
        return _finite(_evaluate(node, columns))


def _finite(column: Any) -> Column:
    return np.asarray(np.where(np.isfinite(column), column, np.nan))


def _evaluate(node: Node, columns: Mapping[str, NDArray[Any] | float]) -> Any:
    op, args, text = node
    if op == "number":
        return np.float64(text)
    if op == "name":
        if text not in columns:
            raise NoValue(f"{text} has no value")
        return np.asarray(columns[text], dtype=np.float64)
    if not args:
        return np.float64(_CONSTANTS[op])
    if op == "product":
        result = _evaluate(args[0], columns)
        for factor in args[1:]:
            if factor.op == "over":
                result = _finite(result / _evaluate(factor.args[0], columns))
            else:
                result = result * _evaluate(factor, columns)
        return result
    inner = [_evaluate(arg, columns) for arg in args]
    if op in _TESTS:
        return np.where(reduce(np.logical_or, map(np.isnan, inner)), np.nan, _TESTS[op](*inner))
    return _finite(_FUNCTIONS[op](*inner))
