"""The calculator. It reads what an answer box reads, so what works in one works in the other."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context

from question_bank.expressions import NoValue, value
from question_bank.grading import Rules, prepare

_SHOWN = Context(prec=10, rounding=ROUND_HALF_UP)
_READER = prepare({"kind": "number", "key": "1"})


@dataclass(frozen=True)
class Calculation:
    latex: str = ""  # as it was read
    result: str = ""
    notes: tuple[str, ...] = ()


def calculate(typed: str, rules: Rules) -> Calculation:
    if not typed.strip():
        return Calculation()
    reading = _READER.read(typed, rules)
    tree = _READER.response_tree(typed, rules) if reading.valid else None
    try:
        number = None if tree is None else _SHOWN.normalize(value(tree))
    except NoValue, ArithmeticError:
        number = None
    if number is None:
        return Calculation(notes=(reading.message or "That has no value that can be shown.",))
    text = f"{number:f}" if abs(number.adjusted()) < 12 else f"{number:e}"
    return Calculation(reading.latex, text.replace(".", rules.decimal_mark), reading.notes)
