"""A formula as a function of a part's variables, and the limit on the work that one check may do."""

from functools import cached_property

from question_bank.expressions import Node, NoValue, walk
from question_bank.expressions.arithmetic import FLOATS, Arithmetic
from question_bank.expressions.constants import effort
from question_bank.expressions.estimates import Estimate, estimate
from question_bank.grading.algebra.domains import Point, Space
from question_bank.grading.algebra.ranges import sign_changers

_REMEMBERED = 128  # values for each function, so that a key does not grow with the responses that it meets


class OutOfWork(Exception):
    """The check has used its budget."""


class Budget:
    """Counts work as `effort` does. It never reads a clock, so an answer always gets the same result."""

    __slots__ = ("left",)

    def __init__(self, amount: int = 40_000) -> None:
        self.left = amount

    def spend(self, amount: int) -> None:
        if amount > self.left:
            raise OutOfWork
        self.left -= amount


class Function:
    def __init__(self, tree: Node, space: Space) -> None:
        self.tree = tree
        self.space = space
        self.nodes = walk(tree)
        self._known: dict[Point | tuple[Point, int], Estimate | NoValue] = {}
        self._efforts = {FLOATS.digits: effort(self.nodes, FLOATS)}

    def at(self, point: Point, arithmetic: Arithmetic, budget: Budget) -> Estimate | NoValue:
        """The estimate, or why there is none. A remembered one costs as much, so history has no effect."""
        digits = arithmetic.digits
        budget.spend(
            self._efforts.get(digits) or self._efforts.setdefault(digits, effort(self.nodes, arithmetic))
        )
        place = point if arithmetic is FLOATS else (point, digits)
        found = self._known.get(place)
        if found is None:
            try:
                found = estimate(self.tree, point.values(arithmetic), arithmetic)
            except NoValue as reason:
                found = type(reason)(*reason.args)  # without the traceback, and the frames that it holds
            if len(self._known) < _REMEMBERED:
                self._known[place] = found
        return found

    @cached_property
    def kinks(self) -> tuple[Node, ...]:
        """The pieces whose passing through zero may change the formula's rule, innermost first."""
        return sign_changers(self.nodes, self.space)

    @cached_property
    def literals(self) -> frozenset[str]:
        return frozenset([node[2] for node in self.nodes if node[0] == "number"])
