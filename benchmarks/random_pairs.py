"""Random keys with responses that are true rewrites or mutants, and two oracles to judge them.

Nothing here uses the grader's tree, parser or evaluator. A formula is a tuple: ("+", "x", "2.5").
"""

import random
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

import mpmath

Formula = Any
Domains = Mapping[str, Any]

_DOMAINS = ["positive"] * 6 + ["real"] * 4 + ["negative", "integer", [0, 1], [1, 1.001], [-2, 5], [100, 200]]
_NUMBERS = ["1", "2", "3", "4", "5", "7", "10", "12", "100", "0.5", "0.25", "1.1", "0.074802", "2.5", "500"]
_NUDGES = ["1e-3", "1e-9", "1e-14", "1e-25", "1e-60"]


class Pair(NamedTuple):
    domains: Domains
    key: Formula
    response: Formula
    rewritten: bool  # by true identities alone


def pairs(seed: int) -> Iterator[Pair]:
    """Each key comes with a true rewrite and then a mutant of one."""
    rng = random.Random(seed)
    while True:
        domains = {name: rng.choice(_DOMAINS) for name in rng.sample("abkxy", rng.choice([1, 1, 2, 2, 3, 5]))}
        maker = _Maker(rng, domains)
        key = maker.formula(rng.randint(1, 4))
        yield Pair(domains, key, maker.rewritten(key), True)
        yield Pair(domains, key, maker.mutated(maker.rewritten(key)), False)


class _Maker:
    def __init__(self, rng: random.Random, domains: Domains) -> None:
        self.rng = rng
        self.domains = domains

    def formula(self, depth: int) -> Formula:
        rng = self.rng
        if depth <= 0:
            return rng.choice(list(self.domains)) if rng.random() < 0.65 else rng.choice(_NUMBERS)
        op = rng.choice(["+", "-", "*", "*", "/", "ln", "ln", "exp", "^", "sqrt", "abs", "log", "neg"])
        first = self.formula(depth - 1)
        if op in ("ln", "sqrt", "log") and not self.positive(first) and rng.random() < 0.7:
            first = rng.choice([("+", ("^", first, "2"), "1"), ("abs", first)])
        if op == "log":
            return op, first, rng.choice(["2", "10", "3"])
        if op == "^":
            varying = self.positive(first) and rng.random() < 0.5
            return (
                op,
                first,
                self.formula(0) if varying else rng.choice(["2", "3", "5", "12", ("/", "1", "3")]),
            )
        return (op, first, self.formula(rng.randint(0, depth - 1))) if op in "+-*/" else (op, first)

    def positive(self, f: Formula) -> bool:
        if isinstance(f, str):
            domain = self.domains.get(f, "positive")
            return domain == "positive" if isinstance(domain, str) else bool(domain[0] >= 0)
        if f[0] in ("+", "*", "/"):
            return self.positive(f[1]) and self.positive(f[2])
        return bool(f[0] == "exp" or (f[0] in ("^", "sqrt", "abs") and self.positive(f[1])))

    def somewhere(self, f: Formula, change: Callable[[Formula], Formula]) -> Formula:
        if isinstance(f, str) or self.rng.random() < 0.35:
            return change(f)
        index = self.rng.randrange(1, len(f))
        return (*f[:index], self.somewhere(f[index], change), *f[index + 1 :])

    def rewritten(self, f: Formula) -> Formula:
        for _ in range(self.rng.randint(1, 4)):
            f = self.somewhere(f, lambda part: self.rng.choice(self.identities(part)))
        return f

    def identities(self, f: Formula) -> list[Formula]:
        """Formulas with the value of `f` wherever it has one."""
        n = self.rng.choice(_NUMBERS)
        always = [("-", ("+", f, n), n), ("/", ("*", n, f), n), ("ln", ("exp", f)), ("neg", ("neg", f))]
        always += [("^", ("^", f, "3"), ("/", "1", "3"))]
        if self.positive(f):
            always += [("exp", ("ln", f)), ("sqrt", ("^", f, "2")), ("abs", f), ("^", "2", ("log", f, "2"))]
        special = [] if isinstance(f, str) else self.special_identities(f[0], f[1], f[-1])
        return special * 6 + always

    def special_identities(self, op: str, a: Formula, b: Formula) -> list[Formula]:
        inner, p, q = ("", a, a) if isinstance(a, str) else (a[0], a[1], a[-1])
        both = self.positive(p) and self.positive(q)
        options = [
            (op == "+", ("+", b, a)),
            (op == "+", ("ln", ("*", ("exp", a), ("exp", b)))),
            (op == "-", ("neg", ("-", b, a))),
            (op == "*", ("*", b, a)),
            (op == "*", ("/", ("-", ("^", ("+", a, b), "2"), ("^", ("-", a, b), "2")), "4")),
            (op in "*/" and inner in ("+", "-"), (inner, (op, p, b), (op, q, b))),
            (op == "*" and inner == "ln", ("ln", ("^", p, b))),
            (op == "/", ("*", a, ("^", b, ("neg", "1")))),
            (op == "ln" and inner == "*" and both, ("+", ("ln", p), ("ln", q))),
            (op == "ln" and inner == "/" and both, ("-", ("ln", p), ("ln", q))),
            (op == "ln" and inner == "*", ("+", ("ln", ("abs", p)), ("ln", ("abs", q)))),
            (op == "ln" and inner == "^" and self.positive(p), ("*", q, ("ln", p))),
            (op == "ln", ("*", "2", ("ln", ("sqrt", a)))),
            (op == "ln", ("/", ("log", a, "10"), ("log", ("exp", "1"), "10"))),
            (op == "log", ("/", ("ln", a), ("ln", b))),
            (op == "exp" and inner == "+", ("*", ("exp", p), ("exp", q))),
            (op == "exp" and inner == "-", ("/", ("exp", p), ("exp", q))),
            (op == "exp" and inner == "*", ("^", ("exp", p), q)),
            (op == "exp", ("/", "1", ("exp", ("neg", a)))),
            (op == "^" and self.positive(a), ("exp", ("*", b, ("ln", a)))),
            (op == "^" and b == "2", ("*", a, a)),
            (
                op == "^" and b == "2" and inner == "+",
                ("+", ("*", p, ("+", p, ("*", "2", q))), ("^", q, "2")),
            ),
            (op == "sqrt", ("^", a, "0.5")),
            (op == "abs", ("sqrt", ("^", a, "2"))),
            (op == "abs" and inner in ("*", "/"), (inner, ("abs", p), ("abs", q))),
        ]
        return [formula for applies, formula in options if applies]

    def mutated(self, f: Formula) -> Formula:
        def mutation(part: Formula) -> Formula:
            nudge, n = self.rng.choice(_NUDGES), self.rng.choice(_NUMBERS)
            options = [("+", part, nudge), ("*", part, ("+", "1", nudge)), ("abs", part), ("neg", part)]
            options += [("exp", ("ln", part)), ("-", n, ("abs", ("-", part, n))), self.formula(0)]
            if not isinstance(part, str):
                options += [part[1], (self.rng.choice("+-*/"), part[-1], part[1])]
            return self.rng.choice(options)

        return self.somewhere(f, mutation)


