"""The value of a formula that has no free names, as a decimal."""

import operator
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal

from question_bank.expressions.arithmetic import Arithmetic, decimals, wide_context
from question_bank.expressions.errors import NoValue, OutOfReach
from question_bank.expressions.estimates import estimate, is_zero
from question_bank.expressions.tree import AUTHORS_FUNCTIONS, CONDITIONS, Node, number, walk

COMPARE: dict[str, Callable[..., bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
AUTHORS_ONLY = AUTHORS_FUNCTIONS | CONDITIONS
_DIGITS = 25
_LARGEST_POWER_OF_TEN = 9999  # far inside the default decimal context, so callers can multiply values freely
EXACT = wide_context(2 * _LARGEST_POWER_OF_TEN + 2000)
_WORK = 20_000  # see `effort`
_SLOW_STEPS = frozenset({"exp", "ln", "log", "power", "sqrt", "e"})


def value(node: Node, digits: int = _DIGITS) -> Decimal:
    """The value to `digits` digits, and so exact where it is a short decimal. A condition is 1 or 0."""
    op, args, text = node
    if op == "number":
        return _in_range(Decimal(text))
    if op == "neg":
        inner = value(args[0], digits)
        return inner.copy_negate() if inner else inner
    if op in CONDITIONS:
        return Decimal(holds(node))
    if op in AUTHORS_FUNCTIONS:
        return _authors_function(op, [value(arg, digits) for arg in args])
    nodes = walk(node)
    kinds = {each.op for each in nodes}
    if not kinds.isdisjoint(AUTHORS_ONLY):
        return value(fold_authors_functions(node), digits)
    if "name" in kinds:
        raise NoValue(f"{next(each.text for each in nodes if each.op == 'name')} has no value")
    return _in_range(_refined(node, nodes, digits))


def holds(node: Node) -> bool:
    """Whether a constant condition is true. Decimals compare exactly: 0.1 + 0.2 == 0.3."""
    op, args, _ = node
    if op in COMPARE:
        return COMPARE[op](value(args[0]), value(args[1]))
    if op in ("and", "or"):
        return (all if op == "and" else any)(holds(arg) for arg in args)
    if op == "not":
        return not holds(args[0])
    return op == "true" if op in CONDITIONS else value(node) != 0


def round_to(amount: Decimal, place: int, rounding: str = ROUND_HALF_UP) -> Decimal:
    """Round to a multiple of 10^place, by default with halves away from zero."""
    rounded = amount.quantize(Decimal((0, (1,), place)), rounding, EXACT)
    return rounded if rounded else rounded.copy_abs()


def fold_authors_functions(node: Node) -> Node:
    """Replace what only authors can write, such as round(…), by its value."""
    if node.op in AUTHORS_ONLY:
        return number(value(node))
    return Node(node.op, tuple([fold_authors_functions(arg) for arg in node.args])) if node.args else node


def effort(nodes: list[Node], arithmetic: Arithmetic) -> int:
    """The cost of one evaluation, in about half microseconds. Limits count these, and read no clock."""
    if arithmetic.context is None:
        return len(nodes) * 2 // 3 + 1
    digits = arithmetic.digits
    slow = sum([2 if each.op in ("log", "power") else 1 for each in nodes if each.op in _SLOW_STEPS])
    return (
        len(nodes) * (3 + digits * digits // 20_000) + slow * (digits * 3 // 4 + digits * digits // 300) + 3
    )


def _refined(node: Node, nodes: list[Node], digits: int) -> Decimal:
    rounded = wide_context(digits)
    trouble = OutOfReach("it needs more digits than can be worked out")
    for step, extra in enumerate((9, 99, 275, 1100)):
        arithmetic = decimals(digits + extra)
        if step and effort(nodes, arithmetic) > _WORK:
            break
        try:
            amount, error, _ = found = estimate(node, {}, arithmetic)
        except OutOfReach as reason:
            trouble = reason
            continue
        if is_zero(found, arithmetic):
            return Decimal(0)
        if amount and error.adjusted() < amount.adjusted() - digits - 1:
            short: Decimal = _in_range(amount).normalize(rounded)
            return round_to(short, 0) if short.adjusted() < digits and short == int(short) else short
    raise trouble


def _in_range(amount: Decimal) -> Decimal:
    if abs(amount.adjusted()) <= _LARGEST_POWER_OF_TEN:
        return amount
    if not amount:
        return Decimal(0)
    raise OutOfReach(f"it is too {'large' if amount.adjusted() > 0 else 'small'} to work out")


def _authors_function(function: str, amounts: list[Decimal]) -> Decimal:
    if function in ("min", "max"):
        return min(amounts) if function == "min" else max(amounts)
    if function == "sign":
        return amounts[0].compare(0)
    if function != "round":
        return round_to(amounts[0], 0, ROUND_FLOOR if function == "floor" else ROUND_CEILING)
    places = amounts[1] if len(amounts) > 1 else Decimal(0)
    if abs(places) > 100 or places != int(places):
        raise NoValue("round takes a whole number of places, at most 100")
    rounded = round_to(amounts[0], -int(places))
    return rounded if places >= 0 else round_to(rounded, 0)
