"""Marks working, line by line: a chain of equal expressions, or of equivalent equations."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from question_bank.expressions import ExpressionError, Node, tidy, to_latex, to_text, walk
from question_bank.expressions.tree import apply
from question_bank.grading import fields
from question_bank.grading.algebra.domains import Space
from question_bank.grading.algebra.equations import Equation, Solved, solve
from question_bank.grading.algebra.equivalence import Comparison, LastingFunction, compare
from question_bank.grading.algebra.false_rules import misapplications
from question_bank.grading.algebra.functions import Budget, Function, OutOfWork
from question_bank.grading.algebra.key import (
    declared_function,
    has_form,
    read_function,
    require_value,
    typed_text,
    where_it_fails,
)
from question_bank.grading.algebra.rounded_constants import rounding_in
from question_bank.grading.bases import with_other_bases
from question_bank.grading.diagnoses import advice, diagnosed
from question_bank.grading.forms import FORMS, types_back
from question_bank.grading.key import Key
from question_bank.grading.results import (
    CORRECT,
    DEFAULT_RULES,
    NOTHING,
    UNDECIDED,
    PartError,
    Reading,
    Result,
    Rules,
)
from question_bank.grading.shapes import shape

MAX_LINES = 12
_WORK = 40_000

Statement = tuple[Node, ...]  # an expression, or the two sides of an equation
_Standard = Function | Solved  # what every line must equal, or be satisfied by

_LEAD_IN = re.compile(r" *(?:(?:<?=+>|->|[⇒⇔⟹⟺→∴]|(?:so|then|therefore|hence|thus)\b,?) *)?", re.IGNORECASE)
# The "1." or "(2)" of numbered working, which would otherwise multiply its line.
_LABEL = re.compile(
    r"^ *(?:(?:step|line) *([0-9]+) *[.:)]?|([0-9]+)(?:\.(?![0-9])|[:)])|\(([0-9]+)\))", re.I | re.M
)
_EQUALS = re.compile(r"(?<!base)(?<!base )=", re.IGNORECASE)


class _Step(NamedTuple):
    statement: Statement
    line: int  # as the student sees it, from 1
    position: int


def _without_labels(text: str) -> str:
    """Blanks the labels, so that positions stay true. They count as labels only if the first is a 1."""
    first = _LABEL.search(text)
    if not first or "1" not in first.groups():
        return text
    return _LABEL.sub(lambda label: " " * len(label.group()), text)


class DerivationKey(Key):
    def __init__(self, line: fields.Line) -> None:
        self.space = Space.of(line)
        self.start = self._declared(line.get("start"), "start")
        self.goal = self._declared(line.get("key"), "key")
        self.steps = [self._declared(each, "steps") for each in fields.listed(line.get("steps"), "steps")]
        if any(len(each) != len(self.start) for each in (self.goal, *self.steps)):
            raise PartError("`start`, `key` and `steps` must all be expressions, or all be equations.")
        self.form = fields.choice(line, "form", FORMS)
        self.min_lines = fields.whole(line, "min_lines", 1, MAX_LINES) or 1
        self.unknown = self._unknown() if len(self.start) == 2 else ""
        first, second = (self.goal, self.start) if self.unknown else (self.start, self.goal)
        standard = self._standard(first, LastingFunction) or self._standard(second, LastingFunction)
        assert standard is not None
        self.standard = standard
        for field, statement in (("start", self.start), ("key", self.goal)):
            if self._follows(statement, Budget(_WORK)).equal is False:
                raise PartError(
                    f"`key` does not follow from `start`: `{field}` fails on the variables' domains."
                )
        self.instruction = (
            f"one {'equation' if self.unknown else 'step'} to a line"
            + f", in at least {self.min_lines} lines" * (self.min_lines > 1)
            + (f", ending {FORMS[self.form].instruction}" if self.form else "")
        )

    def _declared(self, given: object, field: str) -> Statement:
        sides = _EQUALS.split(given) if isinstance(given, str) else [given]
        if len(sides) > 2:
            raise PartError(f"`{field}` can have only one = sign.")
        functions = [declared_function(side, field, self.space) for side in sides]
        for function in functions:
            require_value(function, field)
        return tuple(function.tree for function in functions)

    def _unknown(self) -> str:
        for statement in (self.goal, self.start):
            for node in (each for side in statement for each in walk(side) if each.op == "name"):
                if solve(Equation(*statement), node.text):
                    return node.text
        raise PartError("Some variable must appear just once in `key` or in `start`, to be solved for.")

    def _plain(self, response: str) -> str:
        lines = response.replace("\r\n", " \n").replace("\r", "\n")
        super()._plain(lines)
        return "\n".join(map(super()._plain, lines.split("\n")))

    def _working(self, text: str, rules: Rules, budget: Budget) -> tuple[list[_Step], list[str]]:
        steps: list[_Step] = []
        notes: list[str] = []
        position = 0
        for number, line in enumerate(_without_labels(text).split("\n"), 1):
            if line.strip():
                try:
                    previous = steps[-1].statement if steps else self.start
                    statements = self._statements(line, previous, rules, budget, notes)
                except ExpressionError as error:
                    raise ExpressionError(
                        f"Line {number}: {error.message}", position + error.position
                    ) from None
                steps += [_Step(statement, number, position) for statement in statements]
                if len(steps) > MAX_LINES:
                    raise ExpressionError(f"That is too many steps. Use at most {MAX_LINES}.", position)
            position += len(line) + 1
        if not steps:
            raise ExpressionError("Type your working first, one step to a line.")
        return steps, notes

    def _statements(
        self, line: str, previous: Statement, rules: Rules, budget: Budget, notes: list[str]
    ) -> list[Statement]:
        """A line that starts with = carries on from the one before, and `y = A = B` is two steps."""
        lead_in = _LEAD_IN.match(line)
        start = lead_in.end() if lead_in else 0
        carries_on = line.startswith("=", start)
        start += carries_on
        sides = []
        for end in [*[found.start() for found in _EQUALS.finditer(line, start)], len(line)]:
            if not line[start:end].strip():
                raise ExpressionError("Something is missing beside the = sign.", max(start - 1, 0))
            function, its_notes = read_function(line[:end], start, self.space, rules, budget)
            sides.append(function.tree)
            notes += its_notes
            start = end + 1
        if not self.unknown:
            return [(side,) for side in sides]
        if not carries_on and len(sides) == 1:
            raise ExpressionError("Write a whole equation, with an = sign between its two sides.")
        left = previous[0] if carries_on else sides.pop(0)
        return [(left, side) for side in sides]

    def _read(self, text: str, rules: Rules) -> Reading:
        steps, notes = self._working(text, rules, Budget(_WORK))
        rows = [
            f"{to_latex(sides[0]) if self.unknown else ''} &= {to_latex(sides[-1])}" for sides, _, _ in steps
        ]
        latex = r"\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}"
        return Reading(True, latex, tuple(dict.fromkeys(notes)))

    def _tree(self, text: str, rules: Rules) -> Node:
        return self._working(text, rules, Budget(_WORK))[0][-1].statement[-1]

    def _mark(self, text: str, rules: Rules) -> Result:
        budget = Budget(_WORK)
        steps, _ = self._working(text, rules, budget)
        previous = self.start
        for step in steps:
            # Each is compared with the start, which every line before it has been shown to equal.
            follows = self._follows(step.statement, budget)
            if follows.equal is None:
                return replace(
                    UNDECIDED, message=f"Line {step.line}: {UNDECIDED.message}", position=step.position
                )
            if not follows.equal:
                return self._broken(previous, step, follows, rules, budget)
            previous = step.statement
        if unfinished := self._unfinished(steps, budget):
            return replace(diagnosed("wrong-form", rules, unfinished), position=steps[-1].position)
        return replace(CORRECT["exact"], message="Correct. Every line follows from the one before.")

    def _standard(self, statement: Statement, kind: type[Function] = Function) -> _Standard | None:
        if not self.unknown:
            return kind(statement[0], self.space)
        solution = solve(Equation(*statement), self.unknown)
        return Solved(self.unknown, solution, self.space, kind) if solution else None

    def _to_compare(self, statement: Statement, standard: _Standard) -> tuple[Function, Function]:
        """Two functions that are equal if the statement meets the standard."""
        if isinstance(standard, Solved):
            return standard.zero, standard.gap(Equation(*statement))
        return standard, Function(statement[0], self.space)

    def _follows(self, statement: Statement, budget: Budget) -> Comparison:
        found = compare(*self._to_compare(statement, self.standard), budget)
        if not found.equal or not isinstance(self.standard, Solved):
            return found
        try:
            return Comparison(not self.standard.has_rivals_in(Equation(*statement), budget))
        except OutOfWork:
            return Comparison(None)

    def _broken(
        self, previous: Statement, step: _Step, failure: Comparison, rules: Rules, budget: Budget
    ) -> Result:
        before = "the start" if previous is self.start else "the step before it"
        opening = f"Line {step.line} does not follow from {before}."
        if failure.witness is None:
            why = f"It allows values of {self.unknown} that {before} does not."
            return Result("incorrect", NOTHING, message=f"{opening} {why}", position=step.position)
        with suppress(OutOfWork):
            if rounding_in(*self._to_compare(step.statement, self.standard), None, budget):
                message = f"Line {step.line} has a rounded number in it. Keep every line exact."
                return Result("incorrect", NOTHING, None, "rounded-constant", message, step.position)
            if rule := self._false_rule(previous, step.statement, budget):
                return replace(diagnosed(rule, rules, f"{opening} {advice(rule)}"), position=step.position)
        why = where_it_fails(failure, frozenset(self.space.variables) - {self.unknown})
        return Result("incorrect", NOTHING, message=f"{opening} {why}".strip(), position=step.position)

    def _false_rule(self, previous: Statement, wrong: Statement, budget: Budget) -> str | None:
        """The one rule that takes the previous line to the wrong one, or that takes it back again."""
        as_wrong = self._standard(wrong)
        searches = [(previous, as_wrong), (wrong, self.standard)]
        if self.unknown:  # the slip often comes in the same step as taking exp or ln of both sides
            searches += [(tuple(apply(op, side) for side in previous), as_wrong) for op in ("exp", "ln")]
        for changes, (statement, standard) in product((misapplications, _other_slips), searches):
            fitting = set()
            for index, side in enumerate(statement):
                for rule, changed in changes(side):
                    budget.spend(20 * len(walk(changed)))  # for building the trees
                    guess = (*statement[:index], changed, *statement[index + 1 :])
                    if standard and compare(*self._to_compare(guess, standard), budget).equal:
                        fitting.add(rule)
            if fitting:
                return fitting.pop() if len(fitting) == 1 else None
        return None

    def _unfinished(self, steps: list[_Step], budget: Budget) -> str:
        last = steps[-1].statement
        start = _shapes(self.start)
        done = {_shapes(step.statement) for step in steps} - {start, start[::-1]}
        if not done:
            return "That is the line that you were given. Carry on from it, one step to a line."
        if not any(self._reaches_goal(sides, budget) for sides in (last, last[::-1])):
            how = (
                FORMS[self.form].advice
                if self.form
                else "Carry on until it matches what the question asks for."
            )
            if self.unknown and _shapes(self.goal[:1])[0] not in _shapes(last):
                how = f"Get {to_text(tidy(self.goal[0]))} by itself on one side."
            return f"Every line follows, but the last is not yet in the form asked for. {how}"
        if len(done) < self.min_lines:
            return (
                f"The last line is right. Show the way there, in at least {self.min_lines} different lines."
            )
        return ""

    def _reaches_goal(self, sides: Statement, budget: Budget) -> bool:
        if _shapes(sides) == _shapes(self.goal):
            return True
        if not self.form or _shapes(sides[:-1]) != _shapes(self.goal[:-1]):
            return False
        goal = Function(self.goal[-1], self.space)
        if self.unknown:
            # y = y*2 - A has the right left side and is equivalent to y = A, but has not been solved.
            if not compare(goal, Function(sides[-1], self.space), budget).equal:
                return False
            if _shapes(self.start[:1]) != _shapes(sides[:1]):
                return has_form(self.form, sides[-1], goal, budget)
        return has_form(self.form, sides[-1], goal, budget) and not types_back(
            sides[-1], self.start[-1], goal.tree
        )

    def answer(self, rules: Rules = DEFAULT_RULES) -> str:
        statements = dict.fromkeys([*self.steps, self.goal])
        lines = [" = ".join(typed_text(tidy(side), rules) for side in each) for each in statements]
        return "\n".join(lines if self.unknown else [f"= {line}" for line in lines])


def _shapes(statement: Statement) -> tuple[object, ...]:
    return tuple(shape(tidy(side)) for side in statement)


def _other_slips(side: Node) -> Iterator[tuple[str, Node]]:
    yield "wrong-sign", apply("neg", side)
    yield from (("wrong-base", each) for each in with_other_bases(side))
