"""A part as the boxes that an LMS has: a number within ranges, a list of options, or an essay."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from question_bank.grading import Rules
from question_bank.grading.numbers.key import NumberKey
from question_bank.interchange.bands import Band, bands_of
from question_bank.markup import SLOT
from question_bank.parts import Part
from question_bank.parts.change import ChangePart
from question_bank.parts.choice import ChoicePart
from question_bank.parts.expression import ExpressionPart
from question_bank.parts.interval import IntervalPart
from question_bank.parts.number import NumberPart
from question_bank.parts.typed import Line, TypedPart
from question_bank.parts.written import WrittenPart
from question_bank.variant import Variant

# Both systems keep a range's ends as floats, which hold about sixteen digits.
_MOST_DIGITS = 12
_NEEDS_A_PERSON = {
    "expression": "is a formula",
    "derivation": "is a derivation",
    "written": "is in the student's own words",
}


@dataclass(frozen=True)
class NumberBox:
    bands: list[Band]
    unit: str
    instruction: str

    @property
    def answer(self) -> Decimal:
        return self.bands[0].low

    @property
    def right(self) -> list[Band]:
        return [band for band in self.bands if band.score == 1]


@dataclass(frozen=True)
class Option:
    text: str  # Markdown, as is the feedback
    right: bool
    feedback: str = ""


@dataclass(frozen=True)
class ChoiceBox:
    options: list[Option]
    several: bool = False
    is_menu: bool = False  # short and without maths, so that it can drop down


@dataclass(frozen=True)
class EssayBox:
    reason: str  # follows the part's name
    instruction: str


Box = NumberBox | ChoiceBox | EssayBox


def parts_in_order(variant: Variant) -> dict[str, Part]:
    """As the prompt shows them."""
    return {name: variant.parts[name] for name in SLOT.findall(variant.prompt) if name in variant.parts}


def boxes_of(part: Part, rules: Rules) -> list[Box]:
    """A change comes as one signed number, in its own unit."""
    match part:
        case ChoicePart():
            return [_choice(part)]
        case IntervalPart():
            ends = zip(part.ends, ("lower", "upper"), strict=True)
            return [_number(end, rules, part.unit, f"the {which} end") for end, which in ends]
        case ChangePart():
            return [_number(part, rules, dict(part.options)[part.check["unit"]], "negative if it is lower")]
        case NumberPart():
            return [_number(part, rules, part.unit)]
        case ExpressionPart() if _is_a_plain_number(part):
            kept: Line = {
                name: part.check[name] for name in ("key", "also", "mistakes") if name in part.check
            }
            check = {**kept, "kind": "number", "tolerance": 0}
            return [_number(NumberPart(label=part.label, check=check, notes=part.notes), rules, "")]
    return [EssayBox(_NEEDS_A_PERSON[part.kind], part.instruction)]


def differences(parts: Iterable[Part], system: str, by_kind: Mapping[str, str]) -> list[str]:
    """How marking differs in any LMS, and then in this one. `by_kind` has what follows a part's name."""
    notes = []
    for part in parts:
        named = f"The part “{part.label}”"
        if part.follows:
            notes.append(f"{named} earns nothing in {system} for following from an earlier wrong answer.")
        if isinstance(part, ExpressionPart) and _is_a_plain_number(part):
            notes.append(f"{named} takes only a decimal number in {system}, and no fraction.")
        if isinstance(part, IntervalPart):
            notes.append(f"{named} asks for its lower end first, since {system} cannot take either order.")
        if part.kind in by_kind:
            notes.append(f"{named} {by_kind[part.kind]}")
    return notes


def unmarkable(part: Part, box: EssayBox, system: str, essays: bool) -> str:
    outcome = "An essay, for you to mark" if essays else "Left out"
    return f"{outcome}: the part “{part.label}” {box.reason}, which {system} cannot mark."


def marking_guide(part: Part, rules: Rules) -> str:
    """Markdown for whoever marks by hand."""
    guide = part.shown_answer(rules)
    if isinstance(part, WrittenPart):
        guide += "\n\n" + "\n".join(
            f"- {each.text} ({part.share_for([name])} of the part)" for name, each in part.rubric.items()
        )
    return guide


def _is_a_plain_number(part: ExpressionPart) -> bool:
    """Neither system reads a fraction, so only a key that is written in decimals can go in a number's box."""
    is_simple = part.check.get("form") == "number" and not part.check.keys() & {"approximate", "tolerance"}
    formulas = str([part.check.get("also"), *part.check.get("mistakes", {}).values()])
    has_variables = any(re.search(rf"\b{name}\b", formulas) for name in part.check.get("variables", ()))
    return is_simple and not has_variables and bool(re.fullmatch(r"-?[\d.]+", part.answer()))


def _number(part: TypedPart, rules: Rules, unit: str, which: str = "") -> Box:
    key = part.key
    assert isinstance(key, NumberKey)
    wanted = key.solutions.wanted[0].amount
    instruction = ", ".join(filter(None, (which, part.instruction)))
    if not isinstance(wanted, Decimal):
        return EssayBox("has a word for its answer", instruction)
    if key.form not in ("", "number"):
        return EssayBox("must be in a given form", instruction)
    if len(key.precision.rounded(wanted).normalize().as_tuple().digits) > _MOST_DIGITS:
        return EssayBox(f"needs over {_MOST_DIGITS} digits", instruction)
    # The form's wording offers fractions, which neither system reads.
    asked = instruction.replace(key.instruction, key.precision.instruction)
    return NumberBox(bands_of(part, rules), unit, f"{asked}; type only a number" if asked else "a number")


def _choice(part: ChoicePart) -> ChoiceBox:
    options = []
    for id, text in part.options:
        key = part.keys[id]
        why = "" if key.right else f"{key.why} {part.notes.get(key.mistake or '', '')}".strip()
        options.append(Option(text, key.right, why))
    return ChoiceBox(options, several=part.kind == "choices")


def size_and_menu(part: ChangePart, signed: NumberBox) -> list[Box]:
    """A change as its size, and one menu of units with directions, so that neither is given away."""
    is_fall = signed.answer < 0
    sizes = [band.negated() if is_fall else band for band in signed.bands]
    instruction = signed.instruction.replace("negative if it is lower", "the size")
    menu = [
        Option(f"{words} {direction}", (unit, direction) == (part.check["unit"], part.directions[is_fall]))
        for unit, words in part.options
        for direction in part.directions
    ]
    return [replace(signed, bands=sizes, unit="", instruction=instruction), ChoiceBox(menu, is_menu=True)]
