"""The evaluator. With each value it gives how far that can be trusted, and how far it needs to be.

An estimate is (value, error, detail). The true value lies within `error` of `value`. `detail` is the
smallest contribution that any piece of the formula makes to it: 1e-30 for `x + 1e-30`. Two values further
apart than their errors are certainly different. Two that are not are taken as equal only when the errors
are far below both details, so that no piece can have been lost in rounding.
"""

from collections.abc import Callable, Mapping
from decimal import localcontext

from question_bank.expressions.arithmetic import Arithmetic, Real
from question_bank.expressions.errors import Blurred, NoValue, OutOfReach, Singular
from question_bank.expressions.tree import Node, exponent_of_e

Estimate = tuple[Real, Real, Real]
Values = Mapping[str, Estimate]

_TOO_LARGE = "it is too large or too small to work out"
_BLURRED = "it needs more digits than can be worked out"
# Errors are carried to first order, which (doubled) is a true bound while they are this far below the value.
_SHARP = 16
_LARGEST_ROOT = 1000
_SURE_DIGITS = 100


def estimate(node: Node, values: Values, arithmetic: Arithmetic) -> Estimate:
    """Raises NoValue where there is no real value, and OutOfReach where this arithmetic cannot tell."""
    try:
        if arithmetic.context is None:
            return _RULES[node[0]](node, values, arithmetic)
        with localcontext(arithmetic.context):
            return _RULES[node[0]](node, values, arithmetic)
    except ArithmeticError:
        raise OutOfReach(_TOO_LARGE) from None


def exactly(amount: Real, arithmetic: Arithmetic) -> Estimate:
    """A variable's value, which has no error."""
    if not amount:
        return arithmetic.zero
    amount = arithmetic.convert(amount)
    size = abs(amount) if arithmetic.context is None else amount.copy_abs()
    if not arithmetic.smallest < size < arithmetic.largest:
        raise OutOfReach(_TOO_LARGE)
    return amount, arithmetic.zero[1], size


def looks_zero(found: Estimate, arithmetic: Arithmetic) -> bool:
    """Whether its pieces have cancelled, as in x - x, rather than been lost in rounding."""
    value, error, detail = found
    if arithmetic.context is None:
        return bool(abs(value) <= error <= detail * arithmetic.margin)
    if value.copy_abs() > error or not detail:
        return False
    # By powers of ten, which cannot overflow and need no context.
    return bool(detail.is_infinite() or error.adjusted() - detail.adjusted() < arithmetic.margin.adjusted())


def is_zero(found: Estimate, arithmetic: Arithmetic) -> bool:
    """Whether it is zero beyond doubt. No bound on error can prove that, so it takes many digits."""
    return not (found[0] or found[1]) or (arithmetic.digits >= _SURE_DIGITS and looks_zero(found, arithmetic))


def _number(node: Node, values: Values, a: Arithmetic) -> Estimate:
    return a.literal(node[2])


def _name(node: Node, values: Values, a: Arithmetic) -> Estimate:
    return values[node[2]]


def _e(node: Node, values: Values, a: Arithmetic) -> Estimate:
    return _exponential(a.literal("1"), a)


def _pi(node: Node, values: Values, a: Arithmetic) -> Estimate:
    pi = a.pi()
    return pi, pi * a.rounding, pi


def _neg(node: Node, values: Values, a: Arithmetic) -> Estimate:
    inner = node[1][0]
    value, error, detail = _RULES[inner[0]](inner, values, a)
    return -value, error + abs(value) * a.rounding, detail


def _abs(node: Node, values: Values, a: Arithmetic) -> Estimate:
    value, error, detail = _neg(node, values, a)
    return abs(value), error, detail


def _sum(node: Node, values: Values, a: Arithmetic) -> Estimate:
    total, error, detail = a.zero
    for term in node[1]:
        value, its_error, its_detail = _RULES[term[0]](term, values, a)
        total += value
        error += its_error + abs(total) * a.rounding
        if its_detail < detail:
            detail = its_detail
    size = abs(total)
    return total, error, size if error < size < detail else detail


def _product(node: Node, values: Values, a: Arithmetic) -> Estimate:
    result = None
    for factor in node[1]:
        each = _RULES[factor[0]](factor, values, a)
        result = each if result is None else _times(result, each, a)
    assert result is not None
    return result


def _times(left: Estimate, right: Estimate, a: Arithmetic) -> Estimate:
    x, x_error, x_detail = left
    y, y_error, y_detail = right
    value = x * y
    size, x, y = abs(value), abs(x), abs(y)
    if not a.smallest < size < a.largest:
        if not (x or x_error) or not (y or y_error):
            return a.zero
        if x and y:
            raise OutOfReach(_TOO_LARGE)
    if x > x_error and y > y_error:
        x_detail, y_detail = x_detail * y, y_detail * x
    else:  # a factor that has cancelled to zero hides nothing of the other
        x_detail = y_detail = (x_detail if x <= x_error else x) * (y_detail if y <= y_error else y)
    error = x * y_error + (y + y_error) * x_error + size * a.rounding
    if error < a.smallest * a.smallest:
        raise OutOfReach(_TOO_LARGE)
    return value, error, x_detail if x_detail < y_detail else y_detail


def _over(node: Node, values: Values, a: Arithmetic) -> Estimate:
    inner = node[1][0]
    return _reciprocal(_RULES[inner[0]](inner, values, a), a)


