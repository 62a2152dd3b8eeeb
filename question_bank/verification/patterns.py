"""Faults that show only across many variants: ways to score without knowing the subject."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt

from question_bank import expressions, markup
from question_bank.parts import Part
from question_bank.parts.choice import ChoiceDeclaration, ChoicePart
from question_bank.parts.typed import TypedDeclaration
from question_bank.parts.written import WrittenPart
from question_bank.plain import describe
from question_bank.question import Question
from question_bank.variant import Variant

# With fewer variants than this, a pattern may be luck.
ENOUGH_VARIANTS = 20
_FEWEST_PROMPTS = 8
_CONSTANT_GUESSES = ("0", "1", "100")
# An option stands out when it is this much longer, or shorter, than every other.
_STANDS_OUT = 1.15


def pattern_faults(question: Question, variants: Sequence[Variant]) -> Iterator[str]:
    if len(variants) < ENOUGH_VARIANTS:
        return
    if len({describe(variant)["prompt"] for variant in variants[: 2 * ENOUGH_VARIANTS]}) < _FEWEST_PROMPTS:
        yield f"fewer than {_FEWEST_PROMPTS} different prompts; vary more"
    if len({variant.solution for variant in variants}) == 1:
        yield "solution: it is the same in every variant; work it in the variant's own numbers"
    for name, declaration in question.parts.items():
        parts = [variant.parts[name] for variant in variants]
        faults = list(_guess_faults(parts))
        if isinstance(declaration, ChoiceDeclaration):
            faults += _option_faults(declaration, [part for part in parts if isinstance(part, ChoicePart)])
        elif isinstance(declaration, TypedDeclaration) and len(parts) >= 2 * ENOUGH_VARIANTS:
            keyed = (part.size if isinstance(part, WrittenPart) else part for part in parts)
            unseen = set(declaration.mistakes).difference(*(part.wrong_answers() for part in keyed))
            faults += [f"the mistake {id} always meets the key or another mistake" for id in sorted(unseen)]
        yield from (f"parts.{name}: {fault}" for fault in faults)


def _too_often(count: int, total: int, fair_share: float) -> bool:
    """More than the fair share by a margin that luck does not reach (three standard errors)."""
    return count / total > min(fair_share + 3 * sqrt(fair_share * (1 - fair_share) / total), 0.999)


def _guess_faults(parts: Sequence[Part]) -> Iterator[str]:
    answer, count = Counter(part.shown_answer() for part in parts).most_common(1)[0]
    if _too_often(count, len(parts), 0.6):
        how_often = "always" if count == len(parts) else "nearly always"
        yield f"'{markup.to_plain(answer)}' is {how_often} right; vary the answer"
    elif parts[0].kind == "number":
        for guess in _CONSTANT_GUESSES:
            if _too_often(sum(bool(part.mark(guess).score) for part in parts), len(parts), 0.3):
                yield f"the constant guess {guess} earns credit too often"


def _option_faults(declaration: ChoiceDeclaration, parts: Sequence[ChoicePart]) -> Iterator[str]:
    shown = Counter(option.name for part in parts for option in part.keys.values())
    right = Counter(option.name for part in parts for option in part.keys.values() if option.right)
    for name, option in declaration.options.items():
        # An option with no condition is a fixed member of a pool, true or false by design.
        conditional = expressions.names(option.right_if) and shown[name] >= 2 * ENOUGH_VARIANTS
        if conditional and right[name] in (0, shown[name]):
            yield f"the option {name} is {'always' if right[name] else 'never'} right"
    if declaration.kind == "choices":
        return
    fair_share = min(1 / len(parts[0].options) + 0.2, 0.6)
    lengths = [_lengths(part) for part in parts]
    clues = {
        "is the longest": sum(own > _STANDS_OUT * max(others) for own, others in lengths),
        "is the shortest": sum(own * _STANDS_OUT < min(others) for own, others in lengths),
    }
    if not declaration.shuffle:
        clues["is in the same place"] = Counter(part.answer() for part in parts).most_common(1)[0][1]
    for clue, count in clues.items():
        if _too_often(count, len(parts), fair_share):
            yield f"the right option {clue} too often"


def _lengths(part: ChoicePart) -> tuple[int, list[int]]:
    lengths = {id: len(markup.to_plain(text)) for id, text in part.options}
    return lengths.pop(part.answer()), list(lengths.values())
