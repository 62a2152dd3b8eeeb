"""What typed answers share: a key, perhaps an approximation, and mistakes, all handed to the grader."""

from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any, Literal, Self

from pydantic import model_validator

from question_bank import expressions
from question_bank.expressions import Node
from question_bank.grading import (
    DEFAULT_RULES,
    Key,
    PartError,
    Reading,
    Result,
    Rules,
    follow_through,
    prepare,
)
from question_bank.language.declaration import Formula, Id, Name
from question_bank.language.errors import AuthorError
from question_bank.language.scope import Scope
from question_bank.parts.base import Draw, Part, PartDeclaration
from question_bank.rule import Mistakes, Rule

Line = dict[str, Any]
# What a part's instruction says where `accept` is no longer what its prompt was written for.
ACCEPT_NAMES = {
    "exact": "the exact value",
    "approximate": "by the rule of thumb",
    "either": "exact or rule of thumb",
}
_ASKED_OF_A_NUMBER = ("decimals", "digits", "tolerance", "form")


class TypedPart(Part):
    # A line for `logtutor check`, less the response.
    check: Line
    # The solutions again, still naming the earlier parts that they follow from.
    following: Line = {}

    @cached_property
    def key(self) -> Key:
        return prepare(self.check)

    def read(self, response: str, rules: Rules = DEFAULT_RULES) -> Reading:
        return self.key.read(response, rules)

    def mark(self, response: str, rules: Rules = DEFAULT_RULES) -> Result:
        return self.key.mark(response, rules)

    def answer(self) -> str:
        return self.key.answer()

    def wrong_answers(self) -> dict[str, str]:
        return self.key.wrong_answers()

    def tells_apart(self, mistakes: set[str]) -> set[str]:
        return set(self.key.wrong_answers(among=mistakes))

    def comparison(self) -> str | None:
        return self.key.comparison()

    def response_tree(self, response: str, rules: Rules) -> Node | None:
        return self.key.response_tree(response, rules)

    def follow_through(self, response: str, earlier: Mapping[str, Node], rules: Rules) -> Result | None:
        return follow_through({**self.check, "also": [], **self.following}, earlier, response, rules)

    def feedback(self, result: Result) -> str:
        if result.diagnosis in self.check.get("mistakes", ()):
            return self.notes[str(result.diagnosis)]
        return f"{super().feedback(result)} {self.notes.get(result.diagnosis or '', '')}".strip()


