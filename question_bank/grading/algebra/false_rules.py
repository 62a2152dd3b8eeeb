"""The false rules that students apply to logs and powers, as rewrites of a tree.

Each swaps one side of a false rule for the other, so it serves both to repeat a slip and to undo one.
"""

from collections.abc import Callable, Iterator

from question_bank.expressions import Node, walk
from question_bank.expressions.tree import E, add, apply, divide, multiply, replace, rewrite

_MOST_PLACES = 8


def misapplications(tree: Node) -> Iterator[tuple[str, Node]]:
    """Each rule's name with what it makes of the tree, applied in one place or in all."""
    nodes = list(dict.fromkeys(walk(tree)))
    for diagnosis, rule in _RULES:
        swaps = [(node, changed) for node in nodes if (changed := rule(node))]
        for node, changed in swaps[:_MOST_PLACES]:
            yield diagnosis, replace(tree, {node: changed})
        if len(swaps) > 1:
            yield diagnosis, rewrite(tree, lambda node, rule=rule: rule(node) or node)  # type: ignore[misc]


def _held(node: Node, *ops: str) -> Node | None:
    """What a log holds, if that is one of `ops`."""
    return node.args[0] if node.op in ("ln", "log") and node.args[0].op in ops else None


def _log_of(held: Node, like: Node) -> Node:
    return Node(like.op, (held, *like.args[1:]))


def _each(whole: Node, change: Callable[[Node], Node]) -> list[Node]:
    """Change each term of a sum or factor of a product, keeping its minus or its division."""
    kept = "neg" if whole.op == "sum" else "over"
    return [apply(kept, change(part.args[0])) if part.op == kept else change(part) for part in whole.args]


def _top_and_bottom(product: Node) -> tuple[list[Node], list[Node]]:
    top = [factor for factor in product.args if factor.op != "over"]
    return top, [factor.args[0] for factor in product.args if factor.op == "over"]


def _log_of_sum(node: Node) -> Node | None:
    held = _held(node, "sum")
    return held and add(_each(held, lambda term: _log_of(term, node)))


def _log_of_sum_as_product(node: Node) -> Node | None:
    if not (held := _held(node, "sum")):
        return None
    logs = _each(held, lambda term: _log_of(term, node))
    return multiply(apply("over", each.args[0]) if each.op == "neg" else each for each in logs)


def _product_of_logs(node: Node) -> Node | None:
    if not (held := _held(node, "product")):
        return None
    top, bottom = _top_and_bottom(held)
    if len(top) < 2:
        return None
    return add(
        [
            multiply(_log_of(each, node) for each in top),
            *[apply("neg", _log_of(each, node)) for each in bottom],
        ]
    )


def _quotient_of_logs(node: Node) -> Node | None:
    if not (held := _held(node, "product")):
        return None
    top, bottom = _top_and_bottom(held)
    return divide(_log_of(multiply(top), node), _log_of(multiply(bottom), node)) if bottom else None


def _power_of_log(node: Node) -> Node | None:
    if held := _held(node, "power", "sqrt"):
        return Node(held.op, (_log_of(held.args[0], node), *held.args[1:]))
    held = _held(node, "product")
    if not held or not any(
        part.op in ("power", "sqrt") for each in held.args for part in (each, *each.args[:1])
    ):
        return None
    logs = _each(held, lambda factor: _power_of_log(_log_of(factor, node)) or _log_of(factor, node))
    return add(apply("neg", each.args[0]) if each.op == "over" else each for each in logs)


def _power_applied_to_coefficient(node: Node) -> Node | None:
    held = _held(node, "product")
    if not held or len(held.args) != 2 or held.args[1].op != "power" or held.args[0].op == "power":
        return None
    base, exponent = held.args[1].args
    return apply("product", exponent, _log_of(apply("product", held.args[0], base), node))


def _base_and_exponent(node: Node, op: str) -> tuple[Node, Node] | None:
    if node.op in ("exp", "power") and node.args[-1].op == op:
        return (E if node.op == "exp" else node.args[0]), node.args[-1]
    return None


def _exp_of_sum(node: Node) -> Node | None:
    found = _base_and_exponent(node, "sum")
    return add(_each(found[1], lambda term: apply("power", found[0], term))) if found else None


def _exp_of_signed_sum(node: Node) -> Node | None:
    """As above, but e^(A - B) keeps its minus in the power: e^A + e^(-B)."""
    found = _base_and_exponent(node, "sum")
    return add(apply("power", found[0], term) for term in found[1].args) if found else None


def _exp_of_product(node: Node) -> Node | None:
    found = _base_and_exponent(node, "product")
    return multiply(_each(found[1], lambda factor: apply("power", found[0], factor))) if found else None


def _power_of_sum(node: Node) -> Node | None:
    if node.op not in ("power", "sqrt") or node.args[0].op != "sum":
        return None
    return add(_each(node.args[0], lambda term: Node(node.op, (term, *node.args[1:]))))


def _logs_multiplied(node: Node) -> Node | None:
    return _logs_added(node, "ln", "log")


def _logs_divided(node: Node) -> Node | None:
    return _logs_added(node, "over")


def _logs_added(node: Node, *second_ops: str) -> Node | None:
    """ln(A)*ln(B) as a sum, or ln(A)/ln(B) as a difference, with any coefficient left on the first."""
    if node.op != "product" or node.args[-1].op not in second_ops:
        return None
    *first, last = node.args
    second = last.args[0] if last.op == "over" else last
    if not all(any(each.op in ("ln", "log") for each in walk(part)) for part in (multiply(first), second)):
        return None
    return apply("sum", multiply(first), apply("neg", second) if last.op == "over" else second)


def _log_raised(node: Node) -> Node | None:
    is_raised_log = node.op == "power" and node.args[0].op in ("ln", "log")
    return apply("product", node.args[1], node.args[0]) if is_raised_log else None


_RULES: list[tuple[str, Callable[[Node], Node | None]]] = [
    ("log-of-sum", _log_of_sum),
    ("log-of-sum", _log_of_sum_as_product),
    ("product-of-logs", _product_of_logs),
    ("quotient-of-logs", _quotient_of_logs),
    ("power-of-log", _power_of_log),
    ("product-of-logs", _logs_multiplied),
    ("quotient-of-logs", _logs_divided),
    ("power-of-log", _log_raised),
    ("power-applied-to-coefficient", _power_applied_to_coefficient),
    ("exp-of-sum", _exp_of_sum),
    ("exp-of-sum", _exp_of_signed_sum),
    ("exp-of-product", _exp_of_product),
    ("power-of-sum", _power_of_sum),
]