def _reciprocal(inner: Estimate, a: Arithmetic) -> Estimate:
    value, error, detail = inner
    size = abs(value)
    if size <= error * _SHARP:
        raise Singular("it divides by zero") if is_zero(inner, a) else Blurred(_BLURRED)
    return 1 / value, (2 * error / size + a.rounding) / size, detail / size / size


def _exp(node: Node, values: Values, a: Arithmetic) -> Estimate:
    inner = node[1][-1]
    return _exponential(_RULES[inner[0]](inner, values, a), a)


def _exponential(power: Estimate, a: Arithmetic) -> Estimate:
    value, error, detail = power
    result = a.exp(value)
    if error * _SHARP > 1 or not a.smallest < result < a.largest:
        raise OutOfReach(_TOO_LARGE)
    return result, result * 2 * (error + a.rounding), result * detail if detail < 1 else result


def _ln(node: Node, values: Values, a: Arithmetic) -> Estimate:
    inner = node[1][0]
    if (power := exponent_of_e(inner)) is not None:  # right even where the exponential is out of all reach
        return _RULES[power[0]](power, values, a)
    return _logarithm(_RULES[inner[0]](inner, values, a), a)


def _logarithm(inner: Estimate, a: Arithmetic) -> Estimate:
    value, error, detail = inner
    if value <= error * _SHARP:
        if value < -error:
            raise NoValue("it takes the log of a negative number")
        raise Singular("it takes the log of zero") if is_zero(inner, a) else Blurred(_BLURRED)
    result = a.ln(value)
    size = abs(result)
    error, detail = 2 * error / value + (size + 1) * a.rounding, detail / value
    return result, error, size if error < size < detail else detail


def _log(node: Node, values: Values, a: Arithmetic) -> Estimate:
    top, base = node[1]
    above = _logarithm(_RULES[top[0]](top, values, a), a)
    try:
        below = _reciprocal(_logarithm(_RULES[base[0]](base, values, a), a), a)
    except OutOfReach:
        raise
    except NoValue as error:
        raise type(error)("the base of a log must be positive, and not 1") from None
    return _times(above, below, a)


def _sqrt(node: Node, values: Values, a: Arithmetic) -> Estimate:
    inner = node[1][0]
    value, error, detail = held = _RULES[inner[0]](inner, values, a)
    if value <= error * _SHARP:
        if value < -error:
            raise NoValue("it takes the square root of a negative number")
        if not is_zero(held, a):
            raise Blurred(_BLURRED)
        return a.zero
    root = a.sqrt(value)
    return root, error / root + root * a.rounding, detail / root


def _power(node: Node, values: Values, a: Arithmetic) -> Estimate:
    below, above = node[1]
    if below[0] == "e":
        return _exp(node, values, a)
    base = _RULES[below[0]](below, values, a)
    exponent = _RULES[above[0]](above, values, a)
    value, error, detail = base
    size = abs(value)
    whole = int(above[2]) if above[0] == "number" and above[2].isdigit() and len(above[2]) < 4 else 0
    if size <= error * _SHARP:
        if whole and error:
            return _repeated(base, whole, a)
        if not is_zero(base, a) or (abs(exponent[0]) <= exponent[1] and not is_zero(exponent, a)):
            raise Blurred(_BLURRED)
        if exponent[0] > exponent[1]:
            return a.zero
        raise Singular("zero has no negative power, and no power zero")
    if whole and error * whole * _SHARP < size:
        result = value**whole
        scale = abs(result)
        if not a.smallest < scale < a.largest:
            raise OutOfReach(_TOO_LARGE)
        return result, scale * 2 * (whole * error / size + a.rounding), scale * (detail / size)
    sign = 1 if value > 0 else _sign_of_power(exponent, a)
    result, error, detail = _exponential(_times(_logarithm((size, error, detail), a), exponent, a), a)
    return sign * result, error, detail


def _repeated(blurred: Estimate, times: int, a: Arithmetic) -> Estimate:
    """A whole power of something that cannot be told from zero."""
    value, error, detail = blurred
    bound = (abs(value) + error) ** times
    if bound < a.smallest:
        raise Blurred(_BLURRED)
    return a.zero[0], bound, detail**times


def _sign_of_power(exponent: Estimate, a: Arithmetic) -> int:
    """A negative number has whole powers and odd roots, as in school algebra: (-8)^(1/3) is -2."""
    value, error, detail = exponent
    if error + abs(value) * a.rounding > min(detail, 1) * a.margin:
        raise Blurred(_BLURRED)
    root = _denominator(float(abs(value - round(value))))
    top = round(value * root)
    if root % 2 and abs(value * root - top) <= (error + abs(value) * a.rounding) * root:
        return -1 if top % 2 else 1
    raise NoValue("it raises a negative number to a power that has no real value")


def _denominator(share: float) -> int:
    """Of the nearest simple fraction, by continued fractions."""
    before, denominator = 0, 1
    while share * _LARGEST_ROOT > 0.5:
        whole, share = divmod(1 / share + 1e-7, 1)
        if int(whole) * denominator + before > _LARGEST_ROOT:
            break
        before, denominator, share = denominator, int(whole) * denominator + before, share - 1e-7
    return denominator


_RULES: dict[str, Callable[[Node, Values, Arithmetic], Estimate]] = {
    "number": _number,
    "name": _name,
    "e": _e,
    "pi": _pi,
    "neg": _neg,
    "abs": _abs,
    "sum": _sum,
    "product": _product,
    "over": _over,
    "exp": _exp,
    "ln": _ln,
    "log": _log,
    "sqrt": _sqrt,
    "power": _power,
}
