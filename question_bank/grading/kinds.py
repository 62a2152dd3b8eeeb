"""From a part's fields to the key that marks it."""

from collections.abc import Callable, Mapping

from question_bank.grading import fields
from question_bank.grading.algebra.derivation import DerivationKey
from question_bank.grading.algebra.key import ExpressionKey
from question_bank.grading.key import Key
from question_bank.grading.numbers.key import NumberKey
from question_bank.grading.results import DEFAULT_RULES, PartError, Result, Rules

_KINDS: dict[str, Callable[[fields.Line], Key]] = {
    "expression": ExpressionKey,
    "number": NumberKey,
    "derivation": DerivationKey,
}


def prepare(line: fields.Line) -> Key:
    """The key for a `logtutor check` line, less its response. Raises PartError if it is no valid part."""
    if not isinstance(line, Mapping):
        raise PartError('A part must be an object, such as {"key": "ln(x)", "variables": {"x": "positive"}}.')
    return _KINDS[fields.choice(line, "kind", _KINDS, "expression")](line)


def check_derivation(line: fields.Line, response: str, rules: Rules = DEFAULT_RULES) -> Result:
    """Mark working, one step to a line, that leads from the part's `start` to its `key`."""
    return DerivationKey(line).mark(response, rules)
