"""Recognising a logged variable."""

from question_bank.expressions import Node


def log_base(formula: Node) -> str | None:
    """The base as it is written ("e", "2", "1.1") if the whole formula is one log, and None otherwise."""
    if formula.op == "ln" or (formula.op == "log" and formula.args[1].op == "e"):
        return "e"
    if formula.op == "log" and formula.args[1].op == "number":
        return formula.args[1].text
    return None
