"""A formula as it comes out with the wrong base: 10 or 2 for e, or the reverse."""

from functools import partial

from question_bank.expressions import Node
from question_bank.expressions.tree import ONE, TEN, TWO, E, apply, exponent_of_e, rewrite


def with_other_bases(formula: Node) -> list[Node]:
    """Logs and powers are changed apart and together, since a calculator has a key for each."""
    found = {
        rewrite(formula, partial(_rebased, old=old, new=new, logs=logs, powers=powers)): None
        for base in (TEN, TWO)
        for old, new in ((E, base), (base, E))
        for logs, powers in ((True, True), (True, False), (False, True))
    }
    return [each for each in found if each != formula]


def _rebased(node: Node, old: Node, new: Node, logs: bool, powers: bool) -> Node:
    op, args, _ = node
    if not args:
        return node
    if logs and ((op == "ln" and old == E) or (op == "log" and args[1] == old)):
        return apply("log", args[0], new)
    if logs and op == "over" and args[0] == apply("ln", old) and new == E:
        return apply("over", ONE)  # ln(x)/ln(10) is a log to base 10
    if powers and (exponent_of_e(node) is not None if old == E else op == "power" and args[0] == old):
        return apply("power", new, args[-1])
    return node
