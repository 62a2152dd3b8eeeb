"""Reads a number as a student types it: "22.1", "down 4.6%", "$1,221.40", "100(e^0.2 - 1)", "undefined"."""

import re
from decimal import Decimal
from typing import NamedTuple

from question_bank.expressions import ExpressionError, Node, NoValue, parse_response, to_latex, value
from question_bank.expressions.constants import EXACT
from question_bank.expressions.tree import apply
from question_bank.grading.forms import is_plain_number
from question_bank.grading.key import no_value
from question_bank.grading.numbers.precision import to_significant, written
from question_bank.grading.numbers.units import STANDARD, words_of
from question_bank.grading.numbers.wording import Wording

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
_TIMES_TEN = re.compile(r"(?<=[0-9 ])[xX](?= *10[\^⁰¹²³⁴-⁹⁻])")  # 3.2 x 10^3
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
        self.wording = Wording(unit, other_words)

    def read(self, text: str, start: int, decimal_mark: str, digits: int = 25) -> Quantity:
        simple = _SIMPLE.fullmatch(text, start) if decimal_mark == "." else None
        if simple and (not simple[3] or self.unit == "percent"):
            tree = Node("number", (), simple[2])
            typed = "percent" if simple[3] else ""
            return Quantity(Decimal(simple[1] + simple[2]), apply("neg", tree) if simple[1] else tree, typed)
        if word := word_amount(text[start:]):
            return Quantity(word)
        bare, unit, direction, scale, places = self.wording.peel(text, start)
        tree, notes = self._parse(bare, start, decimal_mark)
        if unit == "percent" and tree.op == "sum" and not _is_one_bracket(bare[start:].strip()):
            raise ExpressionError(
                "It is not clear how much of this the % covers. Put brackets round the whole calculation, "
                "or leave the % out.",
                places[unit],
            )
        try:
            amount = value(tree, digits)
        except NoValue as reason:
            raise no_value(reason, notes, text, start) from None
        if direction and self.unit == "factor":
            if unit == "percent" or (amount > 1 if direction == "down" else amount < 1):
                raise ExpressionError(
                    f"A factor needs no up or down. {self.wording.request}", places[direction]
                )
            direction = ""
        if direction == "down":
            if amount < 0:
                # Strictly that is a rise, but nearly everyone who types it means a fall.
                raise ExpressionError(
                    "A negative fall would be a rise. For a fall, use the sign or the word, not both.",
                    places[direction],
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
            latex += f" = {written(to_significant(amount, 12).normalize())}{self._unit_latex(self.unit)}"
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
            return parse_response(_TIMES_TEN.sub("*", bare), (), decimal_mark, start)
        except ExpressionError as error:
            rest = bare[error.position :].strip(" )")
            # In "12% per pupil" the words are at fault, not the sign.
            words = rest.removeprefix("%").strip()
            is_wording = error.message.startswith("“") or (rest.startswith("%") and words[-1:].isalpha())
            if is_wording and len(rest) < 40 and not any(map(str.isdigit, rest)):
                message = f"“{words}” is not understood here. {self.wording.request}"
            elif error.message.startswith("“") and rest[0] in "$€£¥":
                message = f"“{rest[0]}” is not understood here. {self.wording.request}"
            else:
                raise
            raise ExpressionError(message, error.position) from None


def _is_one_bracket(text: str) -> bool:
    depth = 0
    for character in text[:-1]:
        depth += (character in "([{") - (character in ")]}")
        if not depth:
            return False
    return True
