"""Pasted characters, brought to the few that the grammar knows. Length is kept, so positions stay true."""

import unicodedata
from functools import lru_cache

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵝ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ"
FRACTIONS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞⅒"
GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
} | {"Δ": "Delta"}

_LOOKALIKES = {"-": "−–—‐‑‒―﹣˗➖", "*": "×·⋅∙•∗✕✖⨯", "/": "÷⁄∕➗", "^": "ˆ∧", "'": "’", "|": "∣│", "Δ": "∆"}
_PLAIN = {fancy: plain for plain, group in _LOOKALIKES.items() for fancy in group}


def plain_characters(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return "".join(map(_plain, text))


def on_the_line(raised_or_lowered: str) -> str:
    """Superscripts or subscripts as ordinary characters."""
    return plain_characters(unicodedata.normalize("NFKC", raised_or_lowered))


@lru_cache(maxsize=1024)
def _plain(character: str) -> str:
    if character in SUPERSCRIPTS or character in SUBSCRIPTS or character in FRACTIONS:
        return character
    if character.isspace() or unicodedata.category(character) == "Cf":
        return " "
    if character.isdecimal():
        return str(int(character))
    usual = unicodedata.normalize("NFKC", character)
    if len(usual) != 1 or character.isdigit():  # a circled or raised digit is not part of a numeral
        usual = character
    return _PLAIN.get(usual, usual)
