"""The names that a student may use, and how a run of letters such as `xlny` divides into them."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from question_bank.expressions.characters import GREEK, SUBSCRIPTS, on_the_line
from question_bank.expressions.errors import ExpressionError

FUNCTIONS = ("log1p", "expm1", "sqrt", "cbrt", "abs", "exp", "log", "ln")
CONSTANTS = ("pi", "e")
_MISTYPED = {"in": "ln", "1n": "ln", "lg": "log10", "root": "sqrt", "sqr": "sqrt", "antilog": "exp"}
_WORD = re.compile(r"[^\W\d_]\w*")
_LETTER = {word: letter for letter, word in GREEK.items()}

Piece = tuple[str, str, int]  # kind ("name", "function" or "constant"), meaning, and where it ends


class Vocabulary:
    def __init__(self, variables: Iterable[str]) -> None:
        self.variables = tuple(variables)
        spellings: dict[str, tuple[str, str]] = {}
        for variable in self.variables:
            spellings |= dict.fromkeys(_spellings(variable), ("name", variable))
        spellings |= {variable: ("name", variable) for variable in self.variables}
        self._exact = spellings
        self._any_case = {word: ("function", word) for word in FUNCTIONS}
        self._any_case |= {word: ("constant", word) for word in CONSTANTS} | {"π": ("constant", "pi")}
        self._lengths = sorted({len(word) for word in (*spellings, *self._any_case)}, reverse=True)
        self.whole_words = self._any_case | self._exact

    def divide(self, text: str, start: int) -> list[Piece]:
        """The names that follow one another from `start`, preferring long ones."""
        dead_ends: set[int] = set()
        trail: list[tuple[Piece, list[Piece]]] = []
        options = self._pieces_at(text, start)
        while options or trail:
            if not options:
                piece, options = trail.pop()
                dead_ends.add(piece[2])
                continue
            piece = options.pop(0)
            end = piece[2]
            if end in dead_ends:
                continue
            trail.append((piece, options))
            if _may_stop(text, piece):
                return [piece for piece, _ in trail]
            options = self._pieces_at(text, end)
        raise self._unknown(text, start)

    def _pieces_at(self, text: str, start: int) -> list[Piece]:
        found = []
        for length in self._lengths:
            word = text[start : start + length]
            if len(word) == length and (known := self._exact.get(word) or self._any_case.get(word.lower())):
                found.append((*known, start + length))
        return found

    def _unknown(self, text: str, start: int) -> ExpressionError:
        found = _WORD.match(text, start)
        word = found.group() if found else text[start]
        shown = word if len(word) <= 24 else word[:24] + "…"
        stem = word.rstrip("0123456789")
        if stem != word and self.whole_words.get(stem, ("function",))[0] != "function":
            digits = shown[len(stem) :]
            advice = f"For a power type {stem}^{digits}, and for a product type {digits}*{stem}."
        elif stem in ("x", "X") and "x" not in self.variables and (stem != word or not self.variables):
            advice = "To multiply, type *."
        else:
            advice = f"Did you mean {near}?" if (near := self._nearest(word)) else ""
        if not self.variables:
            known = "This answer has no variables: use numbers, e, pi and functions such as ln and exp."
        else:
            are = "only variable here is" if len(self.variables) == 1 else "variables here are"
            known = f"The {are} {', '.join(self.variables)}; you can also use e, pi, ln, exp, sqrt and abs."
        return ExpressionError(
            " ".join(filter(None, (f"“{shown}” is not a name here.", advice, known))), start
        )

    def _nearest(self, word: str) -> str | None:
        known = {each.lower(): each for each in (*FUNCTIONS, "log2", "log10", *self.variables)}
        word = word.lower()[:24]
        if word in known or word in _MISTYPED:
            return known.get(word) or _MISTYPED[word]
        if "in" in word and any(word.endswith("in" + each) for each in known):
            return "ln"
        close = get_close_matches(word, known, n=1, cutoff=0.65)
        return known[close[0]] if close else None


@lru_cache(maxsize=256)
def vocabulary_of(variables: tuple[str, ...]) -> Vocabulary:
    return Vocabulary(variables)


def _may_stop(text: str, piece: Piece) -> bool:
    """Whether a run of names can end here. Digits may follow `ln`, but `x2` is too easily `x^2`."""
    kind, _, end = piece
    following = text[end : end + 1]
    if kind == "function":
        return not following.isalpha() or following in SUBSCRIPTS or not following.isascii()
    is_letter = following.isalpha() and (following.isascii() or following in GREEK)
    return not (is_letter or (following and following in "_0123456789" + SUBSCRIPTS))


def _spellings(variable: str) -> list[str]:
    """beta1 may be typed beta_1, beta_{1}, β1 or β₁."""
    found = re.fullmatch(r"([A-Za-z]+?)(?:_?([0-9]+)|_([A-Za-z]+))?", variable)
    if not found:
        return []
    stem, index = found[1], found[2] or found[3]
    stems = [stem, _LETTER.get(stem, stem)]
    if not index:
        return stems
    lowered = index.translate(str.maketrans(on_the_line(SUBSCRIPTS), SUBSCRIPTS))
    endings = [f"_{index}", f"_{{{index}}}", *([index] if found[2] else [])]
    if all(character in SUBSCRIPTS for character in lowered):
        endings.append(lowered)
    return [each + ending for each in stems for ending in endings]
