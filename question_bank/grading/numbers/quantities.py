"""Reads a number as a student types it: "22.1", "down 4.6%", "$1,221.40", "100(e^0.2 - 1)", "undefined"."""

import re
from decimal import Decimal
from typing import NamedTuple

from question_bank.expressions import ExpressionError, Node, NoValue, parse_response, to_latex, value
from question_bank.expressions.constants import EXACT
from question_bank.expressions.tree import apply
from question_bank.grading.forms import is_plain_number
from question_bank.grading.key import no_value
from question_bank.grading.numbers.precision import to_digits, written
from question_bank.grading.numbers.units import STANDARD, WORD, Meaning, phrase_book, words_of

# A number, or one of the words "undefined", "inf" and "-inf".
Amount = Decimal | str

_INFINITY = ("inf", "infinity", "infinite", "infty", "\\infty", "∞", "oo")
_WORDS = {
    "undefined": (
        *("undefined", "undef", "not defined", "nan", "na", "n/a", "dne", "d.n.e", "#num!", "not a number"),
        *("does not exist", "doesn't exist", "doesnt exist", "nonexistent", "non-existent", "none"),
        *("no value", "no real value", "not real", "not a real number", "no solution", "no real solution"),
        *("no answer", "impossible", "not possible", "error", "math error", "domain error"),
    ),
    "inf": [sign + word for word in _INFINITY for sign in ("", "+", "plus ", "positive ")],
    "-inf": [sign + word for word in _INFINITY for sign in ("-", "minus ", "negative ", "neg ")],
}
_WORD_AMOUNTS = {words_of(each): amount for amount, spellings in _WORDS.items() for each in spellings}
_WORD_LATEX = {"undefined": r"\text{undefined}", "inf": r"\infty", "-inf": r"-\infty"}
_SIMPLE = re.compile(r" *(-?)((?:0|[1-9][0-9]*)(?:\.[0-9]+)?) *(%?) *")
_LONGEST_PHRASE = 6

# The units that each kind of part can make sense of, and how it asks for its own.
_UNDERSTOOD = {
    "percent": ("percent", "points", "proportion"),
    "points": ("points", "percent"),
    "proportion": ("proportion", "percent", "points"),
    "factor": ("factor", "percent"),
    "": ("factor",),
}
_REQUESTS = {
    "percent": "Give a percent, such as 12.5% or 12.5% lower.",
    "points": "Give a number of points, such as 12.5 or 12.5 pp.",
    "proportion": "Give a proportion, such as 0.125.",
    "factor": "Give a factor: how many times as large, such as 1.5 or 0.75.",
    "": "Give just the number, with no unit.",
}
_UNIT_LATEX = {"percent": r"\%", "points": r"\text{ points}", "factor": r"\text{ times}", "proportion": ""}


class Quantity(NamedTuple):
    amount: Amount  # signed, and in the part's unit wherever the typed one converts to it
    tree: Node | None = None  # the number or calculation as typed, without its words
    unit: str = ""  # as typed
    direction: str = ""
    scale: int = 0  # the zeros of a typed "thousand" or "million"
    notes: tuple[str, ...] = ()


def word_amount(text: str) -> str | None:
    words = words_of(text.strip(" ."))
    return _WORD_AMOUNTS.get(words[2:] if words[:2] == ("it", "is") else words)


