"""A variant as plain text and plain data, for the terminal and for other programs."""

from typing import Any

from question_bank import exhibits, markup
from question_bank.parts import Part
from question_bank.parts.change import ChangePart
from question_bank.parts.expression import ExpressionPart
from question_bank.parts.number import NumberPart
from question_bank.variant import Step, Variant


def describe(variant: Variant) -> dict[str, Any]:
    """Everything about a variant, its keys included."""
    shown = {name: exhibits.to_text(data) for name, data in variant.exhibits.items()}
    return {
        "id": variant.question,
        "scenario": variant.scenario,
        **_describe_step(variant, shown),
        "hints": [markup.to_plain(hint, shown) for hint in variant.hints],
        "solution": markup.to_plain(variant.solution, shown),
        "steps": [_describe_step(step, shown) for step in variant.steps],
    }


def _describe_step(step: Step, shown: dict[str, str]) -> dict[str, Any]:
    blanks = {name: _blank(name, part) for name, part in step.parts.items()}
    return {
        "prompt": markup.to_plain(step.prompt, shown | blanks).strip(),
        "parts": [_describe_part(name, part) for name, part in step.parts.items()],
    }


def _describe_part(name: str, part: Part) -> dict[str, Any]:
    described = {"name": name, "kind": part.kind, "answer": part.answer(), "wrong": part.wrong_answers()}
    return described | {"check": part.check} if isinstance(part, NumberPart | ExpressionPart) else described


def _blank(name: str, part: Part) -> str:
    about = "; ".join(filter(None, (part.unit, part.instruction)))
    blank = f"[{name}: {about}]" if about else f"[{name}]"
    if isinstance(part, ChangePart):
        return f"{blank} [{' / '.join(text for _, text in part.options)}] [{' / '.join(part.directions)}]"
    options = "".join(f"  {id}) {markup.to_plain(text)}\n" for id, text in part.options)
    return f"{blank}\n{options}" if options else blank
