"""statsmodels' OLS summary, laid out here because its own `summary()` costs several times the fit."""

import math
from collections.abc import Sequence

import numpy as np

from question_bank.exhibits.frozen import Console
from question_bank.exhibits.software import commands
from question_bank.exhibits.software.printout import BLANK, MODEL_FIGURES, Printout
from question_bank.language.wording import places_for

_HEADINGS = {"coef": "coef", "se": "std err", "t": "t", "p": "P>|t|", "lower": "[0.025", "upper": "0.975]"}
_NARROWEST_STUB = 10
# A student cannot work from 0.000, or test a coefficient against a standard error of 0.001.
_FEWEST_DIGITS = {"coef": 3, "se": 2, "lower": 2, "upper": 2}
Pairs = Sequence[tuple[str, str]]


def summary(out: Printout) -> Console:
    model = commands.in_python(out.fit, out.levels, out.robust)
    lines = [f">>> {line}" for line in model.lines if out.shows_command]
    table, refined = _coefficients(out, model.terms)
    if out.whole or out.wants(*set(MODEL_FIGURES) - {"sigma"}):
        top = _top(out, model.outcome if out.shows_command else BLANK)
        lines += [">>> print(fit.summary())", *top[:-1], max(top[-1], table[0], key=len), *table[1:-1]]
        lines += _bottom(out) if out.whole else table[-1:]
    else:
        lines += [">>> print(fit.summary().tables[1])", *table]
    if out.wants("sigma"):
        places = places_for(out.fit.sigma, 4)
        lines += [
            f">>> print(round(fit.scale**0.5, {places}))  # the residual standard error",
            out.write("sigma", str(round(out.fit.sigma, places))),
        ]
    note = "Small figures have more digits here than statsmodels prints." if refined else ""
    return Console(type="console", title="statsmodels output", text="\n".join(lines), note=note)


def _usual(figure: str, value: float) -> str:
    places = 4 if figure == "coef" else 3
    return f"{value:.{places}f}" if figure == "p" or 1e-4 <= abs(value) < 1e4 else f"{value:.{places}g}"


def _fine(figure: str, value: float) -> str:
    usual, places = _usual(figure, value), places_for(value, _FEWEST_DIGITS.get(figure, 0))
    coarse = figure in _FEWEST_DIGITS and "e" not in usual and places > len(usual.partition(".")[2])
    return f"{value:.{places}f}" if coarse else usual


def _coefficients(out: Printout, names: Sequence[str]) -> tuple[list[str], bool]:
    stub = max(_NARROWEST_STUB, *map(len, names))
    lines = [name.ljust(stub) for name in ("", *names)]
    refined = False
    for figure, heading in _HEADINGS.items():
        usual = [_usual(figure, value) for value in out.values(figure)]
        texts = usual if out.verbatim else [_fine(figure, value) for value in out.values(figure)]
        cells = out.column(figure, texts)
        refined |= any(cell not in (BLANK, plain) for cell, plain in zip(cells, usual, strict=True))
        width = max(11 if figure in ("lower", "upper") else 10, *map(len, cells))
        lines = [f"{line} {cell:>{width}}" for line, cell in zip(lines, [heading, *cells], strict=True)]
    heading, intercept, *rows = lines
    # statsmodels lists the levels of text columns before the numbers.
    numbers_last = sorted(zip(out.terms[1:], rows, strict=True), key=lambda row: row[0].key not in out.levels)
    rule = "=" * len(heading)
    return [rule, heading, "-" * len(rule), intercept, *(row for _, row in numbers_last), rule], refined


def _side_by_side(left: Pairs, right: Pairs) -> list[str]:
    def half(pairs: Pairs, narrowest: int) -> list[str]:
        stub = max(narrowest, *(len(label) for label, _ in pairs))
        width = max(18, *(len(text) for _, text in pairs))
        return [f"{label:<{stub}} {text:>{width}}" for label, text in pairs]

    padded = [(f"  {label}", text) for label, text in [*right, *[("", "")] * (len(left) - len(right))]]
    return [f"{a} {b}" for a, b in zip(half(left, 18), half(padded, 21), strict=True)]


