"""The time and memory of the nastiest answers inside the limits: `python -m benchmarks.bounded`."""

import json
import time
import tracemalloc
from collections.abc import Callable
from itertools import count
from typing import Any

from question_bank.expressions.parser import MAX_LENGTH, MAX_NESTING
from question_bank.grading import prepare

_VARIABLES = {"x": "real", "y": "positive", "z": [0, 1], "n": "integer", "w": "negative"}
PARTS: dict[str, dict[str, Any]] = {
    "expression": {"key": "x", "variables": _VARIABLES, "approximate": "x + y", "mistakes": {"a": "2*x"}},
    "kinked": {
        "key": "abs(x - 5) + ln(x*y + z)",
        "variables": _VARIABLES,
        "form": "expanded",
        "original": "x",
    },
    "number": {"kind": "number", "key": "100*(exp(0.2) - 1)", "unit": "percent", "original": "ln(2)"},
    "working": {"kind": "derivation", "start": "ln(y) = x", "key": "y = exp(x)", "variables": _VARIABLES},
}


def _repeated(piece: Callable[[int], str], start: str = "x", end: str = "") -> str:
    """As many pieces as the limit on length allows, less room for a `y = `."""
    text = start
    for index in count(1):
        if len(text + piece(index) + end) > MAX_LENGTH - 10:
            break
        text += piece(index)
    return text + end


def _nested(before: str, after: str, levels: int = 1) -> str:
    depth = min((MAX_NESTING - 1) // levels, (MAX_LENGTH - 12) // len(before + after))
    return before * depth + "x" + after * depth


ANSWERS = {
    "tower": "9^9^9^9",
    "tall tower": "^".join(["9"] * MAX_NESTING),
    "tower of x": "^".join(["x"] * MAX_NESTING),
    "tower near 1": "^".join(["1.0000000001"] * MAX_NESTING),
    "huge exponent": "x^1e999999999",
    "huge literal": "x + 1e999999999 - 1e999999999",
    "tiny literal": "x + 1e-999999999",
    "huge power of a negative": "(-x)^(9^9^3)",
    "long whole number": "9" * 990,
    "long decimal": "1." + "0" * 980 + "1x",
    "long constant in a power": "2." + "718281828" * 100 + "^ln(y)*x/y",
    "long exponent": "x^" + "9" * 980,
    "long groups": "1" + ",000" * 245,
    "long spaced groups": "0." + "123 " * 240,
    "nested brackets": _nested("(", ")"),
    "nested exp": _nested("exp(", ")"),
    "nested ln": _nested("ln(", ")"),
    "nested roots": _nested("√(2+", ")"),
    "nested abs": _nested("abs(1-", ")"),
    "nested inverses": _nested("ln(e^(", ")*1)", 3),
    "deepest tree": _nested("1-1/ln(", ")^2"),
    "nested powers": _nested("(", ")^999"),
    "long sum": _repeated(lambda i: "+x-x"),
    "long product": _repeated(lambda i: "x"),
    "long quotient": _repeated(lambda i: f"/{i}*{i}"),
    "many logs": _repeated(lambda i: f"+ln{i}-ln{i}"),
    "many logs and a speck": _repeated(lambda i: f"+ln{i}-ln{i}", end="+1e-900"),
    "many powers and a speck": _repeated(lambda i: f"+y^.{i}-y^.{i}", end="+e^-99999"),
    "many kinks": _repeated(lambda i: f"+0|x-{i}|"),
    "kinks in all variables": _repeated(lambda i: f"+0|xy-{i}zn+w|"),
    "touching kinks": _repeated(lambda i: f"+0√(x^2-{2 * i}x+{i * i})"),
    "many bumps": _repeated(lambda i: f"+e^(-9^9(x-{i})^2)"),
    "many roundings": _repeated(lambda i: f"*1.0{i % 5}1/1.0{i % 5}1"),
    "many holes": _repeated(lambda i: f"+1/(ln{i + 1}-ln{i + 1})"),
    "many odd roots": _repeated(lambda i: f"+0(-2)^({i}/997)"),
    "letters": _repeated(lambda i: "exp", end="q"),
    "ambiguous letters": _repeated(lambda i: "xe", end="_"),
    "words": _repeated(lambda i: " up", "23.4"),
    "superscripts": _repeated(lambda i: "²"),
    "many lines": "\n".join([f"y = exp(x) + 0|xz - {i}| + e^-{i}000 - e^-{i}000" for i in range(1, 13)]),
}


def cost(part: dict[str, Any], answer: str) -> tuple[float, int]:
    """The least CPU time of three tries, each with a fresh key, and the peak memory of one more."""
    times = []
    for _ in range(3):
        start = time.thread_time()
        prepare(part).mark(answer)
        times.append(time.thread_time() - start)
    tracemalloc.start()
    prepare(part).mark(answer)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak


def typed_for(kind: str, answer: str) -> str:
    if kind == "number":
        return answer.replace("exp", "EXP").translate(str.maketrans(dict.fromkeys("xyzw", "e")))
    return f"ln y = {answer}" if kind == "working" and "=" not in answer else answer


def main() -> None:
    costs = {
        f"{name} ({kind})": cost(part, typed_for(kind, answer))
        for name, answer in ANSWERS.items()
        for kind, part in PARTS.items()
    }
    slowest = sorted(costs, key=lambda name: costs[name][0], reverse=True)
    for name in slowest[:12]:
        print(f"{costs[name][0] * 1e3:6.1f} ms {costs[name][1] / 1e6:5.2f} MB  {name}")
    most_memory = max(peak for _, peak in costs.values())
    report = {"checks": len(costs), "slowest_ms": round(costs[slowest[0]][0] * 1e3, 1), "slowest": slowest[0]}
    print(json.dumps(report | {"most_memory_mb": round(most_memory / 1e6, 2)}))


if __name__ == "__main__":
    main()
