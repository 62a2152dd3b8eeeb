"""Stata's `regress`, as versions 17 and later lay it out."""

import math

from question_bank.exhibits.frozen import Console
from question_bank.exhibits.software import commands
from question_bank.exhibits.software.printout import BLANK, MODEL_FIGURES, Printout
from question_bank.language.wording import places_for

_STUB = 12


def general(value: float, width: int) -> str:
    """Stata's %w.0g: as many digits as fit beside a sign and a point, with no leading zero."""
    digits = width - 2
    if value and not 10.0 ** (-min(digits - 1, 5)) <= abs(value) < 10**digits - 0.5:
        return f"{value:.{max(width - 7, 1)}e}"
    whole, _, fraction = f"{abs(value):.{min(places_for(value, digits), digits)}f}".partition(".")
    return "-" * (value < 0) + (f"{whole.lstrip('0')}.{fraction}".rstrip("0").rstrip(".") or "0")


def regress(out: Printout) -> Console:
    model = commands.in_stata(out.fit, out.levels, out.robust)
    header = out.whole or out.wants(*MODEL_FIGURES)
    lines = []
    if out.shows_command:
        lines += [f". {line}" for line in model.lines]
        lines[-1] += "" if header else " noheader" if out.robust else ", noheader"
        lines.append("")
    if header:
        lines += [*_header(out), ""]
    lines += _coefficients(out, model)
    return Console(type="console", title="Stata output", text="\n".join(lines), note="")


def _fixed(value: float, places: int) -> str:
    return f"{value:.{places}f}" if math.isfinite(value) else "."


def _header(out: Printout) -> list[str]:
    fit, df = out.fit, out.write("df", str(out.fit.df))
    f = min(out.value("f"), 99999) if fit.model_df else 0.0
    statistics = [
        ("Number of obs", out.write("n", f"{fit.n:,}")),
        (
            f"F({fit.model_df}, {df})",
            out.write("f", _fixed(f, 2)) if f < 99999 or out.hides("f") else "99999.00",
        ),
        ("Prob > F", out.write("f_p", _fixed(out.value("f_p"), 4))),
        ("R-squared", out.write("r2", _fixed(fit.r2, 4))),
        *([] if out.robust else [("Adj R-squared", out.write("adj_r2", _fixed(fit.adj_r2, 4)))]),
        ("Root MSE", out.write("sigma", general(fit.sigma, 7))),
    ]
    signs = [">" if label.startswith("F(") and text == "99999.00" else "=" for label, text in statistics]
    if out.robust:
        titles = ["Linear regression", "", "", "", ""]
        return [
            f"{title:<48}{label:<18}{sign} {text:>10}"
            for title, (label, text), sign in zip(titles, statistics, signs, strict=True)
        ]
    rule = "-" * 13 + "+" + "-" * 34
    sources = [
        "      Source |       SS           df       MS   ",
        rule,
        _source(out, "Model", "model_ss", fit.model_df, str(fit.model_df)),
        _source(out, "Residual", "residual_ss", fit.df, df),
        rule,
        _source(out, "Total", "total_ss", fit.n - 1, BLANK if out.hides("n") else f"{fit.n - 1:,}"),
    ]
    return [
        f"{source}   {label:<16}{sign} {text:>9}"
        for source, (label, text), sign in zip(sources, statistics, signs, strict=True)
    ]


def _source(out: Printout, name: str, figure: str, df: int, df_text: str) -> str:
    squares = out.value(figure)
    mean = BLANK if out.hides(figure) else general(squares / df, 11) if df else "."
    freedom = f"{df:,}" if df_text.isdigit() else df_text
    return f"{name:>{_STUB}} | {out.write(figure, general(squares, 11)):>11} {freedom:>9} {mean:>11}"


def _coefficients(out: Printout, model: commands.Command) -> list[str]:
    outcome = model.outcome if out.shows_command else BLANK
    stub = max(_STUB, *map(len, [outcome, *model.terms]))
    coef, se, lower, upper = (
        out.column(figure, [general(value, 9) for value in out.values(figure)])
        for figure in ("coef", "se", "lower", "upper")
    )
    t = out.column("t", [_fixed(value, 2) for value in out.values("t")])
    p = out.column("p", [_fixed(value, 3) for value in out.values("p")])
    rows = [
        f"{name:>{stub}} |  {coef[i]:>9}  {se[i]:>9} {t[i]:>8} {p[i]:>7}    {lower[i]:>9}   {upper[i]:>9}"
        for i, name in enumerate(model.terms)
    ]
    error = "std. err." if out.robust else "Std. err."
    return [
        "-" * (stub + 66),
        *[f"{'':>{stub}} |               Robust"] * out.robust,
        f"{outcome:>{stub}} | Coefficient  {error}      t    P>|t|     [95% conf. interval]",
        "-" * (stub + 1) + "+" + "-" * 64,
        *rows[1:],
        rows[0],
        "-" * (stub + 66),
    ]
