"""Marking that follows a student's own earlier answer."""

from collections.abc import Mapping
from dataclasses import replace

from question_bank.expressions import Node, NoValue, names, substitute, value, walk
from question_bank.grading import fields
from question_bank.grading.kinds import prepare
from question_bank.grading.results import DEFAULT_RULES, PartError, Result, Rules

# Given 1, these leave nothing to work out.
_IDLE_AT_ONE = frozenset({"product", "over", "power", "ln", "log", "sqrt"})


def follow_through(
    line: fields.Line, earlier: Mapping[str, Node], response: str, rules: Rules = DEFAULT_RULES
) -> Result | None:
    """Full credit if the response follows from the student's `earlier` answers, which `line` names.

    None if it does not, or if those answers made this part trivial or impossible.
    """
    own: dict[str, object] = {**line, "mistakes": None}
    key = fields.formula(line.get("key"), "key", None)
    if names(key).isdisjoint(earlier) or _is_trivial(key, earlier):
        return None
    for field in ("also", "approximate"):
        trees = [fields.formula(each, field, None) for each in fields.listed(line.get(field), field)]
        own[field] = [substitute(tree, earlier) for tree in trees]
    own["key"] = substitute(key, earlier)
    try:
        result = prepare(own).mark(response, rules)
    except PartError:
        return None
    if result.verdict != "correct":
        return None
    return replace(result, message="This follows rightly from your earlier answer, so it gets full credit.")


def _is_trivial(key: Node, earlier: Mapping[str, Node]) -> bool:
    """Whether the student's values turn some step into 0, or into multiplying by 1 and the like."""
    for parent, node in [(key, key), *[(each, arg) for each in walk(key) for arg in each.args]]:
        if names(node).isdisjoint(earlier):
            continue
        try:
            amount = value(substitute(node, earlier))
        except NoValue:  # it has variables, or `prepare` will find it impossible
            continue
        if amount == 0 or (amount == 1 and parent is not node and parent.op in _IDLE_AT_ONE):
            return True
    return False
