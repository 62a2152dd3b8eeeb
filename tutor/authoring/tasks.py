"""What the sandbox does with an unverified file."""

import json
import random
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, TypedDict

from question_bank.bank import Bank, builtin
from question_bank.generation import draw
from question_bank.grading import Rules
from question_bank.language.errors import AuthorError
from question_bank.locating import line_of
from question_bank.variant import Variant
from question_bank.verification import verify
from question_bank.verification.single import MAX_VARIANT_BYTES, variant_faults
from question_bank.verification.trials import check_samples, try_questions

MOST_FAULTS = 20
_TRIES = 8


class Fault(TypedDict):
    message: str
    line: int | None


def unlocated(cause: str | Exception) -> Fault:
    """A fault that no one line of the file is to blame for."""
    return Fault(message=str(cause), line=None)


@dataclass(frozen=True)
class Draft:
    path: str
    files: Mapping[str, bytes]  # its own, and the course's published ones that it bears on

    @property
    def name(self) -> str:
        return PurePath(self.path).stem

    @property
    def is_scenario(self) -> bool:
        return self.path.startswith("scenarios/")

    def bank(self) -> Bank:
        return builtin().including(self.files)

    def located(self, faults: Iterable[str]) -> list[Fault]:
        text = self.files[self.path].decode()
        return [Fault(message=fault[:500], line=line_of(text, fault)) for fault in [*faults][:MOST_FAULTS]]

    def explained(self, error: AuthorError) -> list[Fault]:
        if error.file in ("", self.path):
            return self.located([str(AuthorError(error.message, error.key))])
        return [unlocated(f"this would break {error}"[:500])]


def preview(draft: Draft, seed: int, style: str) -> tuple[dict[str, Any] | None, list[Fault]]:
    """One variant with its `wrong` answers, if it can be shown, and its faults.

    A scenario is shown in a question that suits it."""
    try:
        bank = draft.bank()
        if draft.is_scenario:
            variant = _on_scenario(bank, draft.name, seed, style)
        else:
            variant = draw(bank, draft.name, seed, style)
        faults, stored = draft.located(variant_faults(variant)), variant.to_json()
        stored["wrong"] = [list(part.wrong_answers().items()) for part in variant.parts.values()]
        return (stored if len(json.dumps(stored)) <= MAX_VARIANT_BYTES else None), faults
    except AuthorError as error:
        return None, draft.explained(error)


def mark(stored: dict[str, Any], responses: Mapping[str, str], rules: Rules) -> dict[str, dict[str, Any]]:
    variant = Variant.from_json(stored)
    return {
        name: {
            "verdict": result.verdict,
            "diagnosis": result.diagnosis,
            "feedback": variant.feedback(name, result),
        }
        for name, result in variant.mark(responses, rules).items()
        if result.verdict != "invalid"
    }


def check(draft: Draft) -> dict[str, Any]:
    """A report: `faults`, and a question's `variants` and `keep_rate` or a scenario's `trials`."""
    try:
        bank = draft.bank()
        if not draft.is_scenario:
            report = verify(bank, draft.name)
            faults = draft.located(report.faults)
            return {"faults": faults, "variants": report.variants, "keep_rate": report.keep_rate}
        trials = try_questions(bank, draft.name)
    except AuthorError as error:
        return {"faults": draft.explained(error)}
    broken = [
        f"this would break the question {id}: {why}"
        for id, question in bank.questions.items()
        if question.scenario and draft.name in question.scenario.only
        if (why := bank.unsuited(question, draft.name) or trials[id])
    ]
    return {"faults": draft.located(broken), "trials": trials}


def _on_scenario(bank: Bank, name: str, seed: int, style: str) -> Variant:
    check_samples(bank, name)
    suited = [id for id, question in bank.questions.items() if bank.unsuited(question, name) is None]
    for id in random.Random(seed).sample(suited, min(len(suited), _TRIES)):
        with suppress(AuthorError):
            return draw(bank, id, seed, style, name)
    raise AuthorError("no question could be drawn on these data")
