"""Questions on logarithms, percent change and regression, and the grader that marks them. See docs/python.md.

>>> from question_bank import check
>>> check({"key": "ln(x) + ln(y)", "variables": {"x": "positive", "y": "positive"}}, "log(xy)").verdict
'correct'
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from question_bank.grading import Key, PartError, Reading, Result, Rules, prepare
from question_bank.grading.results import DEFAULT_RULES

if TYPE_CHECKING:
    from question_bank.variant import Variant

__all__ = ["Key", "PartError", "Reading", "Result", "Rules", "check", "draw", "prepare", "questions"]


def check(part: Mapping[str, Any], response: str, rules: Rules = DEFAULT_RULES) -> Result:
    """Mark one response. To mark many against one part, `prepare` it once."""
    return prepare(part).mark(response, rules)


# The bank is imported on first use: it needs pydantic and NumPy, and checking an answer does not.


def questions() -> list[str]:
    """The ids of the built-in questions."""
    from question_bank.bank import builtin

    return sorted(builtin().questions)


def draw(question: str, seed: int, style: str = "r", scenario: str | None = None) -> Variant:
    """A variant of a built-in question. The same arguments give the same variant."""
    from question_bank import generation
    from question_bank.bank import builtin

    if question not in builtin().questions:
        raise LookupError(f"There is no question called {question!r}. `questions()` lists them.")
    return generation.draw(builtin(), question, seed, style, scenario)
