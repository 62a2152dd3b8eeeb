"""The forms that a part can demand of an answer, beyond its value."""

from collections.abc import Callable
from typing import NamedTuple

from question_bank.expressions import Node, names, walk
from question_bank.expressions.tree import ONE, TEN, E
from question_bank.grading.shapes import contains, shape

Equal = Callable[[Node, Node], bool]


class Form(NamedTuple):
    instruction: str
    advice: str
    test: Callable[[Node, Node, Equal], bool]  # of the response, given the key


def is_plain_number(node: Node) -> bool:
    """A number, a fraction of whole numbers, a mixed number such as 1½, or a number such as 2.5*10^3."""
    node = _unsigned(node)
    if node.op == "sum":
        return _is_mixed_number(node)
    if node.op != "product" or len(node.args) != 2:
        return node.op == "number"
    first, second = _unsigned(node.args[0]), node.args[1]
    if second.op == "over":
        return _is_whole(first) and _is_whole(second.args[0])
    scientific = second.op == "power" and second.args[0] == TEN and _is_whole(second.args[1])
    return scientific and first.op == "number" and first != ONE and 1 <= float(first.text) < 10


def _is_mixed_number(node: Node) -> bool:
    match node.args:
        case Node("number", _, whole), Node("product", (Node("number", _, top), Node("over", (bottom,)))):
            return (
                (whole + top + bottom.text).isdigit()
                and bottom.op == "number"
                and 0 < float(top) < float(bottom.text)
            )
    return False


def types_back(response: Node, original: Node, answer: Node) -> bool:
    """Whether the response is the question's own formula, plain or padded, where the `answer` is not."""
    if is_plain_number(response):
        return response == original and _unsigned(response).op != "number" and response != answer
    for seeing_through in (True, False):
        asked = shape(original, seeing_through)
        if is_plain_number(answer) or not contains(shape(answer, seeing_through), asked):
            return contains(shape(response, seeing_through), asked)
    return shape(response) == shape(original) != shape(answer)


def _unsigned(node: Node) -> Node:
    return node.args[0] if node.op == "neg" else node


def _is_whole(node: Node) -> bool:
    return _unsigned(node).op == "number" and _unsigned(node).text.isdigit()


def _logs(node: Node) -> list[Node]:
    return [each for each in walk(node) if each.op in ("ln", "log")]


def _exponentials(node: Node) -> list[Node]:
    return [
        each for each in walk(node) if each.op == "exp" or (each.op == "power" and E in walk(each.args[0]))
    ]


def _without_exponentials(node: Node, key: Node) -> bool:
    """A constant such as e^2 is let through where the key cannot do without one."""
    found = _exponentials(node)
    return not found or (not any(map(names, found)) and any(not names(each) for each in _exponentials(key)))


def _expanded(response: Node, key: Node, equal: Equal) -> bool:
    def simple(held: Node) -> bool:
        held = held.args[0] if held.op in ("abs", "neg") else held
        if not held.args or (is_plain_number(held) and names(key)):
            return True
        sums = (each for log in _logs(key) for each in walk(log) if each.op == "sum")
        return held.op == "sum" and any(equal(each, held) for each in sums)

    return all(simple(held) for log in _logs(response) for held in log.args)


def _single_log(response: Node, key: Node, equal: Equal) -> bool:
    return _logs(response) == [response] and _without_exponentials(response, key)


def _no_logs(response: Node, key: Node, equal: Equal) -> bool:
    return not _logs(response) and _without_exponentials(response, key)


def _single_power(response: Node, key: Node, equal: Equal) -> bool:
    if response.op not in ("exp", "power") or response.args[-1] == ONE:
        return False
    base_is_simple = response.op == "exp" or not response.args[0].args or is_plain_number(response.args[0])
    hidden = _exponentials(response.args[-1]) + _logs(response)
    return base_is_simple and len(hidden) <= len(_exponentials(key)[1:] + _logs(key))


def _split_powers(response: Node, key: Node, equal: Equal) -> bool:
    exponents = [each.args[-1] for each in walk(response) if each.op in ("exp", "power")]
    inside = [each for exponent in exponents for each in walk(exponent)]
    return all(each.op != "sum" for each in inside) and len(_logs(response)) <= len(_logs(key))


def _natural_logs(response: Node, key: Node, equal: Equal) -> bool:
    return all(log.op == "ln" or log.args[1] == E for log in _logs(response))


FORMS = {
    "expanded": Form(
        "fully expanded",
        "Keep expanding until no log holds a product, a quotient or a power.",
        _expanded,
    ),
    "single-log": Form(
        "as a single log",
        "Write it as one log, with nothing outside it and no other log or exp inside it.",
        _single_log,
    ),
    "no-logs": Form("with no log or exp", "Simplify until no log or exp is left.", _no_logs),
    "number": Form(
        "as a plain number or fraction",
        "Work it out, and type a plain number or a fraction.",
        lambda response, key, equal: is_plain_number(response),
    ),
    "single-power": Form(
        "as a single power", "Write it as one base raised to one power, with nothing outside.", _single_power
    ),
    "split-powers": Form(
        "with no sum in an exponent",
        "Split the powers until no exponent holds a sum or a difference, and simplify any log that cancels.",
        _split_powers,
    ),
    "natural-logs": Form("with natural logs only", "Change every log to base e, using ln.", _natural_logs),
}
