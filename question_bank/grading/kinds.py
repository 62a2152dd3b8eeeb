"""From a part's fields to the key that marks it."""

from collections.abc import Mapping
from pkgutil import resolve_name

from question_bank.grading import fields
from question_bank.grading.key import Key
from question_bank.grading.results import PartError

# Named, not imported, so that `logtutor check` loads only the kinds that it meets.
_KINDS = {
    "expression": "question_bank.grading.algebra.key:ExpressionKey",
    "number": "question_bank.grading.numbers.key:NumberKey",
    "derivation": "question_bank.grading.algebra.derivation:DerivationKey",
}


def prepare(line: fields.Line) -> Key:
    """The key for a `logtutor check` line, less its response. Raises PartError if it is no valid part."""
    if not isinstance(line, Mapping):
        raise PartError('A part must be an object, such as {"key": "ln(x)", "variables": {"x": "positive"}}.')
    key: Key = resolve_name(_KINDS[fields.choice(line, "kind", _KINDS, "expression")])(line)
    return key
