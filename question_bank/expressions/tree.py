"""The tree that every formula becomes.

| `op`                                   | `args`                                                     |
|----------------------------------------|------------------------------------------------------------|
| number, name                           | none; `text` holds the unsigned digits or the name         |
| e, pi, true, false                     | none                                                       |
| sum                                    | two or more terms; a `neg` term is subtracted              |
| product                                | two or more factors; an `over` factor (never first) divides |
| neg, over, exp, ln, sqrt, abs          | one                                                        |
| power, log                             | base and exponent; argument and base                       |
| comparisons, and, or, not, min, max... | authors only                                               |

Sums and products are flat, so a tree is only as deep as its text is nested.
"""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "!="})
CONDITIONS = COMPARISONS | {"and", "or", "not", "true", "false"}
AUTHORS_FUNCTIONS = frozenset({"min", "max", "floor", "ceil", "round", "sign"})


class Node(NamedTuple):
    op: str
    args: tuple[Node, ...] = ()
    text: str = ""


E = Node("e")
ZERO = Node("number", (), "0")
ONE = Node("number", (), "1")
TWO = Node("number", (), "2")
TEN = Node("number", (), "10")


def number(amount: Decimal | int) -> Node:
    """A number with its digits as written: 0.10 stays 0.10."""
    size = Decimal(amount).copy_abs()
    if not size.is_finite():
        raise ValueError(f"{amount} is not a finite number")
    text = f"{size:f}" if -12 < size.adjusted() < 30 else f"{size:e}".replace("e+", "e")
    node = Node("number", (), text)
    return apply("neg", node) if amount < 0 else node


def name(text: str) -> Node:
    return Node("name", (), text)


def apply(op: str, *args: Node) -> Node:
    return Node(op, args)


def add(terms: Iterable[Node]) -> Node:
    args = tuple(terms)
    return Node("sum", args) if len(args) > 1 else args[0] if args else ZERO


def multiply(factors: Iterable[Node]) -> Node:
    args = tuple(factors)
    if not args or args[0].op == "over":
        args = (ONE, *args)
    return Node("product", args) if len(args) > 1 else args[0]


def subtract(left: Node, right: Node) -> Node:
    return apply("sum", left, apply("neg", right))


def divide(top: Node, bottom: Node) -> Node:
    return apply("product", top, apply("over", bottom))


def walk(node: Node) -> list[Node]:
    """Every node of the tree, each before those inside it."""
    found = [node]
    for each in found:
        found += each.args
    return found


def names(node: Node) -> frozenset[str]:
    """The free names, which leaves out e and pi."""
    return frozenset([each.text for each in walk(node) if each.op == "name"])


def rewrite(node: Node, change: Callable[[Node], Node]) -> Node:
    """Pass every node through `change`, innermost first."""
    if node.args:
        node = Node(node.op, tuple([rewrite(arg, change) for arg in node.args]))
    return change(node)


def replace(node: Node, swaps: Mapping[Node, Node]) -> Node:
    """Swap whole subtrees, outermost first. What is put in is left as it is."""
    if node in swaps:
        return swaps[node]
    return Node(node.op, tuple([replace(arg, swaps) for arg in node.args])) if node.args else node


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    op, args, text = node
    if args:
        return Node(op, tuple([substitute(arg, values) for arg in args]))
    return values.get(text, node) if op == "name" else node


def exponent_of_e(node: Node) -> Node | None:
    """The u of exp(u) or e^u."""
    if node.op == "exp" or (node.op == "power" and node.args[0].op == "e"):
        return node.args[-1]
    return None


def significant_digits(text: str) -> int:
    """How many digits a number's text has, from its first that is not zero."""
    return len(text.partition("e")[0].replace(".", "").lstrip("0"))
