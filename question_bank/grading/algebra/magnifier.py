"""For terms too small for any affordable number of digits, such as the last of x + exp(-1000000).

If two formulas agree without such terms, then what divides them is, to first order, a sum of multiples of
those terms. Scaling all of them by one factor scales that difference, and so brings it into view.
"""

from decimal import Decimal, localcontext
from typing import NamedTuple

from question_bank.expressions import Node, NoValue
from question_bank.expressions.arithmetic import decimals
from question_bank.expressions.tree import ZERO, apply, exponent_of_e
from question_bank.grading.algebra.domains import Point
from question_bank.grading.algebra.functions import Budget, Function

_INVISIBLE = -100  # powers of ten, against the largest term of the same sum
_ENLARGED = -60


class Views(NamedTuple):
    dropped: tuple[Function, Function]
    enlarged: tuple[Function, Function]
    point: Point
    budget: Budget

    def differ_at_first_order(self) -> bool:
        """Whether the gap is of the size of the enlarged terms; their squares would be an artefact."""
        arithmetic = decimals(300)
        first, second = (each.at(self.point, arithmetic, self.budget) for each in self.enlarged)
        if isinstance(first, NoValue) or isinstance(second, NoValue):
            return False
        with localcontext(arithmetic.context):
            noise = (first[1] + second[1]) / arithmetic.rounding  # about the size of the largest value met
            return bool(abs(first[0] - second[0]) > noise.scaleb(_ENLARGED * 3 // 2))


def magnified(key: Function, response: Function, point: Point, budget: Budget) -> Views | None:
    def size(node: Node) -> int | None:
        found = Function(node, key.space).at(point, decimals(40), budget)
        return None if isinstance(found, NoValue) or not found[0] else int(found[0].adjusted())

    # By identity, since the same formula may be negligible in one place and matter in another.
    invisible: dict[int, int] = {}
    for node in (*key.nodes, *response.nodes):
        exponent = exponent_of_e(node) or (node.args[1] if node.op == "power" else None)
        terms = node.args if node.op == "sum" else [exponent] if exponent else []
        sizes = {id(term): found for term in terms if (found := size(term)) is not None}
        largest = max(sizes.values(), default=0) if node.op == "sum" else 0
        invisible |= {term: each - largest for term, each in sizes.items() if each - largest < _INVISIBLE}
    if not invisible:
        return None
    factor = Node(
        "number", (), f"{Decimal((0, (1,), _ENLARGED - max(invisible.values()))):e}".replace("+", "")
    )

    def scaled(node: Node, by: Node) -> Node:
        if id(node) in invisible:
            return apply("product", by, node)
        return Node(node.op, tuple([scaled(arg, by) for arg in node.args])) if node.args else node

    dropped, enlarged = (
        (Function(scaled(key.tree, by), key.space), Function(scaled(response.tree, by), key.space))
        for by in (ZERO, factor)
    )
    return Views(dropped, enlarged, point, budget)
