"""What every kind of prepared part does."""

import re
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable
from dataclasses import replace

from question_bank.expressions import ExpressionError, Node, NoValue
from question_bank.expressions.characters import on_the_line, plain_characters
from question_bank.expressions.parser import check_length
from question_bank.grading.diagnoses import diagnosed
from question_bank.grading.forms import FORMS
from question_bank.grading.results import DEFAULT_RULES, Reading, Result, Rules

_PUNCTUATION = re.compile(r"[\s_{}()\[\]^]|[\u0300-\u036f]|hat")


class Key(ABC):
    """A prepared part. It keeps nothing from one response to the next, and threads may share it."""

    instruction: str

    def read(self, response: str, rules: Rules = DEFAULT_RULES) -> Reading:
        """How the response is understood. This never looks at the key, so a preview leaks nothing."""
        try:
            return self._read(self._plain(response), rules)
        except ExpressionError as error:
            return Reading(False, message=error.message, position=error.position)

    def mark(self, response: str, rules: Rules = DEFAULT_RULES) -> Result:
        try:
            return self._mark(self._plain(response), rules)
        except ExpressionError as error:
            return Result("invalid", message=error.message, position=error.position)

    def response_tree(self, response: str, rules: Rules = DEFAULT_RULES) -> Node | None:
        """What the response stands for, in the part's unit; None if that is no formula or number."""
        try:
            return self._tree(self._plain(response), rules)
        except ExpressionError:
            return None

    def wrong_answers(
        self, rules: Rules = DEFAULT_RULES, among: Container[str] | None = None
    ) -> dict[str, str]:
        """A typed answer for the other solution and each mistake, where it really gets that diagnosis."""
        found: dict[str, str] = {}
        for expected, typed in self._wrong_answers(rules):
            is_wanted = expected not in found and (among is None or expected in among)
            if is_wanted and self.mark(typed, rules).diagnosis == expected:
                found[expected] = typed
        return found

    @abstractmethod
    def answer(self, rules: Rules = DEFAULT_RULES) -> str:
        """The full-credit answer, as a student would type it."""

    def comparison(self) -> str | None:
        """The exact and approximate solutions side by side. It gives the key away."""
        return None

    def _plain(self, response: str) -> str:
        check_length(response)
        return plain_characters(response)

    @abstractmethod
    def _read(self, text: str, rules: Rules) -> Reading: ...

    @abstractmethod
    def _mark(self, text: str, rules: Rules) -> Result: ...

    @abstractmethod
    def _tree(self, text: str, rules: Rules) -> Node | None: ...

    def _wrong_answers(self, rules: Rules) -> Iterable[tuple[str, str]]:
        return ()


def wrong_form(form: str, earned: Result, rules: Rules) -> Result:
    """For a response that would have `earned` credit, but is not in `form` or is the question typed back."""
    opening = "That has the right value, but" if earned.verdict == "correct" else "That is close, but"
    if form:
        message = f"{opening} not the form asked for. {FORMS[form].advice}"
    else:
        message = f"{opening} it is what the question gave you. Work it out or rewrite it, as asked."
    result = diagnosed("wrong-form", rules, message)
    return result if (result.score or 0) <= (earned.score or 0) else replace(earned, message=message)


def no_value(reason: NoValue, notes: tuple[str, ...], text: str, start: int) -> ExpressionError:
    comma = "".join(f" {note}" for note in notes if note.startswith("The comma"))
    return ExpressionError(
        f"That cannot be marked, because {reason}.{comma or ' Check what you typed.'}",
        len(text) - len(text[start:].lstrip()),
    )


def answer_start(text: str, subject: str) -> int:
    """Where the answer begins, after any leading `=`, `y =` or `y ≈`."""
    left, roughly, _ = text.partition("≈")
    if roughly and subject and _bare(left) == _bare(subject):
        return len(left) + 1
    if "=" not in text:
        return 0
    left = text[: text.index("=")]
    if left.count("(") > left.count(")"):  # log(x, base = 2)
        return 0
    if not left.strip() or (subject and _bare(left) == _bare(subject)):
        return len(left) + 1
    allowed = f"{subject} = followed by the answer, or just the answer" if subject else "just the answer"
    raise ExpressionError(f"Type {allowed}, with no working. Keep only what follows the last =.", len(left))


def _bare(subject: str) -> str:
    """ŷ, y_hat and y are one subject. So are ln(y) and log y, and R² and R^2."""
    return _PUNCTUATION.sub("", on_the_line(subject).replace("ŷ", "y").lower()).replace("log", "ln")
