"""A variant: one draw of a question, as self-contained JSON, so that old work never depends on a seed."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from question_bank.grading import DEFAULT_RULES, Result, Rules
from question_bank.language.stored import StoredValues
from question_bank.parts import AnyPart
from question_bank.parts.base import ALSO_ACCEPTED, right


class Step(BaseModel):
    """A prompt, in Markdown with a `[[slot]]` for each of its parts."""

    model_config = ConfigDict(frozen=True)

    prompt: str
    parts: dict[str, AnyPart]

    def mark(self, responses: Mapping[str, str], rules: Rules = DEFAULT_RULES) -> dict[str, Result]:
        """Mark the parts that have a response. A part may earn credit by following from an earlier one."""
        results: dict[str, Result] = {}
        for name, part in self.parts.items():
            if name in responses:
                result = part.mark(responses[name], rules)
                if result.diagnosis in part.accepted:
                    result = replace(right(ALSO_ACCEPTED), matched=result.matched)
                if result.verdict in ("incorrect", "partial"):
                    result = self._follow_through(name, responses, rules) or result
                results[name] = result
        return results

    def feedback(self, name: str, result: Result) -> str:
        return self.parts[name].feedback(result)

    def _follow_through(self, name: str, responses: Mapping[str, str], rules: Rules) -> Result | None:
        part = self.parts[name]
        earlier = {}
        for source in part.follows:
            if (
                source not in responses
                or (tree := self.parts[source].response_tree(responses[source], rules)) is None
            ):
                return None
            earlier[source] = tree
        return part.follow_through(responses[name], earlier, rules) if earlier else None


class Variant(Step):
    """`prompt`, `exhibits` and the public fields of `parts` may be shown at once. The rest is secret."""

    format: Literal[1] = 1
    question: str
    revision: str
    skill: str
    title: str
    scenario: str | None
    exhibits: dict[str, dict[str, Any]]
    hints: tuple[str, ...]
    solution: str
    steps: tuple[Step, ...]
    values: StoredValues = StoredValues()

    @property
    def source_revision(self) -> str:
        """The question's own revision. Each edit of the keys adds a mark of its own after a plus sign."""
        return self.revision.partition("+")[0]

    @property
    def fingerprint(self) -> str:
        """The same for two variants that show the same, whatever the order of their options."""
        options = sorted(text for part in self.parts.values() for _, text in part.options)
        shown = json.dumps([self.prompt, self.exhibits, options], sort_keys=True)
        return hashlib.sha256(shown.encode()).hexdigest()[:32]

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Variant:
        return cls.model_validate(stored)
