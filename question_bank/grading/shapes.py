"""A formula's shape: its tree, less the choices that nobody would call a step, such as the order of terms."""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from typing import NamedTuple

from question_bank.expressions import Node
from question_bank.expressions.tree import E


class Shape(NamedTuple):
    """A coefficient times an operation on parts. A plain number has no operation."""

    coefficient: Fraction
    op: str = ""
    parts: tuple[Hashable, ...] | frozenset[tuple[Shape, int]] = ()


_ONE, _ZERO = Shape(Fraction(1)), Shape(Fraction(0))
_E = Shape(Fraction(1), "e", ("",))


def shape(node: Node, seeing_through: bool = False) -> Shape:
    """Formulas of one shape are equal. `seeing_through` also drops padding such as + x - x or * ln(e)."""
    op, args, text = node
    if op == "number" and len(text) < 40 and len(text.partition("e")[2]) < 3:
        return Shape(Fraction(text))
    if not args:
        return Shape(_ONE.coefficient, op, (text,))
    if op == "exp":
        op, args = "power", (E, args[0])
    if op == "product":
        return _product(args, seeing_through)
    parts = [shape(arg, seeing_through) for arg in args]
    if op == "neg":
        return parts[0]._replace(coefficient=-parts[0].coefficient)
    if op == "sum":
        return _sum(parts, seeing_through)
    if op == "sqrt":
        op, parts = "power", [parts[0], Shape(Fraction(1, 2))]
    elif op == "ln":
        op, parts = "log", [parts[0], _E]
    if seeing_through and op == "power" and parts[1] in (_ZERO, _ONE):
        return parts[0] if parts[1] == _ONE else _ONE
    if seeing_through and op == "log" and parts[0] in (_ONE, parts[1]):
        return _ZERO if parts[0] == _ONE else _ONE
    return Shape(_ONE.coefficient, op, tuple(parts))


def contains(whole: Shape, piece: Shape) -> bool:
    """Whether `piece`, or a multiple of it, is anywhere in `whole`."""
    if whole == piece or (piece.op and whole[1:] == piece[1:]):
        return True
    inner = [part for part, _ in whole.parts] if isinstance(whole.parts, frozenset) else whole.parts
    return any(contains(part, piece) for part in inner if isinstance(part, Shape))


def _sum(parts: list[Shape], seeing_through: bool) -> Shape:
    terms: Counter[Shape] = Counter()
    for part in parts:
        if part.op == "sum" and part.coefficient == 1 and isinstance(part.parts, frozenset):
            terms.update(dict(part.parts))
        else:
            terms[part] += 1
    if seeing_through:
        totals: dict[Shape, Fraction] = {}
        for term, count in terms.items():
            like = term._replace(coefficient=_ONE.coefficient)
            totals[like] = totals.get(like, _ZERO.coefficient) + term.coefficient * count
        kept = [like._replace(coefficient=total) for like, total in totals.items() if total]
        if len(kept) < 2:
            return kept[0] if kept else _ZERO
        terms = Counter(kept)
    return Shape(_ONE.coefficient, "sum", frozenset(terms.items()))


def _product(args: tuple[Node, ...], seeing_through: bool) -> Shape:
    coefficient = _ONE.coefficient
    above: Counter[Shape] = Counter()
    below: Counter[Shape] = Counter()
    for arg in args:
        divides = arg.op == "over"
        part = shape(arg.args[0] if divides else arg, seeing_through)
        if divides and not part.coefficient:
            below[part] += 1
            continue
        coefficient = coefficient / part.coefficient if divides else coefficient * part.coefficient
        if part.op == "product" and isinstance(part.parts, frozenset):
            for factor, count in part.parts:
                (below if (count < 0) != divides else above)[factor] += abs(count)
        elif part.op:
            (below if divides else above)[part._replace(coefficient=_ONE.coefficient)] += 1
    if seeing_through:
        above, below = above - below, below - above
    factors = [*above.items(), *[(factor, -count) for factor, count in below.items()]]
    if not factors or (seeing_through and not coefficient):
        return Shape(coefficient)
    if len(factors) == 1 and factors[0][1] == 1:
        return factors[0][0]._replace(coefficient=coefficient)
    return Shape(coefficient, "product", frozenset(factors))