def _top(out: Printout, outcome: str) -> list[str]:
    fit = out.fit
    left = [
        ("Dep. Variable:", outcome),
        ("Model:", "OLS"),
        ("Method:", "Least Squares"),
        ("Date:", ""),
        ("Time:", ""),
        ("No. Observations:", out.write("n", str(fit.n))),
        ("Df Residuals:", out.write("df", str(fit.df))),
        ("Df Model:", str(fit.model_df)),
        ("Covariance Type:", "HC1" if out.robust else "nonrobust"),
    ]
    # statsmodels does not count the error variance as a parameter. These are not the AIC and BIC of formulas.
    right = [
        ("R-squared:", out.write("r2", f"{fit.r2:.3f}")),
        ("Adj. R-squared:", out.write("adj_r2", f"{fit.adj_r2:.3f}")),
        ("F-statistic:", out.write("f", f"{out.value('f'):#.4g}")),
        ("Prob (F-statistic):", out.write("f_p", f"{out.value('f_p'):#.3g}")),
        ("Log-Likelihood:", f"{fit.loglik:#.5g}"),
        ("AIC:", f"{fit.aic - 2:#.4g}"),
        ("BIC:", f"{fit.bic - math.log(fit.n):#.4g}"),
    ]
    rows = _side_by_side(left, right)
    return ["OLS Regression Results".center(len(rows[0])), "=" * len(rows[0]), *rows, "=" * len(rows[0])]


def _bottom(out: Printout) -> list[str]:
    fit = out.fit
    scores = fit.residuals / fit.residuals.std()
    skew, kurtosis = float(np.mean(scores**3)), float(np.mean(scores**4))
    omnibus = _omnibus(skew, kurtosis, fit.n)
    jarque_bera = fit.n / 6 * (skew**2 + (kurtosis - 3) ** 2 / 4)
    durbin_watson = float(np.sum(np.diff(fit.residuals) ** 2)) / fit.residual_ss
    singular_values = np.linalg.svd(fit.design, compute_uv=False)
    smallest, condition = singular_values[-1], singular_values[0] / singular_values[-1]
    # Both tests are chi-square on 2 degrees of freedom, whose upper tail is exp(-x/2).
    left = {
        "Omnibus:": omnibus,
        "Prob(Omnibus):": math.exp(-omnibus / 2),
        "Skew:": skew,
        "Kurtosis:": kurtosis,
    }
    rows = _side_by_side(
        [(label, f"{value:.3f}") for label, value in left.items()],
        [
            ("Durbin-Watson:", f"{durbin_watson:.3f}"),
            ("Jarque-Bera (JB):", f"{jarque_bera:.3f}"),
            ("Prob(JB):", f"{math.exp(-jarque_bera / 2):#.3g}"),
            ("Cond. No.", f"{condition:#.3g}"),
        ],
    )
    notes = [
        "[1] Standard Errors are heteroscedasticity robust (HC1)"
        if out.robust
        else "[1] Standard Errors assume that the covariance matrix of the errors is correctly specified."
    ]
    if smallest**2 < 1e-10:
        notes += [
            f"[2] The smallest eigenvalue is {smallest**2:6.3g}. This might indicate that there are",
            "strong multicollinearity problems or that the design matrix is singular.",
        ]
    elif condition > 1000:
        notes += [
            f"[2] The condition number is large, {condition:6.3g}. This might indicate that there are",
            "strong multicollinearity or other numerical problems.",
        ]
    rule = "=" * len(rows[0])
    return [rule, *rows, rule, "", "Notes:", *notes]


def _omnibus(skew: float, kurtosis: float, n: int) -> float:
    """D'Agostino and Pearson's K². SciPy's `normaltest` gives the same, but takes longer than the fit."""
    if n < 8:
        return math.nan
    y = skew * math.sqrt((n + 1) * (n + 3) / (6 * (n - 2)))
    beta = 3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
    w2 = math.sqrt(2 * (beta - 1)) - 1
    z_skew = math.asinh(y * math.sqrt((w2 - 1) / 2)) / math.sqrt(math.log(w2) / 2)

    variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    x = (kurtosis - 3 * (n - 1) / (n + 1)) / math.sqrt(variance)
    root = 6 * (n * n - 5 * n + 2) / ((n + 7) * (n + 9))
    root *= math.sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)))
    a = 6 + 8 / root * (2 / root + math.sqrt(1 + 4 / root**2))
    cube = (1 - 2 / a) / (1 + x * math.sqrt(2 / (a - 4)))
    z_kurtosis = (1 - 2 / (9 * a) - math.cbrt(cube)) / math.sqrt(2 / (9 * a))
    return z_skew**2 + z_kurtosis**2
