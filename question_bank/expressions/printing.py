"""A tree as text to type, and as LaTeX to show."""

import re

from question_bank.expressions.characters import GREEK
from question_bank.expressions.tree import COMPARISONS, TEN, TWO, Node

# How tightly each operation holds together; anything else is an atom.
_OR, _AND, _NOT, _COMPARISON, _SUM, _NEGATION, _PRODUCT, _POWER, _ATOM = range(9)
_BINDING = dict.fromkeys(COMPARISONS, _COMPARISON) | {
    "or": _OR,
    "and": _AND,
    "not": _NOT,
    "sum": _SUM,
    "neg": _NEGATION,
    "product": _PRODUCT,
    "over": _PRODUCT,
    "power": _POWER,
}
_LATEX_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "and": r"\land", "or": r"\lor"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor "), "ceil": (r"\lceil ", r"\rceil ")}
_INDEXED = re.compile(r"([A-Za-z]+?)(?:_?([0-9]+)|_([A-Za-z0-9]+))?")


def to_text(node: Node) -> str:
    """Text that reads back as the same tree, in either grammar."""
    return _text(node, _OR)


def _text(node: Node, needed: int) -> str:
    op, args, text = node
    if not args:
        return text or op
    if op == "sum":
        text = _text(args[0], _NEGATION)
        for term in args[1:]:
            text += (
                f" - {_text(term.args[0], _PRODUCT)}" if term.op == "neg" else f" + {_text(term, _PRODUCT)}"
            )
    elif op == "product":
        text = _text(args[0], _POWER)
        for factor in args[1:]:
            text += (
                f"/{_text(factor.args[0], _POWER)}" if factor.op == "over" else f"*{_text(factor, _POWER)}"
            )
    elif op == "neg":
        text = f"-{_text(args[0], _PRODUCT)}"
    elif op == "over":
        text = f"1/{_text(args[0], _POWER)}"
    elif op == "power":
        text = f"{_text(args[0], _ATOM)}^{_text(args[1], _ATOM)}"
    elif op == "not":
        text = f"not {_text(args[0], _NOT)}"
    elif op in _BINDING:
        text = f" {op} ".join([_text(arg, _BINDING[op] + 1) for arg in args])
    elif op == "log" and args[1] in (TWO, TEN):
        text = f"log{args[1].text}({_text(args[0], _OR)})"
    else:
        text = f"{op}({', '.join([_text(arg, _OR) for arg in args])})"
    return f"({text})" if _BINDING.get(op, _ATOM) < needed else text


def to_latex(node: Node) -> str:
    return _latex(node, _OR)


def _latex(node: Node, needed: int) -> str:
    op, args, text = node
    binding = _BINDING.get(op, _ATOM)
    if op == "number":
        text, _, exponent = text.partition("e")
        if exponent:
            text, binding = rf"{text} \times 10^{{{exponent}}}", _PRODUCT
    elif op == "name":
        text = _latex_name(text)
    elif not args:
        text = {"e": "e", "pi": r"\pi"}.get(op) or rf"\mathrm{{{op}}}"
    elif op == "sum":
        text = _latex(args[0], _NEGATION)
        for term in args[1:]:
            text += (
                f" - {_latex(term.args[0], _PRODUCT)}" if term.op == "neg" else f" + {_latex(term, _PRODUCT)}"
            )
    elif op == "product":
        text = _latex_product(args)
    elif op == "neg":
        text = f"-{_latex(args[0], _PRODUCT)}"
    elif op == "over":
        text = rf"\frac{{1}}{{{_latex(args[0], _OR)}}}"
    elif op == "exp":
        text, binding = f"e^{{{_latex_exponent(args[0])}}}", _POWER
    elif op == "power":
        # (ln x)^2 gets brackets, since ln(x)^2 is easily taken for ln(x^2).
        base = _latex(args[0], _ATOM + (args[0].op in ("ln", "log", "sqrt")))
        text = f"{base}^{{{_latex_exponent(args[1])}}}"
    elif op == "sqrt":
        text = rf"\sqrt{{{_latex(args[0], _OR)}}}"
    elif op in _FENCES:
        text = rf"\left{_FENCES[op][0]}{_latex(args[0], _OR)}\right{_FENCES[op][1]}"
    elif op == "ln":
        text = rf"\ln{_bracketed(_latex(args[0], _OR))}"
    elif op == "log":
        text = rf"\log_{{{_latex(args[1], _OR)}}}{_bracketed(_latex(args[0], _OR))}"
    elif op == "not":
        text = rf"\lnot {_latex(args[0], _ATOM)}"
    elif op in _BINDING:
        text = f" {_LATEX_SIGNS.get(op, op)} ".join([_latex(arg, binding + 1) for arg in args])
    else:
        text = rf"\operatorname{{{op}}}" + _bracketed(", ".join([_latex(arg, _OR) for arg in args]))
    return _bracketed(text) if binding < needed else text


def _latex_exponent(node: Node) -> str:
    """A simple fraction stays on one line in a power, where a stacked one would be too small to read."""
    if node.op == "product" and len(node.args) == 2 and node.args[1].op == "over":
        top, bottom = node.args[0], node.args[1].args[0]
        if not top.args and not bottom.args:
            return f"{_latex(top, _POWER)}/{_latex(bottom, _POWER)}"
    return _latex(node, _OR)


def _latex_product(factors: tuple[Node, ...]) -> str:
    """Each division puts the factors since the last one over a line: a*b/c*d is (ab/c) d."""
    text = ""
    run: list[Node] = []
    for factor in factors:
        if factor.op != "over":
            run.append(factor)
            continue
        below = _latex(factor.args[0], _OR)
        if run:
            above = _latex(run[0], _OR) if len(run) == 1 else _side_by_side("", run)
            text += (r" \cdot " if text else "") + rf"\frac{{{above}}}{{{below}}}"
        else:
            text += rf" \cdot \frac{{1}}{{{below}}}"
        run = []
    return _side_by_side(text, run)


def _side_by_side(text: str, factors: list[Node]) -> str:
    for factor in factors:
        piece = _latex(factor, _PRODUCT if factor.op == "product" else _POWER)
        if not text:
            text = piece
        elif piece[0].isdigit():
            text += rf" \times {piece}"
        elif piece.startswith((r"\frac", r"\mathrm")) or (text.endswith("}") and r"\mathrm" in text):
            text += rf" \cdot {piece}"
        else:
            text += f" {piece}"
    return text


def _bracketed(latex: str) -> str:
    tall = r"\frac" in latex or "^" in latex or r"\sqrt" in latex
    return rf"\left({latex}\right)" if tall else f"({latex})"


def _latex_name(text: str) -> str:
    found = _INDEXED.fullmatch(text)
    if found and (len(found[1]) == 1 or found[1] in GREEK.values()):
        stem, index = found[1], found[2] or found[3]
        letter = stem if len(stem) == 1 else f"\\{stem}"
        if not index:
            return letter
        return (
            f"{letter}_{{{index}}}"
            if index.isdigit() or len(index) == 1
            else rf"{letter}_{{\mathrm{{{index}}}}}"
        )
    return r"\mathrm{" + re.sub(r"[^\w.]", "", text).replace("_", r"\_") + "}"
