"""Recognising a logged variable."""

import math

from question_bank.expressions import Node


def log_base(formula: Node) -> str | None:
    """The base as it is written ("e", "2", "1.1") if the whole formula is one log, and None otherwise."""
    if formula.op == "ln" or (formula.op == "log" and formula.args[1].op == "e"):
        return "e"
    if formula.op == "log" and formula.args[1].op == "number":
        return formula.args[1].text
    return None


def ln_of_base(formula: Node) -> float | None:
    """What turns a logged variable's units into natural logs. None if it is not logged."""
    base = log_base(formula)
    return None if base is None else 1.0 if base == "e" else math.log(float(base))
