"""Peels the words off both ends of a typed number, as in "down about 4.6 percent", and reads them."""

from typing import NamedTuple

from question_bank.expressions import ExpressionError
from question_bank.grading.numbers.units import STANDARD, WORD, Meaning, Phrase, phrase_book

_LONGEST_PHRASE = 6

# The units that each kind of part can make sense of, and how it asks for its own.
_UNDERSTOOD = {
    "percent": ("percent", "points", "proportion"),
    "points": ("points", "percent"),
    "proportion": ("proportion", "percent", "points"),
    "factor": ("factor", "percent"),
}
_REQUESTS = {
    "percent": "Give a percent, such as 12.5% or 12.5% lower.",
    "points": "Give a number of points, such as 12.5 or 12.5 pp.",
    "proportion": "Give a proportion, such as 0.125.",
    "factor": "Give a factor: how many times as large, such as 1.5 or 0.75.",
    "": "Give just the number, with no unit.",
}


class Peeled(NamedTuple):
    bare: str  # the text with its words blanked out, so that positions stay true
    unit: str
    direction: str
    scale: int  # the zeros of a typed "thousand" or "million"
    places: dict[Meaning, int]  # where each meaning was found


class Wording:
    def __init__(self, unit: str, other_words: tuple[str, ...]) -> None:
        self.unit = unit
        self.book = phrase_book(unit, other_words)
        self.request = _REQUESTS.get(unit) or f"Give a number in {unit}."

    def peel(self, text: str, start: int) -> Peeled:
        found = list(WORD.finditer(text, start))
        words = tuple([each.group().lower() for each in found])
        places: dict[Meaning, int] = {}
        low, high, sign = 0, len(words), ""
        while phrase := self._longest(words[max(0, high - _LONGEST_PHRASE) : high], at_end=True):
            high -= len(phrase)
            meaning = self.book[phrase]
            if meaning in places and (meaning.isdigit() or meaning == "percent"):
                raise ExpressionError(f"The unit is given twice. {self.request}", places[meaning])
            places[meaning] = found[high].start()
        if high > 1 and words[0] in ("-", "+") and self.book.get(words[1:2]) == "own":
            sign, low = words[0], 1  # -$5
        while phrase := self._longest(words[low : min(high, low + _LONGEST_PHRASE)], at_end=False):
            places[self.book[phrase]] = found[low].start()
            low += len(phrase)
        if places and low == high:
            raise ExpressionError(f"The number is missing. {self.request}", start)
        bare = (
            sign.rjust(found[low].start()) + text[found[low].start() : found[high - 1].end()]
            if words
            else text
        )
        scale = sum([int(meaning) for meaning in places if meaning.isdigit()])
        return Peeled(bare, self._unit(places), _direction(places), scale, places)

    def _longest(self, words: Phrase, at_end: bool) -> Phrase:
        """The longest phrase in the book that `words` end with, or start with."""
        for size in range(len(words), 0, -1):
            phrase = words[-size:] if at_end else words[:size]
            if phrase in self.book and _may_stand(phrase, self.book[phrase], at_end):
                return phrase
        return ()

    def _unit(self, places: dict[Meaning, int]) -> str:
        units = [meaning for meaning in places if meaning in STANDARD or meaning == "own"]
        for unit in units:
            if unit not in _UNDERSTOOD.get(self.unit, ("own",)) or len(units) > 1:
                raise ExpressionError(f"That unit does not suit this answer. {self.request}", places[unit])
        return units[0] if units else ""


def _may_stand(phrase: Phrase, meaning: Meaning, at_end: bool) -> bool:
    """The a of 2a is no article, and the point of .5 is no full stop."""
    if at_end:
        return phrase != ("a",)
    return phrase != (".",) and not meaning.isdigit()


def _direction(places: dict[Meaning, int]) -> str:
    if "up" in places and "down" in places:
        raise ExpressionError(
            "That says both up and down. Keep one of them.", max(places["up"], places["down"])
        )
    return "up" if "up" in places else "down" if "down" in places else ""
