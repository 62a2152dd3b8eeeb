import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from question_bank.expressions import ExpressionError, parse_formula, parse_response, to_text

VARIABLES = ("x", "y", "b", "p", "n", "b0", "b1", "beta1", "alpha", "wage", "x_new")

READINGS = r"""
x**2 + x^2 :: x^2 + x^2
2[x + {y - 1}] :: 2*(x + (y - 1))
|x| + abs(y) :: abs(x) + abs(y)
|x||y| :: abs(x)*abs(y)
||x| - |y|| :: abs(abs(x) - abs(y))
|x - 2(y|b|)| :: abs(x - 2*(y*abs(b)))
2|x| :: 2*abs(x)
1e-3 + .5 + 5. + 1E3 + 2.5e+2 :: 1e-3 + 0.5 + 5 + 1e3 + 2.5e2
007 :: 7
2e :: 2*e
2e^x :: 2*e^x
2e - 1 :: 2*e - 1
2exp(x) :: 2*exp(x)
2pi + π + Pi + E :: 2*pi + pi + pi + e
log(x) + LOG(x) + Ln(x) :: ln(x) + ln(x) + ln(x)
log2(x) + log10(x) + LOG10 (x) :: log2(x) + log10(x) + log10(x)
log_2(x) + log_e(x) + log_b(x) :: log2(x) + log(x, e) + log(x, b)
log_{10}(x) + log_(1+p)(x) :: log10(x) + log(x, 1 + p)
log_2 x + log_2x + log_bx :: log2(x) + log2(x) + log(x, b)
logb(x) + loge(x) + logx + lnb(x) :: log(x, b) + log(x, e) + ln(x) + ln(b*x)
log_2 128 + log10 100 :: log2(128) + log10(100)
log_1.05(2) + log1.05(2) + log3(9) :: log(2, 1.05) + log(2, 1.05) + log(9, 3)
log(x, 2) + log(x, base = 2) + log(x,base=2) + log(x; 2) :: log2(x) + log2(x) + log2(x) + log2(x)
log(8,2) :: log2(8)
log(1,05) :: log(1, 5)
log(100,100) :: log(100, 100)
log100 + log3 + log2 :: ln(100) + ln(3) + ln(2)
ln(x)/log10 :: ln(x)/ln(10)
log₂x + log₁₀(x) + logₑx + log₂8 :: log2(x) + log10(x) + log(x, e) + log2(8)
log1p(x) + expm1(b) :: ln(1 + x) + (exp(b) - 1)
log1.1 + ln1.1 + ln.5 :: ln(1.1) + ln(1.1) + ln(0.5)
2x + 100(e^b - 1) + b ln(x) :: 2*x + 100*(e^b - 1) + b*ln(x)
xy + xyb + b1x + b0b1 :: x*y + x*y*b + b1*x + b0*b1
xln(2) + blnx + xlnylnx :: x*ln(2) + b*ln(x) + x*ln(y)*ln(x)
exp(x) + expx + xexp(p) + ep + pe :: exp(x) + exp(x) + x*exp(p) + e*p + p*e
nlnx + lnn :: n*ln(x) + ln(n)
2wage + wagex + lnwage + x_new :: 2*wage + wage*x + ln(wage) + x_new
(x)(y) + (x)2 + x 2 :: x*y + x*2 + x*2
x − y – b — 1 :: x - y - b - 1
x × y · b ⋅ 2 ÷ 3 :: x*y*b*2/3
√x + √(x + 1) + 2√3 + ∛x :: sqrt(x) + sqrt(x + 1) + 2*sqrt(3) + x^(1/3)
x² + x⁻¹ + x¹⁰ + e²ˣ + eᵇ + x²y :: x^2 + x^(-1) + x^10 + e^(2*x) + e^b + x^2*y
e⁻⁰·⁵ˣ :: e^(-0.5*x)
β₁ + β1 + β_1 + beta_1 + beta_{1} + α + b₀ + b_1 :: beta1 + beta1 + beta1 + beta1 + beta1 + alpha + b0 + b1
β₁x + β₁ln(x) + αβ₁ :: beta1*x + beta1*ln(x) + alpha*beta1
ｌｎ（ｘ）＋１２．５ :: ln(x) + 12.5
𝑥 + 𝑦 :: x + y
½x + 1½ :: (1/2)*x + (1 + 1/2)
\ln\left(\frac{x}{y}\right) \cdot \beta_1 :: ln(x/y)*beta1
\sqrt{x} + \sqrt[3]{x} + \log_{2}{x} :: sqrt(x) + x^(1/3) + log2(x)
-x^2 :: -x^2
2^3^2 :: 2^(3^2)
2^-1 :: 2^(-1)
2^-x^2 :: 2^(-x^2)
1/2x :: 1/2*x
e^2x :: e^2*x
e^-2x :: e^(-2)*x
x*-y + x/-2 - -1 + +x :: x*(-y) + x/(-2) - (-1) + x
ln 2x :: ln(2*x)
ln x^2 :: ln(x^2)
ln x/y :: ln(x)/y
ln x*y :: ln(x)*y
ln x + 1 :: ln(x) + 1
ln x ln y :: ln(x)*ln(y)
ln ln x :: ln(ln(x))
ln e^x :: ln(e^x)
e^ln x :: e^ln(x)
ln|x| :: ln(abs(x))
|ln x| :: abs(ln(x))
ln(x)^2 + ln^2(x) + ln²x :: ln(x)^2 + ln(x)^2 + ln(x)^2
ln(x)y :: ln(x)*y
0,5x + 1,221.40 + 1 000 :: 0.5*x + 1221.40 + 1000
100(1,05^n - 1) :: 100*(1.05^n - 1)
"""