def as_key(f: Formula) -> str:
    """In the authors' grammar, bracketed throughout."""
    if isinstance(f, str):
        return f
    if f[0] in "+-*/^":
        return f"({as_key(f[1])} {f[0]} {as_key(f[2])})"
    return f"(-{as_key(f[1])})" if f[0] == "neg" else f"{f[0]}({', '.join(map(as_key, f[1:]))})"


def as_typed(f: Formula, rng: random.Random, needed: int = 0) -> str:
    """As a student might type it, with as few brackets as the usual precedence allows."""
    if isinstance(f, str):
        return f

    def typed(index: int, binding: int = 0) -> str:
        return as_typed(f[index], rng, binding)

    op = f[0]
    binding = {"+": 1, "-": 1, "neg": 1, "*": 2, "/": 2, "^": 3, "exp": 3}.get(op, 4)
    if op in ("+", "-"):
        text = typed(1, 1) + rng.choice([f" {op} ", op, " − " if op == "-" else " + "]) + typed(2, 2)
    elif op == "*":
        left, right = typed(1, 2), typed(2, 3)
        signs = ["*", " × ", "·"] + ([] if right[0].isdigit() else [" ", " "])
        text = left + rng.choice(signs) + right
    elif op == "/":
        text = typed(1, 2) + rng.choice(["/", " ÷ "]) + typed(2, 3)
    elif op == "^":
        raised = {"2": "²", "3": "³"}.get(f[2]) if rng.random() < 0.3 else None
        text = typed(1, 4) + (raised or rng.choice(["^", "**"]) + typed(2, 4))
    elif op == "neg":
        text = "-" + typed(1, 2)
    elif op == "log":
        text = rng.choice(["log_{1}({0})", "log{1}({0})", "log({0}, {1})"]).format(typed(1), typed(2))
        text = text if isinstance(f[2], str) else f"log({typed(1)}, base = {typed(2)})"
    else:
        forms = {
            "ln": ["ln({})", "log({})", "LN[{}]"],
            "exp": ["exp({})", "e^({})", "e^{{{}}}"],
            "sqrt": ["sqrt({})", "√({})"],
            "abs": ["abs({})", "(|{}|)" if "abs" not in str(f[1]) else "abs({})"],
        }
        text = rng.choice(forms[op]).format(typed(1))
    return f"({text})" if binding < needed else text


class _NoValue(Exception):
    pass


class _Pole(_NoValue):
    pass


