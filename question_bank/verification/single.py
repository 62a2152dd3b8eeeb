"""Faults that show in a single variant."""

import json
import re
from collections.abc import Iterator

from question_bank import exhibits, expressions, markup
from question_bank.grading import prepare
from question_bank.language.errors import at
from question_bank.parts import Part
from question_bank.parts.choice import ChoicePart
from question_bank.parts.expression import ExpressionPart
from question_bank.parts.written import WrittenPart
from question_bank.variant import Variant

_LEFTOVERS = {
    "a leftover placeholder": re.compile(r"\{\{\s*[A-Za-z][^{}\\]*\}\}|\{\{ | \}\}"),
    "broken maths, outside \\( \\)": re.compile(r"\\[A-Za-z()\[\]]+"),
    "two signs in a row (use .signed or .bracketed)": re.compile(r"[+−]\s+−\s*\d"),
}
MAX_VARIANT_BYTES = 500_000
_CODE = re.compile(r"`[^`]*`")


def variant_faults(variant: Variant) -> Iterator[str]:
    """Raises `AuthorError` for maths that cannot be typeset."""
    # What gets marked is the variant as it comes back from storage.
    stored = variant.to_json()
    if len(json.dumps(stored)) > MAX_VARIANT_BYTES:
        yield f"a variant is larger than {MAX_VARIANT_BYTES // 1000} kB; give each student a smaller sample"
        return
    variant = Variant.from_json(stored)
    texts = [
        ("prompt", variant.prompt),
        ("solution", variant.solution),
        *(("hints", hint) for hint in variant.hints),
    ]
    owners = {"": variant, **{f"steps.{number}.": step for number, step in enumerate(variant.steps, 1)}}
    for prefix, owner in owners.items():
        texts.append((f"{prefix}prompt", owner.prompt))
        for name, part in owner.parts.items():
            key = f"{prefix}parts.{name}"
            texts += [(key, text) for text in _texts_of(part)]
            yield from (f"{key}: {fault}" for fault in _marking_faults(part))
    for key, text in dict.fromkeys(texts):
        with at(key):
            markup.to_html(text)
        plain = markup.spell_out_maths(_CODE.sub("", text))
        yield from (f"{key}: {fault}" for fault, pattern in _LEFTOVERS.items() if pattern.search(plain))
    for name, data in variant.exhibits.items():
        if not any(f"[[{name}]]" in text for _, text in texts):
            yield f"exhibits.{name}: never shown; put {{{{ {name} }}}} in the prompt"
        if not exhibits.to_text(data) or not exhibits.to_html(data, "exhibit"):
            yield f"exhibits.{name}: it is empty"


def _texts_of(part: Part) -> Iterator[str]:
    yield from (part.shown_answer(), *part.notes.values(), *(text for _, text in part.options))
    if isinstance(part, ChoicePart):
        yield from (option.why for option in part.keys.values())
    if isinstance(part, WrittenPart):
        yield part.rubric_feedback(())


def _marking_faults(part: Part) -> Iterator[str]:
    if isinstance(part, WrittenPart):
        wanted = {criterion.about for criterion in part.rubric.values()}
        for pointer in part.pointers(part.answer()):
            if pointer.about in wanted and pointer.state != "agrees":
                yield f"the model answer's {pointer.about} is not found to agree with the key"
    elif part.mark(part.answer()).score != 1:
        yield "the shown answer does not score"
    for diagnosis, response in part.wrong_answers().items():
        result = part.mark(response)
        if result.verdict == "correct" or result.diagnosis != diagnosis:
            yield f"the answer for the mistake {diagnosis} is not diagnosed as that"
    if isinstance(part, ExpressionPart) and (original := part.check.get("original")):
        if any(part.mark(typed).score for typed in (original, f"({original}) + 0", f"1*({original})")):
            yield "typing the question back scores; demand a form"
        by_value = prepare({"key": original, "variables": part.check.get("variables", {})})
        if by_value.mark(part.check["key"]).verdict != "correct":
            yield "the key differs in value from equals"


def identity_faults(variant: Variant) -> Iterator[str]:
    """A second opinion, from SymPy, on each key that claims to equal what the prompt shows."""
    for name, part in variant.parts.items():
        if isinstance(part, ExpressionPart) and "original" in part.check:
            from question_bank.expressions.symbolic import refutes

            key, original = (expressions.parse_formula(part.check[side]) for side in ("key", "original"))
            if refutes(key, original, part.check.get("variables", {})):
                yield f"parts.{name}: SymPy refutes that the key is the same as equals"