REFUSALS = r"""
ln(x :: 2 :: never closed
ln(x)) :: 5 :: never opened
(x] :: 2 :: Close it with )
|x :: 0 :: never closed
ln() :: 3 :: empty
ln :: 0 :: needs something
x + :: 2 :: missing after +
*x :: 0 :: missing before *
x*/2 :: 2 :: followed by /
x^^2 :: 2 :: followed by ^
2 3 :: 2 :: side by side
1 1/2 :: 2 :: side by side
x^2 100 :: 4 :: side by side
1.2.3 :: 0 :: do not make a number
ln(1.2.3) :: 3 :: more than one decimal point
1,2,3 :: 0 :: do not make a number
x, y :: 1 :: one answer
exp(0,2) :: 0 :: decimals with a point
ln(1,000) :: 0 :: no comma
log(x,2,3) :: 0 :: at most one base
log2(x,2) :: 0 :: one value
log_(x) :: 0 :: needs something
log_+x :: 4 :: base is missing
exp^x :: 3 :: e^x
ln^-1(x) :: 2 :: brackets before any power
In(x) :: 0 :: Did you mean ln?
Inx :: 0 :: Did you mean ln?
lg(x) :: 0 :: Did you mean log10?
sqr(x) :: 0 :: Did you mean sqrt?
X :: 0 :: Did you mean x?
wages :: 0 :: Did you mean wage?
2 + z :: 4 :: x, y, b, p, n
x2 :: 0 :: x^2
x₃ :: 0 :: not a name
b2 :: 0 :: not a name
min(x, y) :: 0 :: not a name
fit.x.coef :: 0 :: not a name
__import__('os') :: 0 :: underscore
12% + 3 :: 2 :: 0.12
x < 2 :: 2 :: cannot be used
3! :: 1 :: Factorials
1e9999999999 :: 0 :: too large
"""


@pytest.mark.parametrize(("typed", "variables"), [("2 x 3", ""), ("(e - 1)x100", ""), ("(e^b - 1)x100", "b")])
def test_x_for_times_is_told_what_to_type(typed, variables):
    with pytest.raises(ExpressionError, match=r"To multiply, type \*"):
        parse_response(typed, variables)


def rows(table):
    return [tuple(line.split(" :: ")) for line in table.strip().splitlines()]


@pytest.mark.parametrize(("typed", "meaning"), rows(READINGS))
def test_notation(typed, meaning):
    tree = parse_response(typed, VARIABLES).tree
    assert to_text(tree) == meaning
    assert parse_formula(meaning) == tree == parse_response(meaning, VARIABLES).tree


@pytest.mark.parametrize(("typed", "position", "remedy"), rows(REFUSALS))
def test_refusal_gives_the_place_and_a_remedy(typed, position, remedy):
    with pytest.raises(ExpressionError) as refusal:
        parse_response(typed, VARIABLES)
    assert remedy in refusal.value.message
    assert refusal.value.position == int(position)


def test_unseen_characters_are_spaces():
    assert to_text(parse_response("\ufeff2\u00a0x\u200b+\t1\u202f000\n", ["x"]).tree) == "2*x + 1000"


@pytest.mark.parametrize(
    "typed",
    [
        "1/2x",
        "e^2x",
        "e^-bx",
        "x^1/2",
        "ln 2x",
        "ln x^2",
        "ln x/y",
        "log(1,05)",
        "100e-100",
        "log(x)",
        "1,054",
        "e(x)",
    ],
)
def test_the_other_reading_is_pointed_out(typed):
    assert parse_response(typed, VARIABLES).notes


@pytest.mark.parametrize(
    "typed", ["1/(2x)", "e^(2x)", "ln x + 1", "log(8, 2)", "x^2/2", "2x", "1.054", "x²y"]
)
def test_plain_answers_get_no_notes(typed):
    assert parse_response(typed, VARIABLES).notes == ()


def test_limits():
    assert parse_response("x+" * 499 + "xx", ["x"])
    for opening in ("(", "e^(", "-(", "ln("):
        assert parse_response(opening * 50 + "x" + ")" * 50, ["x"])
    for typed in (
        "x+" * 500 + "x",
        "(" * 51 + "x" + ")" * 51,
        "-" * 51 + "x",
        "x^" * 51 + "x",
        "(x)^" * 60 + "x",
        "ln " * 51 + "x",
    ):
        with pytest.raises(ExpressionError, match="at most"):
            parse_response(typed, ["x"])


def test_authors_have_conditions_and_dotted_names():
    text = "not (fit.x.coef < 0 or a_b >= 2) and true and min(a, round(b, 2)) != sign(c)"
    assert to_text(parse_formula(text)) == text
    assert to_text(parse_formula("0 < x <= 1")) == "0 < x and x <= 1"


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("2x", r"Write \*"),
        ("a b", r"Write \*"),
        ("log(x)", "Write ln"),
        ("f(x)", "not a function"),
        ("a = 1", "=="),
    ],
)
def test_authors_must_be_explicit(text, remedy):
    with pytest.raises(ExpressionError, match=remedy):
        parse_formula(text)


PIECES = [
    *"xy01.,e+-*/^()[]|_ ²₂√½\\{};=%'",
    "ln",
    "log",
    "exp",
    "base=",
    "1e5",
    "000",
    "\\frac",
    "β",
    "and",
    "<",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_read_or_refused_and_prints_back(text):
    for parse in (parse_formula, lambda typed: parse_response(typed, "xy").tree):
        try:
            tree = parse(text)
        except ExpressionError as error:
            assert 0 <= error.position <= len(text)
        else:
            assert parse(to_text(tree)) == tree
