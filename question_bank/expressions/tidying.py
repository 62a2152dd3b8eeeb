"""Cosmetic clean-up after substitution. It does no arithmetic: 2*3 stays, for the student to see."""

from question_bank.expressions.tree import ONE, ZERO, E, Node, add, apply, multiply, rewrite


def tidy(node: Node) -> Node:
    return rewrite(node, _tidy)


def _tidy(node: Node) -> Node:
    op, args, _ = node
    if op == "sum":
        terms = [inner for term in args for inner in (term.args if term.op == "sum" else (term,))]
        return add(term for term in terms if term != ZERO)
    if op == "neg":
        return _negated(args[0])
    if op == "product":
        return _tidy_product(args)
    if op == "power" and args[1] == ONE:
        return args[0]
    if op == "log" and args[1] == E:
        return _tidy(apply("ln", args[0]))
    if op == "ln" and args[0] == E:
        return ONE
    return node


def _negated(node: Node) -> Node:
    return node if node == ZERO else node.args[0] if node.op == "neg" else apply("neg", node)


def _tidy_product(args: tuple[Node, ...]) -> Node:
    factors = [factor for factor in args if factor not in (ONE, apply("over", ONE))]
    # Only a leading sign moves out, so that 100*(-0.2) still shows the value that was put in.
    negative = bool(factors) and factors[0].op == "neg"
    if negative:
        factors[0] = factors[0].args[0]
    flat: list[Node] = []
    for factor in factors:
        if factor.op == "product" and all(inner.op != "over" for inner in factor.args):
            flat += factor.args
        elif factor != ONE:
            flat.append(factor)
    return _negated(multiply(flat)) if negative else multiply(flat)
