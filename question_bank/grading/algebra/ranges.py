"""Interval arithmetic, to show cheaply that most formulas have no kinks: 1 + p/100 is never 0 for p > 0."""

import math

from question_bank.expressions import Node, names
from question_bank.expressions.tree import E, exponent_of_e
from question_bank.grading.algebra.domains import Space
from question_bank.grading.shapes import shape

Range = tuple[float, float]

_ANYTHING = (-math.inf, math.inf)
_TINY = 5e-324


# What matters about a piece: its sign; where it turns, as a guide to a sign further out; or only its poles.
_SIGN, _TURNS, _POLES = range(3)


def sign_changers(nodes: list[Node], space: Space) -> tuple[Node, ...]:
    """The variables, sums and logs whose change of sign matters to an abs, a log, a root or a power."""
    inside: list[tuple[Node, int]] = []
    for op, args, _ in nodes:
        if op == "ln" or op == "log" or op == "sqrt" or op == "abs":
            inside += [(arg, _SIGN) for arg in args]
        elif op == "power" and args[0].op != "e" and not _takes_any_base(args[1]):
            inside.append((args[0], _SIGN))
    found: dict[Node, None] = {}
    ranges: dict[int, Range] = {}
    seen: set[tuple[int, int]] = set()
    for node, matters in inside:
        op, args, text = node
        if op == "name":
            domain = space.domain_of[text]
            if matters == _SIGN and domain.low < 0 < domain.high:
                found[node] = None
        elif args and (id(node), matters) not in seen:
            seen.add((id(node), matters))
            if op == "ln" and (power := exponent_of_e(args[0])):
                inside.append((power, matters))
                continue
            if op in ("sum", "ln", "log") and matters == _SIGN:
                low, high = _range(node, space, ranges)
                if low < 0 < high and names(node):
                    found[node] = None
                matters = _TURNS if low < 0 < high else _SIGN if op == "sum" and 0 in (low, high) else _POLES
            inside += _what_matters_inside(node, matters)
    return tuple(reversed(found))


def _what_matters_inside(node: Node, matters: int) -> list[tuple[Node, int]]:
    op, args, _ = node
    if op == "exp":
        return [(args[0], _TURNS)] if matters == _TURNS else []
    if op == "over":
        return [(args[0], _SIGN)]
    if op != "power":
        return [(arg, matters) for arg in args]
    # A whole power has no poles of its own, and every search looks on both sides of a variable's zero anyway.
    harmless = args[1].text.isdigit() and (matters == _POLES or (matters == _TURNS and args[0].op == "name"))
    return [(args[0], matters if harmless else _SIGN), *([(args[1], _TURNS)] if matters == _TURNS else [])]


def _takes_any_base(exponent: Node) -> bool:
    """Whole powers and odd roots have one rule on both sides of zero."""
    if not exponent.args:
        return exponent.text.isdigit()
    if exponent.op not in ("neg", "product") or names(exponent):
        return False
    ratio = shape(exponent)
    return not ratio.op and ratio.coefficient.denominator % 2 == 1 and ratio.coefficient.denominator < 100


def _range(node: Node, space: Space, known: dict[int, Range]) -> Range:
    op, args, text = node
    if op == "name":
        return space.domain_of[text][:2]
    if not args:
        amount = float(text) if text else getattr(math, op)
        return (amount, amount) if 1e-300 < amount < 1e300 or text == "0" else (0.0, math.inf)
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
