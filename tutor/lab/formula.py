"""Reads a model as R users write it, by turning each side into our own grammar. Nothing is run as code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import combinations

from question_bank import expressions
from question_bank.expressions import ExpressionError, Node
from question_bank.expressions.tree import apply, multiply
from tutor.lab.errors import LabError, listed

MAX_LENGTH = 1_000
MAX_SLOPES = 60
EXAMPLE = "log(y) ~ x + g"

_FUNCTIONS = ("ln", "log2", "log10", "exp", "sqrt", "abs")
_QUOTED = (
    r"""`(?P<r>[^`]+)`|(?:Q\(\s*)(?P<quote>["'])(?P<python>.+?)(?P=quote)\s*\)|["“](?P<plain>[^"”]+)["”]"""
)
_SLOT = re.compile(r"column_(\d+)_")
_FACTOR = re.compile(r"(?:factor|as\.factor|C)\s*\(\s*(\w+)\s*\)|i\.(\w+)")
_POLYNOMIAL = re.compile(r"poly\s*\((.+),\s*(?:degree\s*=\s*)?([1-5])\s*,\s*raw\s*=\s*T(?:RUE)?\s*\)")


@dataclass(frozen=True)
class Specification:
    """Formulas over columns' real names. A term `factor(g)` treats a column of numbers as groups."""

    outcome: Node
    terms: tuple[Node, ...]

    def __post_init__(self) -> None:
        check_slopes(len(self.terms))

    @property
    def columns(self) -> list[str]:
        nodes = (node for formula in (self.outcome, *self.terms) for node in expressions.walk(formula))
        return list(dict.fromkeys(node.text for node in nodes if node.op == "name"))


def check_slopes(count: int) -> None:
    if count > MAX_SLOPES:
        raise LabError(f"A model can have at most {MAX_SLOPES} slopes, counting one for each group.")


def read_formula(text: str, columns: Sequence[str]) -> Specification:
    if len(text) > MAX_LENGTH:
        raise LabError(f"A formula can have at most {MAX_LENGTH:,} characters.")
    slotted = _with_slots(text, columns).replace("**", "^").replace("²", "^2").replace("−", "-")
    sides = re.split("[~∼˜]", slotted)
    if len(sides) != 2 or not all(map(str.strip, sides)):
        raise LabError(f"Write the outcome, then ~, then the predictors, as in {EXAMPLE}.")
    outcome = _tree(sides[0], columns)
    terms: dict[Node, None] = {}
    for piece in _split(sides[1], "+"):
        terms.update(dict.fromkeys(_terms(piece, columns, outcome)))
    return Specification(outcome, tuple(terms))


def _with_slots(text: str, columns: Sequence[str]) -> str:
    """Swap each column's name, which may hold anything, for one that the grammar can read."""

    def find(written: str) -> int:
        matches = [i for i, column in enumerate(columns) if column == written]
        matches = matches or [i for i, column in enumerate(columns) if _loosely(column) == _loosely(written)]
        if len(matches) != 1:
            near = get_close_matches(written, columns, n=1)
            advice = f"Did you mean {near[0]}?" if near else f"The columns are {listed(columns, 20)}."
            raise LabError(f"There is no column called {written}. {advice}")
        return matches[0]

    def swap(found: re.Match[str]) -> str:
        written = found["r"] or found["python"] or found["plain"] or found["known"] or found["word"]
        if written is None or (found["word"] and written in ("e", "pi", "T", "TRUE")):
            return found[0]
        return f"{found['factor'] or ''}column_{find(written)}_"

    # The longest name first, so that "hours worked" is not read as "hours". Bare digits stay a number.
    wordy = (column for column in columns if re.search(r"[^\W\d]", column) and column.lower() in text.lower())
    known = "|".join(map(re.escape, sorted(wordy, key=len, reverse=True))) or "(?!)"
    pattern = (
        rf"{_QUOTED}|(?P<factor>\bi\.)?(?P<known>(?i:{known}))(?![^\W²]|\.|\s*\(|\s*=[^=])"
        r"|[^\W\d][\w.]*(?=\s*\(|\s*=[^=])|\d[\d.]*(?:[eE][-+]?\d+)?|(?P<word>[^\W\d²][\w.]*)"
    )
    return re.sub(pattern, swap, text)


def _loosely(name: str) -> str:
    """R's read.csv turns a space into a point, and people turn it into an underscore."""
    return re.sub(r"[\W_]+", " ", name).strip().casefold()


def _split(text: str, separators: str) -> list[str]:
    """Split outside brackets."""
    pieces, depth = [""], 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if depth == 0 and character in separators:
            pieces.append("")
        else:
            pieces[-1] += character
    return [piece.strip() for piece in pieces]


def _terms(piece: str, columns: Sequence[str], outcome: Node) -> Iterator[Node]:
    if piece == "0" or len(_split(piece, "-")) > 1:
        raise LabError(
            "Every model here has an intercept, and no term can be taken away. To subtract, write I(a - b)."
        )
    if len(_split(piece, "/|")) > 1:
        raise LabError("Nested and random effects are not fitted here. To divide, write I(a / b).")
    if piece == ".":
        yield from (
            expressions.name(column) for column in columns if column not in expressions.names(outcome)
        )
    elif factor := _FACTOR.fullmatch(piece):
        yield apply("factor", _tree(factor[1] or factor[2], columns))
    elif polynomial := _POLYNOMIAL.fullmatch(piece):
        yield (x := _tree(polynomial[1], columns))
        yield from (
            apply("power", x, expressions.number(power)) for power in range(2, int(polynomial[2]) + 1)
        )
    elif any(part.startswith("(") and len(_split(part[1:-1], "+")) > 1 for part in _split(piece, "*:^")):
        raise LabError("To add columns together, write I(a + b). For separate terms, leave out the brackets.")
    elif piece != "1":
        # As in R, a*b is both terms and their product, and a:b is the product alone.
        crossed = [
            multiply(_tree(part, columns) for part in _split(side, ":")) for side in _split(piece, "*")
        ]
        if len(crossed) > 3:
            raise LabError("At most three terms can be crossed with *.")
        yield from (multiply(some) for size in (1, 2, 3) for some in combinations(crossed, size))


def _tree(text: str, columns: Sequence[str]) -> Node:
    if not text.strip():
        raise LabError(f"A term is missing from the formula. Write it as in {EXAMPLE}.")
    try:
        tree = expressions.parse_formula(_in_our_grammar(text))
    except ExpressionError as error:
        message = f"Cannot read “{text.strip()}”. {error.message}"
        raise LabError(_SLOT.sub(lambda slot: columns[int(slot[1])], message)) from None
    slots = {name: _SLOT.fullmatch(name) for name in expressions.names(tree)}
    real = {name: expressions.name(columns[int(slot[1])]) for name, slot in slots.items() if slot}
    if not real or len(real) < len(slots):
        raise LabError(f"“{text.strip()}” is not a column. To multiply by a number, write I(2 * x).")
    return expressions.tidy(expressions.substitute(tree, real))


def _in_our_grammar(text: str) -> str:
    """Rewrite each call, innermost first."""
    calls = [("", [""])]
    for token in re.findall(r"[^\W\d][\w.]*\s*\(|[\w.]+|.", text):
        if token.endswith("("):
            calls.append((token[:-1].strip(), [""]))
        elif token == ")" and len(calls) > 1:
            call = _call(*calls.pop())
            calls[-1][1][-1] += call
        elif token == "," and len(calls) > 1:
            calls[-1][1].append("")
        else:
            calls[-1][1][-1] += token
    if len(calls) > 1:
        raise LabError("A bracket in the formula is never closed.")
    return calls[0][1][0]


def _call(function: str, arguments: list[str]) -> str:
    inside = ",".join(re.sub(r"^\s*base\s*=", "", argument) for argument in arguments)
    match re.sub(r"^(np|numpy|math)\.", "", function.lower()):
        case "" | "i":
            return f"({inside})"
        case "log":
            return f"ln({inside})" if len(arguments) == 1 else f"log({inside})"
        case "log1p":
            return f"ln(({inside}) + 1)"
        case "poly":
            raise LabError("Write a square as x + I(x^2), or as poly(x, 2, raw = TRUE).")
        case "factor" | "as.factor" | "c":
            raise LabError("Groups must be a term by themselves, as in factor(g).")
        case known if known in _FUNCTIONS:
            return f"{known}({inside})"
    raise LabError(f"The lab has no function {function}. It has log, log1p, {listed(_FUNCTIONS[1:])}.")
