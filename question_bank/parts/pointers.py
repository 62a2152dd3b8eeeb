"""Finds the size, unit, direction and causal wording in an English sentence, for a marker to weigh.

These are patterns of words, with no grasp of meaning, so they say "unsure" wherever they could mislead.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from question_bank import expressions
from question_bank.grading import Rules, prepare
from question_bank.language.wording import SHORT_DIGITS, to_places
from question_bank.parts.number import UNIT_NAMES, NumberPart

About = Literal["size", "unit", "direction", "cause"]
State = Literal["agrees", "differs", "unsure", "absent"]
Span = tuple[int, int]


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


_NUMBER = re.compile(r"(?<![\w.])(?P<minus>[-−–])?[$£€]?(?P<digits>\d+(?:[.,]\d+)*|\.\d+)")
_UNITS = {
    "points": r"(?:percentage|percent|%)[\s-]?points?\b|p\.?p\b\.?|points?\b",
    "percent": r"%|per\s?cent\b|pct\b",
    "factor": r"times\b|[x×](?!\w)|fold\b",
    "log units": r"log[\s-](?:units?|points?)\b",
    "units": r"units?\b",
}
_UP = _words(
    r"higher|more|greater|larger|bigger|longer|heavier|above|up|increas\w+|ris(?:e|es|ing)|rose|rais\w+"
    r"|gr[eo]w\w*|gain\w*|boost\w*"
)
_DOWN = _words(
    r"lower\w*|less|fewer|smaller|shorter|lighter|below|down|decreas\w+|fall\w*|fell|drop\w*|declin\w+"
    r"|reduc\w+|shrink\w*|los(?:s|e|es)|cuts?"
)
_CAUSAL = _words(
    r"caus\w+|(?:leads?|led|leading) to|result(?:s|ed|ing)? in|because of|due to|as a result|impacts?"
    r"|(?:effect|influence) (?:of|on)|affects?|brings? about|makes?|produces?|drives?|raises?|boosts?|lowers"
    # With an object, as in "schooling increases pay", but not "pay increases by".
    r"|(?:increases|decreases|reduces|improves|cuts)(?=\s+(?!(?:by|with|from|to|in|as|when|of|on|and|about|is"
    r"|for|if|roughly|around|approximately|per|at)\b)[a-z])"
)
_DENIAL = _words(r"not|no|never|cannot|without|\w+n['’]t")
_ASSOCIATION = _words(
    r"associat\w+|predict\w+|expected|tends? to|go(?:es)? with|correlat\w+|linked|on average"
)
_CLAUSE_END = re.compile(r"[.;!?,](?!\d)|\bbut\b")
# A sentence may round more than a box would, but "about 10%" is not 7.8%.
_ROUGHLY = Decimal("0.05")


@dataclass(frozen=True)
class Pointer:
    about: About
    state: State
    note: str
    spans: tuple[Span, ...] = ()
    diagnosis: str | None = None


@dataclass(frozen=True)
class _Figure:
    amount: Decimal  # without its sign
    is_negative: bool
    span: Span
    unit: str | None
    unit_span: Span


def find_pointers(text: str, size: NumberPart, model: str, is_causal: bool, rules: Rules) -> list[Pointer]:
    key = expressions.value(expressions.parse_formula(size.check["key"]))
    # The model answer's other figures, such as the step in the predictor or an interval's ends.
    context = {each.amount for each in _figures(model, size, Rules())}
    sized = [(each, _size(each, size, key, rules)) for each in _figures(text, size, rules)]
    sized = [pair for pair in sized if pair[1].state == "agrees" or pair[0].amount not in context]
    cause = _cause(text, is_causal)
    if not sized:
        return [
            Pointer(
                "size", "absent", f"No figure for the effect was found. The key is {size.shown_answer()}."
            ),
            Pointer("unit", "absent", "There is no figure to have a unit."),
            _direction(text, None, key),
            cause,
        ]
    ranks = {"agrees": 0, "unsure": 1, "differs": 2}
    # The effect usually follows the step, which may be the same number.
    figure, pointer = min(
        sized[::-1], key=lambda pair: (ranks[pair[1].state], not pair[1].diagnosis, not pair[0].unit)
    )
    return [pointer, _unit(figure, size, key), _direction(text, figure, key), cause]


def _figures(text: str, size: NumberPart, rules: Rules) -> list[_Figure]:
    own = [word for word in (size.check.get("unit"), *size.check.get("unit_words", ())) if word]
    units = {"log units": _UNITS["log units"], **_UNITS}
    if own and own[0] not in UNIT_NAMES:
        units = {own[0]: "|".join(re.escape(word.removesuffix("s")) + "s?" for word in own), **units}
    reader, figures = prepare({"kind": "number", "key": "1"}), []
    for found in _NUMBER.finditer(text):
        if (tree := reader.response_tree(found["digits"], rules)) is None:
            continue
        unit, unit_span = None, found.span()
        if set(found[0]) & set("$£€"):
            unit = own[0] if own and own[0] not in UNIT_NAMES else "money"
        for name, pattern in units.items():
            if after := re.compile(rf"[\s-]?({pattern})", re.IGNORECASE).match(text, found.end()):
                unit, unit_span = name, after.span(1)
                break
        if text[: found.start()].lower().endswith(("factor of ", "multiplied by ")):
            unit = unit or "factor"
        figures.append(_Figure(expressions.value(tree), bool(found["minus"]), found.span(), unit, unit_span))
    return figures


def _size(figure: _Figure, size: NumberPart, key: Decimal, rules: Rules) -> Pointer:
    amount, spans, shown = figure.amount, (figure.span,), size.shown_answer()
    if _is_factor_for(figure, size, key):
        return Pointer("size", "agrees", f"This is the key, {shown}, as a factor.", spans)
    result = size.mark(f"{amount.copy_sign(key):f}", Rules(closeness=rules.closeness))
    if result.verdict == "correct":
        how = " by the rule of thumb" if result.matched == "approximate" else ""
        return Pointer("size", "agrees", f"This matches the key, {shown}{how}.", spans)
    if _is_rounding(amount, abs(key)):
        return Pointer("size", "unsure", f"This is the key, {shown}, rounded further.", spans)
    state: State = "unsure" if result.score else "differs"
    return Pointer("size", state, f"The key is {shown}.", spans, result.diagnosis)


def _is_rounding(amount: Decimal, target: Decimal, scale: Decimal | None = None) -> bool:
    places = min(max(0, -int(amount.as_tuple().exponent)), SHORT_DIGITS)
    return to_places(target, places) == amount and abs(amount - target) <= _ROUGHLY * (scale or target)


def _is_factor_for(figure: _Figure, size: NumberPart, key: Decimal) -> bool:
    is_factor = figure.unit == "factor" and size.check.get("unit") == "percent"
    return is_factor and _is_rounding(figure.amount, 1 + key / 100, abs(key) / 100)


def _unit(figure: _Figure, size: NumberPart, key: Decimal) -> Pointer:
    wanted, spans = size.check.get("unit"), (figure.unit_span,)
    if not wanted or figure.unit == wanted or _is_factor_for(figure, size, key):
        return Pointer("unit", "agrees", "The unit suits the key.", spans)
    name = "percentage points" if wanted == "points" else wanted
    if figure.unit is None:
        return Pointer("unit", "absent", f"No known unit follows the figure. The key is in {name}.")
    return Pointer("unit", "differs", f"The key is in {name}.", spans)


def _direction(text: str, figure: _Figure | None, key: Decimal) -> Pointer:
    wanted = "lower" if key < 0 else "higher"
    start, end = _clause(text, figure.span[0]) if figure else (0, len(text))
    words = [
        (found.span(), way)
        for way, pattern in (("higher", _UP), ("lower", _DOWN))
        for found in pattern.finditer(text, start, end)
    ]
    note = f"The key is {wanted}."
    if figure is None:
        return Pointer("direction", "unsure" if words else "absent", note, tuple(span for span, _ in words))
    if figure.unit == "factor":
        way = "lower" if figure.amount < 1 else "higher"
        return Pointer("direction", "agrees" if way == wanted else "differs", note, (figure.span,))
    if not words:
        if not figure.is_negative:
            return Pointer("direction", "absent", f"No direction was found by the figure. {note}")
        return Pointer("direction", "agrees" if key < 0 else "differs", note, (figure.span,))
    span, way = min(
        words, key=lambda word: max(word[0][0] - figure.unit_span[1], figure.span[0] - word[0][1])
    )
    if figure.is_negative:
        return Pointer("direction", "unsure", f"It has both a minus sign and a word. {note}", (span,))
    return Pointer("direction", "agrees" if way == wanted else "differs", note, (span,))


def _cause(text: str, is_causal: bool) -> Pointer:
    causal = list(_CAUSAL.finditer(text))
    claims = [
        each for each in causal if not _DENIAL.search(text, _clause(text, each.start())[0], each.start())
    ]
    if spans := tuple(each.span() for each in claims):
        if is_causal:
            return Pointer("cause", "agrees", "This is causal wording, which the study supports.", spans)
        return Pointer("cause", "differs", "This may claim a cause, which the study cannot show.", spans)
    if spans := tuple(each.span() for each in (*causal, *_ASSOCIATION.finditer(text))):
        return Pointer("cause", "agrees", "No claim of a cause was found.", spans)
    return Pointer("cause", "unsure", "No wording of cause or of association was found.")


def _clause(text: str, position: int) -> Span:
    ends = [found.end() for found in _CLAUSE_END.finditer(text)]
    start = max((end for end in ends if end <= position), default=0)
    return start, min((end for end in ends if end > position), default=len(text))