class TypedDeclaration(PartDeclaration):
    key: Formula | None = None
    approximate: Formula | None = None
    rule: Id | None = None
    given: dict[Name, Formula] = {}
    accept: Literal["exact", "approximate", "either"] = "exact"
    also: tuple[Formula, ...] = ()
    form: str | None = None
    tolerance: Decimal | None = None
    mistakes: Mistakes = {}

    @model_validator(mode="after")
    def _has_one_key(self) -> Self:
        if (self.key is None) == (self.rule is None):
            raise ValueError("give either a key, or a rule with its given inputs")
        return self

    def solutions(self, rules: Mapping[str, Rule]) -> Rule:
        """The key, approximation and mistakes, whether they were written here or come from a rule."""
        if self.rule is None:
            assert self.key is not None
            return Rule.model_construct(
                inputs=(), key=self.key, approximate=self.approximate, also=self.also, mistakes=self.mistakes
            )
        if self.rule not in rules:
            raise AuthorError(f"unknown rule {self.rule}; use one of {', '.join(rules)}", "rule")
        rule = rules[self.rule].applied(self.given)
        approximate = rule.approximate if self.approximate is None else self.approximate
        return rule.model_copy(
            update={
                "approximate": approximate,
                "also": rule.also + self.also,
                "mistakes": rule.mistakes | self.mistakes,
            }
        )

    def key_formula(self, rules: Mapping[str, Rule]) -> Node:
        solutions = self.solutions(rules)
        return solutions.approximate or solutions.key if self.accept == "approximate" else solutions.key

    def diagnoses(self, rules: Mapping[str, Rule]) -> set[str]:
        solutions = self.solutions(rules)
        other = {"exact": {"approximation-for-exact"}, "approximate": {"exact-for-approximate"}}
        return set(solutions.mistakes) | (other.get(self.accept, set()) if solutions.approximate else set())

    def typed_fields(self, name: str, solutions: Rule, settings: Line, draw: Draw) -> dict[str, Any]:
        """The fields of a `TypedPart`. `settings` are the entries of its check line that its kind adds."""
        scope = draw.scope
        key, *from_full = versions(solutions.key, scope)
        also = [*from_full, *(text for formula in solutions.also for text in versions(formula, scope))]
        mistakes, amount = solutions.mistakes, scope.constant(solutions.key)
        if amount is None and settings["kind"] == "number" and key not in ("undefined", "inf", "-inf"):
            raise AuthorError("a number's key cannot hold a variable; make it an expression", "key")
        rough = None if solutions.approximate is None else scope.constant(solutions.approximate)
        wanted = rough if self.accept == "approximate" else amount
        line = {
            **settings,
            "key": key,
            "also": also,
            "form": self.form,
            "tolerance": self.tolerance and float(self.tolerance),
            "mistakes": {id: _one_or_list(versions(m.formula, scope)) for id, m in mistakes.items()},
        }
        notes = {id: scope.fill(m.feedback or draw.explanation(id)) for id, m in mistakes.items()}
        for id, mistake in mistakes.items():
            if wanted is None or not _prints(scope.tidied(mistake.formula), wanted):
                notes[id] = f"{matches_note(mistake.formula, scope)} {notes[id]}"
        if solutions.approximate is not None:
            line |= {
                "approximate": _one_or_list(versions(solutions.approximate, scope)),
                "accept": self.accept,
            }
            notes["approximation-for-exact"] = matches_note(solutions.approximate, scope)
            notes["approximation-too-coarse"] = notes["approximation-for-exact"]
        check = {field: value for field, value in line.items() if value or value == 0}
        return {
            "label": self.label_for(name, scope),
            "instruction": instruction_for(check),
            "check": check,
            "notes": notes,
            "follows": self.follows,
            "following": self._following(solutions, scope) if self.follows else {},
        }

    def _following(self, solutions: Rule, scope: Scope) -> Line:
        formulas = {"key": solutions.key, "approximate": solutions.approximate}
        return {
            field: bound_text(f, scope, keep=self.follows) for field, f in formulas.items() if f is not None
        }


def instruction_for(check: Line) -> str:
    try:
        if check["kind"] == "number":
            return _number_instruction(*[(name, check[name]) for name in _ASKED_OF_A_NUMBER if name in check])
        return prepare(check).instruction
    except PartError as error:
        raise AuthorError(str(error)) from error


@lru_cache(maxsize=256)
def _number_instruction(*asked: tuple[str, object]) -> str:
    """It is public, so it cannot depend on the key, which would be slow to prepare for every draw."""
    return prepare({"kind": "number", "key": "1", **dict(asked)}).instruction


def bound_text(formula: Node, scope: Scope, *, full: bool = False, keep: tuple[str, ...] = ()) -> str:
    return expressions.to_text(scope.tidied(formula, full=full, keep=keep))


def versions(formula: Node, scope: Scope) -> list[str]:
    """The formula from the figures as shown and then, if that differs, from their full precision."""
    return list(dict.fromkeys(bound_text(formula, scope, full=full) for full in (False, True)))


def _one_or_list(texts: list[str]) -> str | list[str]:
    return texts if len(texts) > 1 else texts[0]


def _prints(mistake: Node, key: Decimal) -> bool:
    """Whether a number in the mistake's formula is the key, as in "6 - 1" where the answer is 6."""
    return any(node.op == "number" and Decimal(node.text) == abs(key) for node in expressions.walk(mistake))


def matches_note(formula: Node, scope: Scope) -> str:
    return rf"Your answer matches \({expressions.to_latex(scope.tidied(formula))}\)."
