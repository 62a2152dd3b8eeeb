"""Interval arithmetic, to show cheaply that most formulas have no kinks: 1 + p/100 is never 0 for p > 0."""

import math

from question_bank.expressions import Node
from question_bank.expressions.tree import E
from question_bank.grading.algebra.domains import Space

Range = tuple[float, float]

_ANYTHING = (-math.inf, math.inf)
_TINY = 5e-324


def sign_changers(nodes: list[Node], space: Space) -> tuple[Node, ...]:
    """The variables, sums and logs that may change sign inside an abs, a log, a root or a power's base."""
    inside: list[Node] = []
    for op, args, _ in nodes:
        if op == "ln" or op == "log" or op == "sqrt" or op == "abs":
            inside += args
        elif op == "power" and args[0].op != "e" and not args[1].text.isdigit():
            inside.append(args[0])
    found: dict[Node, None] = {}
    ranges: dict[int, Range] = {}
    seen: set[int] = set()
    for node in inside:
        op, args, text = node
        if op == "name":
            domain = space.domain_of[text]
            if domain.low < 0 < domain.high:
                found[node] = None
        elif args and op != "exp" and id(node) not in seen:
            seen.add(id(node))
            inside += args[:1] if op == "power" else args
            if op in ("sum", "ln", "log"):
                low, high = _range(node, space, ranges)
                if low < 0 < high:
                    found[node] = None
    return tuple(reversed(found))


def _range(node: Node, space: Space, known: dict[int, Range]) -> Range:
    op, args, text = node
    if op == "name":
        return space.domain_of[text][:2]
    if not args:
        amount = float(text) if text else getattr(math, op)
        return (amount, amount) if 1e-300 < amount < 1e300 else (0.0, math.inf)
    if id(node) not in known:
        known[id(node)] = _combined(node, [_range(arg, space, known) for arg in args])
    return known[id(node)]


def _combined(node: Node, ranges: list[Range]) -> Range:
    op, (low, high) = node.op, ranges[0]
    if op == "sum":
        lows, highs = [each[0] for each in ranges], [each[1] for each in ranges]
        return _outwards(lows, -1), _outwards(highs, 1)
    if op == "product":
        for each in ranges[1:]:
            low, high = _times((low, high), each)
        return low, high
    if op == "neg":
        return -high, -low
    if op == "over":
        return _reciprocal(ranges[0])
    if op == "exp" or (op == "power" and node.args[0] == E):
        return _exp(ranges[-1])
    if op == "ln":
        return _ln(ranges[0])
    if op == "log":
        return _times(_ln(ranges[0]), _reciprocal(_ln(ranges[1])))
    size = (0.0 if low < 0 < high else min(abs(low), abs(high)), max(abs(low), abs(high)))
    if op == "abs":
        return size
    if op == "sqrt":
        return math.sqrt(max(low, 0.0)), math.sqrt(max(high, 0.0))
    power = _exp(_times(_ln(size), ranges[1]))
    exponent = node.args[1].text
    even = exponent.isdigit() and exponent[-1] in "02468"
    return power if low >= 0 or even else (-power[1], power[1])


def _outwards(ends: list[float], direction: int) -> float:
    """A sum of ends, moved past any rounding error. Terms of one sign keep it."""
    total = sum(ends)
    if math.isnan(total):
        return direction * math.inf
    if math.isinf(total) or min(ends) >= 0 or max(ends) <= 0:
        return total
    return total + direction * 1e-9 * max(map(abs, ends))


def _times(left: Range, right: Range) -> Range:
    # An underflow keeps its sign, and zero times infinity is zero.
    corners = [(x * y or math.copysign(_TINY, x * y)) if x and y else 0.0 for x in left for y in right]
    return min(corners), max(corners)


def _reciprocal(inner: Range) -> Range:
    low, high = inner
    if low < 0 < high or low == high == 0:
        return _ANYTHING
    return 1 / high if high else -math.inf, 1 / low if low else math.inf


def _exp(inner: Range) -> Range:
    low, high = inner
    return math.exp(min(low, 700)), math.inf if high > 700 else math.exp(high) or _TINY


def _ln(inner: Range) -> Range:
    low, high = inner
    if high <= 0:
        return _ANYTHING
    # Near 1, rounding in the ends could hide a change of sign.
    return (math.log(low) - 1e-12 * (low != 1)) if low > 0 else -math.inf, math.log(high) + 1e-12 * (
        high != 1
    )
