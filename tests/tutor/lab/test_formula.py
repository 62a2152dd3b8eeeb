import pytest

from tutor.lab.errors import LabError
from tutor.lab.fitting import written
from tutor.lab.formula import read_formula

COLUMNS = [
    "y",
    "x",
    "g",
    "hours",
    "hours worked",
    "Wage (USD)",
    "Sepal.Length",
    "log",
    "e",
    "2019",
    "größe",
    "a+b",
]


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("log(y)~x+g", "log(y) ~ x + g"),
        ("ln(y + 1) ~ LOG(X)", "log(y + 1) ~ log(x)"),
        ("log1p(y) ~ log2(x) + log10(g)", "log(y + 1) ~ log2(x) + log10(g)"),
        ("log(y, base = 2) ~ log(x, 1.1)", "log2(y) ~ log(x, 1.1)"),
        ("np.log(y) ~ I(x**2) + C(g)", "log(y) ~ I(x^2) + factor(g)"),
        ("y ~ x + I(x^2)", "y ~ x + I(x^2)"),
        ("y ~ x + x^2", "y ~ x + I(x^2)"),
        ("y ~ x + x²", "y ~ x + I(x^2)"),
        ("y ~ poly(x, 2, raw = TRUE)", "y ~ x + I(x^2)"),
        ("y ~ I(log(x)^2) + as.factor(g)", "y ~ I(log(x)^2) + factor(g)"),
        ("y ~ i.g + I(x/1e3)", "y ~ factor(g) + I(x/1e3)"),
        ("y ~ x*g", "y ~ x + g + I(x * g)"),
        ("y ~ 1 + x + x + log(x):g", "y ~ x + I(log(x) * g)"),
        ("y ~ 1", "y ~ 1"),
        ("log(y/x) ~ I(x - 3)", "log(y/x) ~ I(x - 3)"),
        ("log(Wage (USD)) ~ hours worked + hours", "log(`Wage (USD)`) ~ `hours worked` + hours"),
        ("`Wage (USD)` ~ Q('hours worked') + `2019`", "`Wage (USD)` ~ `hours worked` + `2019`"),
        ("y ~ hours.worked + sepal_length", "y ~ `hours worked` + Sepal.Length"),
        ("log(log) ~ e + größe + `a+b`", "log(log) ~ e + größe + `a+b`"),
    ],
)
def test_formulas_as_people_write_them(typed, understood):
    assert written(read_formula(typed, COLUMNS)) == understood


def test_a_dot_is_every_other_column():
    assert written(read_formula("log(b) ~ .", ["a", "b", "c"])) == "log(b) ~ a + c"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("y x", "then ~"),
        ("y ~", "then ~"),
        ("y ~ x +", "term is missing"),
        ("y ~ hourz", "Did you mean hours?"),
        ("y ~ log(x", "never closed"),
        ("y ~ x g", "Cannot read “x g”"),
        ("y ~ x - 1", "has an intercept"),
        ("y ~ 0 + x", "has an intercept"),
        ("y ~ x/g", "To divide"),
        ("y ~ x + (1|g)", "Cannot read"),
        ("y ~ (x + g)", "To add columns"),
        ("y ~ (x + g)^2", "To add columns"),
        ("y ~ hours*(x + g)", "To add columns"),
        ("y ~ 2*x", "not a column"),
        ("y ~ poly(x, 2)", "raw = TRUE"),
        ("y ~ x*factor(g)", "term by themselves"),
        ("y ~ __import__(x)", "no function"),
        ("y ~ " + "(" * 400 + "x" + ")" * 400, "nested too deeply"),
        ("y ~ x" + " + x" * 300, "at most 1,000 characters"),
    ],
)
def test_a_formula_that_cannot_be_fitted_says_why(typed, message):
    with pytest.raises(LabError) as error:
        read_formula(typed, COLUMNS)
    assert message in str(error.value)
    assert "column_" not in str(error.value)