class _Oracle:
    """Evaluates in mpmath at a set precision, and notes the most extreme size that it meets, in bits."""

    def __init__(self, digits: int, point: Mapping[str, Any]) -> None:
        self.mp = _context(digits)
        self.point = point
        self.reach = 0

    def value(self, f: Formula) -> Any:
        """Raises _NoValue if it is not real, and OverflowError if it is vast."""
        if isinstance(f, str):
            found = self.mp.mpf(self.point.get(f, f))
        else:
            found = self.apply(f[0], *[self.value(each) for each in f[1:]])
        if found:
            self.reach = max(self.reach, abs(self.mp.mag(found)))
        return found

    def apply(self, op: str, a: Any, b: Any = None) -> Any:
        mp = self.mp
        if op in "+-":
            return self.denoised(a + b if op == "+" else a - b, a)
        if op in ("*", "neg", "abs"):
            return a * b if op == "*" else -a if op == "neg" else abs(a)
        if op == "/":
            if not b:
                raise _Pole
            return a / b
        if op == "log":
            return self.apply("/", self.apply("ln", a), self.apply("ln", b))
        if op == "^":
            return self.power(a, b)
        if op == "exp":
            if abs(a) > 1e15:
                raise OverflowError
            return mp.exp(a)
        if a < 0 or (op == "ln" and not a):
            raise _NoValue if a else _Pole
        return mp.sqrt(a) if op == "sqrt" else self.denoised(mp.ln(a), 1)

    def denoised(self, found: Any, scale: Any) -> Any:
        return found if abs(found) > abs(scale) * self.mp.eps * 1e15 else self.mp.zero

    def power(self, base: Any, exponent: Any) -> Any:
        if not base:
            if exponent <= 0:
                raise _Pole
            return base
        size = self.apply("exp", exponent * self.mp.ln(abs(base)))
        if base > 0:
            return size
        for root in range(1, 1000, 2):
            top = self.mp.nint(exponent * root)
            if not self.denoised(exponent * root - top, top):
                return -size if int(top) % 2 else size
        raise _NoValue


def random_point(domains: Domains, rng: random.Random, reach: float) -> dict[str, float]:
    def one(domain: Any) -> float:
        size = 10 ** rng.uniform(-reach, reach)
        if not isinstance(domain, str):
            share = min(size, 1 / size)
            return float(domain[0] + (domain[1] - domain[0]) * rng.choice([share, 1 - share]))
        signed = size * {"positive": 1, "negative": -1}.get(domain, rng.choice([1, -1]))
        return float(round(signed * 3)) if domain == "integer" else signed

    return {name: one(domain) for name, domain in domains.items()}


@cache
def _context(digits: int) -> Any:
    context = mpmath.mp.clone()
    context.dps = digits
    return context


def differ_at(pair: Pair, point: Mapping[str, Any], most_digits: int) -> bool:
    """Whether the key has a value here and the response has not the same, alike at two precisions."""
    digits = 50
    gaps: list[Any] = []
    while len(gaps) < 2:
        oracle = _Oracle(digits, point)
        try:
            expected = oracle.value(pair.key)
        except _NoValue, OverflowError:
            return False
        try:
            gaps.append(oracle.value(pair.response) - expected)
        except _Pole, OverflowError:  # a pole may be a stray point
            return False
        except _NoValue:
            gaps.append(None)
        needed = 50 * (1 + (oracle.reach * 2 // 3 + 30) // 50)
        if needed > most_digits:
            return False
        if needed > digits:  # a term may have been lost, so start again with more
            gaps, digits = [], needed
        elif gaps == [0]:
            return False
        else:
            digits += 50
    if None in gaps:
        return gaps == [None, None]
    return bool(gaps[1] and abs(gaps[0] - gaps[1]) < abs(gaps[1]) * 1e-6)


def mpmath_finds_a_difference(pair: Pair, rng: random.Random, tries: int) -> bool:
    reaches = [1, 1, 2, 4]
    return any(
        differ_at(pair, random_point(pair.domains, rng, reaches[each % 4]), 300) for each in range(tries)
    )


def sympy_value(f: Formula, point: Mapping[str, float]) -> Any:
    """A second opinion on a value, from SymPy's exact arithmetic. It may be complex."""
    import sympy

    if isinstance(f, str):
        return sympy.Rational(point.get(f, f))
    a, *rest = (sympy_value(each, point) for each in f[1:])
    operations = {
        "+": sympy.Add,
        "-": lambda a, b: a - b,
        "*": sympy.Mul,
        "/": lambda a, b: a / b,
        "^": lambda a, b: sympy.Pow(a, b, evaluate=False),
        "neg": lambda a: -a,
        "ln": sympy.log,
        "abs": lambda a: sympy.Abs(a, evaluate=False),
        "sqrt": lambda a: sympy.sqrt(a, evaluate=False),
    }
    return (operations.get(f[0]) or getattr(sympy, f[0]))(a, *rest)
