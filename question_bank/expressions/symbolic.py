"""The one bridge to SymPy. It is given trees, never text, and is not on the path of marking an answer."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import sympy

from question_bank.expressions.constants import AUTHORS_ONLY, fold_authors_functions, value
from question_bank.expressions.tree import Node, names

Domains = Mapping[str, str | Sequence[Any]]

_SAMPLES = {
    "positive": ("37/100", "29/11", "173/10"),
    "negative": ("-37/100", "-29/11", "-173/10"),
    "real": ("37/100", "-29/11", "53/10"),
    "integer": ("2", "-3", "7"),
}
_FUNCTIONS = {
    "sum": sympy.Add,
    "product": sympy.Mul,
    "neg": lambda x: -x,
    "over": lambda x: 1 / x,
    "exp": sympy.exp,
    "ln": sympy.log,
    "log": sympy.log,
    "sqrt": sympy.sqrt,
    "abs": sympy.Abs,
}
_LARGEST_EXACT_POWER = 1000


def to_sympy(node: Node, symbols: Mapping[str, Any]) -> Any:
    op, args, text = node
    if op in AUTHORS_ONLY:
        return to_sympy(fold_authors_functions(node), symbols)
    if op == "number":
        return sympy.Rational(*value(node).as_integer_ratio())
    if op == "name":
        return symbols[text]
    if not args:
        return sympy.E if op == "e" else sympy.pi
    inner = [to_sympy(arg, symbols) for arg in args]
    if op != "power":
        return _FUNCTIONS[op](*inner)
    base, exponent = inner
    if exponent.is_Rational and exponent.q % 2 and exponent.q > 1 and not base.is_positive:
        return sympy.sign(base) ** exponent.p * abs(base) ** exponent  # odd roots are real
    # SymPy would work 1.01^(4984531/10^7) out in whole numbers, for minutes.
    unwieldy = exponent.is_Rational and max(abs(exponent.p), exponent.q) > _LARGEST_EXACT_POWER
    if unwieldy and base.is_positive:
        return sympy.exp(exponent * sympy.log(base), evaluate=False)
    return base**exponent


def refutes(a: Node, b: Node, domains: Domains) -> bool:
    """Whether SymPy finds a point of the domains where `a` has a real value and `b` has not the same."""
    variables = sorted(names(a) | names(b))
    symbols = {variable: sympy.Symbol(variable, real=True) for variable in variables}
    left, right = to_sympy(a, symbols), to_sympy(b, symbols)
    if left == right:
        return False
    columns = [_samples(domains.get(variable, "real"), index) for index, variable in enumerate(variables)]
    for row in list(product(*columns))[:: max(1, 3 ** len(variables) // 6 + 1)]:
        point = {
            symbols[variable]: sympy.Float(amount, 80)
            for variable, amount in zip(variables, row, strict=True)
        }
        first, second = left.xreplace(point).evalf(50), right.xreplace(point).evalf(50)
        if not first.is_real or not second.is_finite:
            continue
        if abs(first - second) > sympy.Float("1e-40") * (1 + abs(first)):
            return True
    return False


def _samples(domain: str | Sequence[Any], index: int) -> list[Any]:
    """Three values of a variable, shifted by its index so that no two variables are equal."""
    if domain == "integer":
        return [sympy.Integer(int(each) + 2 * index) for each in _SAMPLES["integer"]]
    stretch = sympy.Rational(13 + index, 13)
    if isinstance(domain, str):
        return [sympy.Rational(each) * stretch for each in _SAMPLES[domain]]
    low, high = (sympy.Rational(Fraction(str(end))) for end in domain)
    return [low + (high - low) * sympy.Rational(share, 101) / stretch for share in (11, 53, 97)]
