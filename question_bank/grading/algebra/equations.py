"""Whether two equations say the same thing, judged by solving one of them for an unknown."""

import math
from decimal import Decimal
from typing import NamedTuple

from question_bank.expressions import Node, name, names, number, substitute, walk
from question_bank.expressions.tree import ONE, TWO, ZERO, add, apply, divide, multiply, subtract
from question_bank.grading.algebra.domains import Space
from question_bank.grading.algebra.functions import Budget, Function
from question_bank.grading.algebra.roots import Height, height, scan


class Equation(NamedTuple):
    left: Node
    right: Node


def solve(equation: Equation, unknown: str) -> Node | None:
    """The unknown in terms of the rest, if it appears once. An even power gives its positive root."""
    if sum(walk(side).count(name(unknown)) for side in equation) != 1:
        return None
    side, other = equation if unknown in names(equation.left) else equation[::-1]
    while side.args:
        op, args, _ = side
        index = next(index for index, arg in enumerate(args) if unknown in names(arg))
        rest = args[:index] + args[index + 1 :]
        if op == "sum":
            other = subtract(other, add(rest))
        elif op == "product":
            other = divide(other, multiply(rest))
        elif op == "power":
            other = apply("log", other, rest[0]) if index else apply("power", other, divide(ONE, rest[0]))
        elif op == "log":
            other = apply("power", rest[0], divide(ONE, other) if index else other)
        elif op == "over":
            other = divide(ONE, other)
        elif op == "sqrt":
            other = apply("power", apply("sqrt", other), apply("product", TWO, TWO))  # no value below zero
        elif op == "abs":
            return None
        else:
            other = apply({"neg": "neg", "exp": "ln", "ln": "exp"}[op], other)
        side = args[index]
    return other


class Solved:
    """An unknown in terms of the other variables, against which equations can be tested."""

    def __init__(self, unknown: str, solution: Node, space: Space, kind: type[Function] = Function) -> None:
        self.unknown, self.space = unknown, space
        self.solution = Function(solution, space)
        low, high, _ = space.domain_of[unknown]
        room = (
            [subtract(solution, number(Decimal(repr(low)))) if low else solution] if low > -math.inf else []
        )
        room += [subtract(number(Decimal(repr(high))), solution)] if high < math.inf else []
        # Zero wherever the solution has a value in the unknown's domain, and without a value elsewhere.
        self.zero = kind(apply("product", ZERO, solution, *[apply("sqrt", each) for each in room]), space)

    def gap(self, equation: Equation) -> Function:
        """One side less the other, with the solution put in. It equals `zero` if the equation holds."""
        return Function(substitute(subtract(*equation), {self.unknown: self.solution.tree}), self.space)

    def has_rivals_in(self, equation: Equation, budget: Budget) -> bool:
        """Whether the equation allows more than this solution, as 0 = 0 does, or y^2 = x^2 for real y."""
        gap = Function(subtract(*equation), self.space)
        axis, domain = self.space.variables.index(self.unknown), self.space.domain_of[self.unknown]
        for point in self.space.points:
            expected = height(self.solution, point, budget)
            if expected is not None and domain.low < expected < domain.high:
                break
        else:
            return False

        def curve(place: float, insist: bool) -> float | None:
            return height(gap, point.moved(axis, place), budget, insist)

        found = scan(curve, domain, [expected], monotone=False)
        roots = found.crossings + found.touches
        others = [x for x in roots if not math.isclose(x, expected, rel_tol=1e-5, abs_tol=1e-9)]
        return found.lowest is None or any(_is_root(curve, x) for x in others)


def _is_root(curve: Height, place: float) -> bool:
    """A pole also changes sign, and a dip may stop short of zero."""
    here, beside = curve(place, True), curve(place * 1.01 if place else 0.01, True)
    return here is not None and beside is not None and abs(here) <= abs(beside) * 1e-8
