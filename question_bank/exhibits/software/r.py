"""R's `summary` and `confint`, and broom's `tidy` and `glance`."""

import re
from collections.abc import Sequence

import numpy as np

from question_bank.exhibits.frozen import Console
from question_bank.exhibits.software import commands
from question_bank.exhibits.software.printout import MODEL_FIGURES, Printout
from question_bank.exhibits.software.r_printing import (
    format_estimates,
    format_numbers,
    format_p_values,
    format_tibble_column,
    print_matrix,
    print_vector,
    zap_small,
)

_DIGITS = 4
_LONGEST_CALL_LINE = 60
_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}
_LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"
_TIDY = {"coef": "estimate", "se": "std.error", "t": "statistic", "p": "p.value"}
_TIDY_INTERVAL = {"lower": "conf.low", "upper": "conf.high"}
_GLANCE = {
    "r2": "r.squared",
    "adj_r2": "adj.r.squared",
    "sigma": "sigma",
    "f": "statistic",
    "f_p": "p.value",
    "df": "df.residual",
    "n": "nobs",
}


def summary(out: Printout) -> Console:
    model = commands.in_r(out.fit, out.levels, out.robust)
    if out.robust:
        lines = [f"> {line}" for line in model.lines if out.shows_command]
        lines += [f"> coeftest(m, {commands.R_ROBUST})", "", "t test of coefficients:", ""]
        lines += _coefficients(out, model.terms, _DIGITS + 1)
        lines += _glance(out) if out.whole or out.wants(*MODEL_FIGURES) else []
    else:
        lines = ["> summary(m)", ""]
        if out.shows_command:
            lines += ["Call:", *_wrap_call(model.brief.replace("lm(", "lm(formula = ", 1)), ""]
        if out.whole:
            lines += ["Residuals:", *_residuals(out), ""]
        lines += ["Coefficients:", *_coefficients(out, model.terms, _DIGITS)]
        if out.whole or out.wants("df", "r2", "adj_r2", "sigma", "f", "f_p"):
            lines += ["", *_footer(out)]
        if out.wants("n"):
            lines += ["", "> nobs(m)", f"[1] {out.write('n', str(out.fit.n))}"]
    if out.wants("lower", "upper"):
        ends = [
            (heading, out.column(end, format_numbers(out.values(end), 7)))
            for end, heading in (("lower", "2.5 %"), ("upper", "97.5 %"))
        ]
        lines += [
            "",
            f"> coefci(m, {commands.R_ROBUST})" if out.robust else "> confint(m)",
            *print_matrix(model.terms, ends),
        ]
    return Console(type="console", title="R output", text="\n".join(lines), note="")


def _wrap_call(call: str) -> list[str]:
    lines = [""]
    for piece in re.split(r"(?<=, )|(?<=[+*-] )", call):
        if len(lines[-1]) > _LONGEST_CALL_LINE:
            lines.append("    ")
        lines[-1] += piece
    return lines


def _residuals(out: Printout) -> list[str]:
    residuals = out.fit.residuals
    if out.fit.df <= 5:
        rows = [str(row + 1) for row in range(out.fit.n)]
        return print_vector(rows, format_numbers(residuals.tolist(), _DIGITS))
    quartiles = np.interp(np.linspace(0, out.fit.n - 1, 5), np.arange(out.fit.n), np.sort(residuals))
    texts = format_numbers(zap_small(quartiles.tolist(), _DIGITS + 1), _DIGITS)
    return print_vector(("Min", "1Q", "Median", "3Q", "Max"), texts)


def _coefficients(out: Printout, names: Sequence[str], digits: int) -> list[str]:
    estimates = format_estimates(out.values("coef") + out.values("se"), digits)
    t = format_numbers([round(value, digits - 1) for value in out.values("t")], digits)
    columns = [
        ("Estimate", out.column("coef", estimates[: len(names)])),
        ("Std. Error", out.column("se", estimates[len(names) :])),
        ("t value", out.column("t", t)),
        ("Pr(>|t|)", out.column("p", format_p_values(out.values("p"), digits - 1))),
    ]
    stars = [out.stars(term, _STARS) for term in out.terms]
    if not any(stars):
        return print_matrix(names, columns)
    width = max(map(len, stars))
    return [*print_matrix(names, [*columns, ("", [mark.ljust(width) for mark in stars])]), "---", _LEGEND]


def _footer(out: Printout) -> list[str]:
    fit, df = out.fit, out.write("df", str(out.fit.df))
    sigma = out.write("sigma", format_numbers([float(f"{fit.sigma:.{_DIGITS}g}")], 7)[0])
    lines = [f"Residual standard error: {sigma} on {df} degrees of freedom"]
    if fit.model_df:
        r2, adjusted, f = (
            out.write(name, f"{out.value(name):5.{_DIGITS}g}") for name in ("r2", "adj_r2", "f")
        )
        p = out.write("f_p", format_p_values([fit.f_p], _DIGITS)[0])
        lines += [
            f"Multiple R-squared:  {r2},\tAdjusted R-squared:  {adjusted} ",
            f"F-statistic: {f} on {fit.model_df} and {df} DF,  p-value: {p}",
        ]
    return lines


def tidy(out: Printout) -> Console:
    model = commands.in_r(out.fit, out.levels, out.robust)
    intervals = out.wants("lower", "upper")
    columns = [
        (heading, "<dbl>", out.column(figure, format_tibble_column(out.values(figure))))
        for figure, heading in (_TIDY | _TIDY_INTERVAL if intervals else _TIDY).items()
    ]
    subject = f"coeftest(m, {commands.R_ROBUST})" if out.robust else "m"
    lines = [f"> {line}" for line in model.lines if out.shows_command]
    lines += [f"> tidy({subject}{', conf.int = TRUE' * intervals})"]
    lines += _tibble([("term", "<chr>", model.terms), *columns])
    if out.whole or out.wants(*MODEL_FIGURES):
        lines += _glance(out)
    return Console(type="console", title="R output", text="\n".join(lines), note="")


def _glance(out: Printout) -> list[str]:
    # glance's F test assumes ordinary errors, so it has no place beside robust ones.
    has_f = out.fit.model_df and not out.robust
    figures = [
        name for name in _GLANCE if (out.whole or out.wants(name)) and (has_f or name not in ("f", "f_p"))
    ]
    columns = [
        (_GLANCE[name], "<int>", [out.write(name, str(out.value(name)))])
        if name in ("df", "n")
        else (_GLANCE[name], "<dbl>", [out.write(name, format_tibble_column([out.value(name)])[0])])
        for name in figures
    ]
    if not columns:
        return []
    return ["", f"> select(glance(m), {', '.join(_GLANCE[name] for name in figures)})", *_tibble(columns)]


def _tibble(columns: Sequence[tuple[str, str, Sequence[str]]]) -> list[str]:
    count = len(columns[0][2])
    rows = [f"{number:>{len(str(count))}}" for number in ("", "", *range(1, count + 1))]
    for heading, kind, cells in columns:
        align = str.ljust if kind == "<chr>" else str.rjust
        width = max(map(len, [heading, kind, *cells]))
        rows = [
            f"{row} {align(cell, width)}" for row, cell in zip(rows, [heading, kind, *cells], strict=True)
        ]
    return [f"# A tibble: {count} × {len(columns)}", *rows]