class QuantityReader:
    def __init__(self, unit: str, other_words: tuple[str, ...]) -> None:
        self.unit = unit
        self.book = phrase_book(unit, other_words)
        self.request = _REQUESTS.get(unit) or f"Give a number in {unit}."

    def read(self, text: str, start: int, decimal_mark: str, digits: int = 25) -> Quantity:
        simple = _SIMPLE.fullmatch(text, start) if decimal_mark == "." else None
        if simple and (not simple[3] or self.unit == "percent"):
            tree = Node("number", (), simple[2])
            typed = "percent" if simple[3] else ""
            return Quantity(Decimal(simple[1] + simple[2]), apply("neg", tree) if simple[1] else tree, typed)
        if word := word_amount(text[start:]):
            return Quantity(word)
        bare, said = self._without_words(text, start)
        unit, direction, scale = self._sense_of(said)
        if said and not bare[start:].strip():
            raise ExpressionError(f"The number is missing. {self.request}", start)
        tree, notes = self._parse(bare, start, decimal_mark)
        if unit == "percent" and tree.op == "sum" and not _is_one_bracket(bare[start:].strip()):
            raise ExpressionError(
                "It is not clear how much of this the % covers. Put brackets round the whole calculation, "
                "or leave the % out.",
                said[unit],
            )
        try:
            amount = value(tree, digits)
        except NoValue as reason:
            raise no_value(reason, notes, text, start) from None
        if direction and self.unit == "factor":
            if unit == "percent" or (amount > 1 if direction == "down" else amount < 1):
                raise ExpressionError(f"A factor needs no up or down. {self.request}", said[direction])
            direction = ""
        if direction == "down":
            if amount < 0:
                notes += (
                    "A negative fall is read as a rise. For a fall, use the sign or the word, not both.",
                )
            amount = amount.copy_negate()
        return Quantity(amount.scaleb(scale + self._shift(unit), EXACT), tree, unit, direction, scale, notes)

    def latex(self, quantity: Quantity) -> str:
        amount, tree, unit, direction, scale, _ = quantity
        if isinstance(amount, str) or tree is None:
            return _WORD_LATEX[str(amount)]
        wrapped = tree.op == "sum" or (tree.op == "neg" and direction == "down")
        latex = (
            rf"\left({to_latex(tree)}\right)"
            if wrapped and (self.unit or unit or direction)
            else to_latex(tree)
        )
        latex = {"up": "+" * (tree.op != "neg"), "down": "-", "": ""}[direction] + latex
        latex += rf" \times 10^{{{scale}}}" * bool(scale) + self._unit_latex(unit or self.unit)
        if self._shift(unit) and is_plain_number(
            tree
        ):  # a calculation is not worked out: that is the question
            latex += f" = {written(to_digits(amount, 12).normalize())}{self._unit_latex(self.unit)}"
        return latex

    def _shift(self, typed: str) -> int:
        """The power of ten that takes a typed unit to the part's own."""
        if typed in ("percent", "points") and self.unit in ("proportion", "factor"):
            return -2
        return 2 if (typed, self.unit) == ("proportion", "percent") else 0

    def _unit_latex(self, unit: str) -> str:
        if unit in STANDARD or not self.unit:
            return _UNIT_LATEX.get(unit, "")
        safe = re.sub(r"[^\w /.,'°€£¥$%-]|_", " ", self.unit)
        return r"\text{ " + re.sub(r"([$%])", r"\\\1", safe) + "}"

    def _parse(self, bare: str, start: int, decimal_mark: str) -> tuple[Node, tuple[str, ...]]:
        try:
            return parse_response(bare, (), decimal_mark, start)
        except ExpressionError as error:
            rest = bare[error.position :].strip(" )")
            if error.message.startswith("“") and len(rest) < 40 and not any(map(str.isdigit, rest)):
                message = f"“{rest}” is not understood here. {self.request}"
            elif error.message.startswith("“") and rest[0] in "$€£¥":
                message = f"“{rest[0]}” is not understood here. {self.request}"
            else:
                raise
            raise ExpressionError(message, error.position) from None

    def _without_words(self, text: str, start: int) -> tuple[str, dict[Meaning, int]]:
        """The text with the words at either end blanked out, and where each meaning was found."""
        found = list(WORD.finditer(text, start))
        words = tuple([each.group().lower() for each in found])
        said: dict[Meaning, int] = {}
        low, high = 0, len(words)
        while high > low:
            for size in range(min(_LONGEST_PHRASE, high - low), 0, -1):
                meaning = self.book.get(words[high - size : high])
                if meaning is not None:
                    break
            else:
                after_word = high > 1 and not words[high - 2].isdigit()
                if words[high - 1] == "*" and self.unit == "factor":
                    meaning, size = "factor", 1
                elif words[high - 1] == "." and after_word:
                    meaning, size = "", 1
                else:
                    break
            high -= size
            if meaning and meaning in said and (meaning.isdigit() or meaning == "percent"):
                raise ExpressionError(f"The unit is given twice. {self.request}", said[meaning])
            said[meaning] = found[high].start()
        sign = ""
        while low < high:
            if not sign and words[low] in ("-", "+") and self.book.get(words[low + 1 : low + 2]) == "own":
                sign, low = words[low], low + 1  # -$5
            for size in range(min(_LONGEST_PHRASE, high - low), 0, -1):
                meaning = self.book.get(words[low : low + size])
                if meaning is not None and not meaning.isdigit():
                    break
            else:
                if words[low] == "*" and self.unit == "factor":
                    meaning, size = "factor", 1
                elif words[low] == "." and low and words[low - 1] == "approx":
                    meaning, size = "", 1
                else:
                    break
            said[meaning] = found[low].start()
            low += size
        if low >= high:
            return " " * len(text), said
        first, last = found[low].start(), found[high - 1].end()
        return sign.rjust(first) + text[first:last], said

    def _sense_of(self, said: dict[Meaning, int]) -> tuple[str, str, int]:
        """The unit, the direction and the multiplier's zeros."""
        if "up" in said and "down" in said:
            raise ExpressionError(
                "That says both up and down. Keep one of them.", max(said["up"], said["down"])
            )
        units = [meaning for meaning in said if meaning in STANDARD or meaning == "own"]
        for unit in units:
            if unit not in _UNDERSTOOD.get(self.unit, ("own",)) or len(units) > 1:
                raise ExpressionError(f"That unit does not suit this answer. {self.request}", said[unit])
        direction = "up" if "up" in said else "down" if "down" in said else ""
        return units[0] if units else "", direction, sum([int(each) for each in said if each.isdigit()])


def _is_one_bracket(text: str) -> bool:
    depth = 0
    for character in text[:-1]:
        depth += (character in "([{") - (character in ")]}")
        if not depth:
            return False
    return True
