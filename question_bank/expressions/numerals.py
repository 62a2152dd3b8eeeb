"""Digits with separators, as people round the world type them: 1,221.40, 1.221,40, 1 221.40, 22,14."""

import re

from question_bank.expressions.errors import ExpressionError

_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
PLAIN = re.compile(rf"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:\.[0-9]*)*{_EXPONENT}")
# A space or an apostrophe joins digits only where it sets off groups of three.
SEPARATED = re.compile(
    r"(?:[1-9][0-9]{0,2}(?:[ '][0-9]{3}(?![0-9]))+|[0-9]+|(?=[.,][0-9]))"
    r"(?:[.,](?:(?:[0-9]{3} )+[0-9]{1,3}(?![0-9.,])|[0-9]+))*"
    rf"\.?{_EXPONENT}"
)
# Thousands, or the lakhs and crores of 12,34,567.
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:_[0-9]{3})+|[1-9][0-9]?(?:_[0-9]{2})+_[0-9]{3}")
_LONGEST_EXPONENT = 9


def read_numeral(typed: str, position: int, decimal_mark: str, notes: list[str]) -> str:
    """The plain form of a numeral, with a point and no grouping. Adds a note if it had two readings."""
    digits, _, exponent = typed.lower().partition("e")
    if "," in digits or decimal_mark == "," or digits.count(".") > 1 or " " in digits or "'" in digits:
        digits = _without_grouping(digits, position, decimal_mark, notes)
    whole, _, fraction = digits.partition(".")
    text = (whole.lstrip("0") or "0") + ("." + fraction if fraction else "")
    if not exponent:
        return text
    if len(exponent.lstrip("+-0")) > _LONGEST_EXPONENT:
        raise ExpressionError("That power of ten is too large to work with. Check the number.", position)
    if exponent[0] in "+-" and "E" not in typed:
        notes.append(
            f"{typed} is read as {text} × 10^{int(exponent)}. "
            f"If you mean the number e, type {text}*e {exponent[0]} {exponent[1:]}."
        )
    return f"{text}e{int(exponent)}"


def _without_grouping(typed: str, position: int, decimal_mark: str, notes: list[str]) -> str:
    digits = typed.replace(" ", "").replace("'", "")
    spaced = digits != typed
    if digits.endswith(".") and digits[-2].isdigit():
        digits = digits[:-1]
    marks = [character for character in digits if character in ".,"]
    if not marks:
        return digits
    grouped = _GROUPED.fullmatch(digits.replace(marks[0], "_"))
    whole, _, fraction = digits.rpartition(marks[-1])
    if len(marks) == 1:
        if not grouped or spaced:
            return f"{whole}.{fraction}"
        as_decimal, as_whole = f"{whole}.{fraction}", whole + fraction
        if marks[0] == decimal_mark:
            if decimal_mark == ",":
                notes.append(f"{typed} is read as a decimal. If you mean {as_whole}, leave out the comma.")
            return as_decimal
        notes.append(
            f"{typed} is read as {as_whole}. If you mean a decimal, type {whole}{decimal_mark}{fraction}."
        )
        return as_whole
    if grouped:
        return digits.replace(marks[0], "")
    if marks[0] != marks[-1] and _GROUPED.fullmatch(whole.replace(marks[0], "_")):
        return f"{whole.replace(marks[0], '')}.{fraction}"
    raise ExpressionError(
        f"The points or commas in {typed} do not make a number. "
        f"Use one decimal mark and nothing else, as in 1234{decimal_mark}5.",
        position,
    )
