"""A rule is one textbook formula with its approximation and its mistakes, written once for all questions."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from question_bank.expressions import Node, substitute
from question_bank.language.declaration import Declaration, Formula, Id, Name, Text
from question_bank.language.errors import AuthorError


class Mistake(Declaration):
    """The formula that a misconception leads to, and what to say in place of the catalogue's explanation."""

    formula: Formula
    feedback: Text | None = None


def _in_full(written: Any) -> Any:
    return written if isinstance(written, dict | Mistake) else {"formula": written}


Mistakes = dict[Id, Annotated[Mistake, BeforeValidator(_in_full)]]


class Rule(Declaration):
    inputs: tuple[Name, ...]
    key: Formula
    approximate: Formula | None = None
    also: tuple[Formula, ...] = ()
    unit: Text | None = None
    mistakes: Mistakes = {}

    def applied(self, given: Mapping[str, Node]) -> Rule:
        if set(given) != set(self.inputs):
            raise AuthorError(f"this rule needs exactly these inputs: {', '.join(self.inputs)}", "given")
        mistakes = {
            id: mistake.model_copy(update={"formula": substitute(mistake.formula, given)})
            for id, mistake in self.mistakes.items()
        }
        approximate = None if self.approximate is None else substitute(self.approximate, given)
        key, also = substitute(self.key, given), tuple(substitute(formula, given) for formula in self.also)
        return self.model_copy(
            update={"key": key, "approximate": approximate, "also": also, "mistakes": mistakes}
        )
