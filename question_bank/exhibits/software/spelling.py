"""A formula as it is written in R, Stata or Python, or in words."""

import keyword
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import reduce

from question_bank.expressions import Node, name, to_text
from question_bank.expressions.tree import TEN, TWO, apply, divide, rewrite

_LONGEST_STATA_NAME = 32
_NAME_SLOT = re.compile(r"\0(\d+)\0")


@dataclass(frozen=True)
class Language:
    """Whatever is not listed is written as in our own grammar."""

    column: Callable[[str], str]
    functions: Mapping[str, str]
    operators: Mapping[str, str]


def _quoted_for_r(column: str) -> str:
    plain = re.fullmatch(r"(?!(if|else|for|in|next|break|while|repeat|function)$)[^\W\d_][\w.]*", column)
    return column if plain else "`" + re.sub(r"([`\\])", r"\\\1", column) + "`"


def _quoted_for_python(column: str) -> str:
    return column if column.isidentifier() and not keyword.iskeyword(column) else f"Q({column!r})"


def stata_name(text: str) -> str:
    for sign, word in {"^2": "sq", "+": "plus", "-": "minus", "/": "per", ">": "above", "<": "below"}.items():
        text = text.replace(sign, f" {word} ")
    joined = "_".join(re.findall(r"\w+", text))
    return (joined if joined and not joined[0].isdigit() else f"v_{joined}")[:_LONGEST_STATA_NAME]


_LOGIC = {"and": "({}) & ({})", "or": "({}) | ({})", "not": "!({})"}
WORDS = Language(str, {"factor": "{}"}, {"*": " × ", "-": "−"})
R = Language(
    _quoted_for_r,
    {"ln": "log({})", "log": "log({}, {})", "e": "exp(1)", "ceil": "ceiling({})"}
    | {"min": "pmin({}, {})", "max": "pmax({}, {})", **_LOGIC},
    {"*": " * "},
)
STATA = Language(stata_name, {"log10": "log10({})", "e": "exp(1)", "pi": "_pi", "factor": "{}", **_LOGIC}, {})
PYTHON = Language(
    _quoted_for_python,
    {op: f"np.{op}({{}})" for op in ("log2", "log10", "exp", "sqrt", "abs", "floor", "ceil", "sign")}
    | {
        "ln": "np.log({})",
        "e": "np.e",
        "pi": "np.pi",
        "min": "np.minimum({}, {})",
        "max": "np.maximum({}, {})",
    }
    | {**_LOGIC, "not": "~({})", "factor": "C({})"},
    {"*": " * ", "/": " / ", "^": " ** "},
)
PANDAS = replace(PYTHON, column=lambda column: f"d[{column!r}]")


def spell(formula: Node, language: Language, renamed: Mapping[str, str] | None = None) -> str:
    """Our own printer does the brackets. A call that differs reaches it ready-made, as if it were a name."""
    columns: list[str] = []

    def translate(node: Node) -> Node:
        op, args = node.op, node.args
        if op == "name":
            # A slot for now, since a column's name may hold what looks like an operator.
            columns.append(language.column((renamed or {}).get(node.text, node.text)))
            return name(f"\0{len(columns) - 1}\0")
        if op == "log" and args[1] in (TWO, TEN) and language is not STATA:
            op, args = f"log{args[1].text}", args[:1]
        elif op == "log" and args[1] == TEN:
            op, args = "log10", args[:1]
        elif op == "log" and language not in (R, WORDS):
            return divide(*(translate(apply("ln", arg)) for arg in args))
        if op not in language.functions:
            return node
        template, texts = language.functions[op], [to_text(arg) for arg in args]
        return name(reduce(template.format, texts) if len(texts) > 1 else template.format(*texts))

    text = to_text(rewrite(formula, translate))
    text = re.sub(r"(?<!\de)[-*/^]", lambda sign: language.operators.get(sign[0], sign[0]), text)
    if language is WORDS:
        text = re.sub(r"\^2(?![\d.])", "²", text)
    return _NAME_SLOT.sub(lambda slot: columns[int(slot[1])], text)
