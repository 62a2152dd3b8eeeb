"""Tables as journals print them: one model across the page, or several in columns."""

from collections.abc import Sequence

from question_bank.exhibits.frozen import Table
from question_bank.exhibits.software import commands
from question_bank.exhibits.software.printout import BLANK, MODEL_FIGURES, Printout
from question_bank.language.wording import places_for
from question_bank.regression import Term

_STARS = {0.001: "***", 0.01: "**", 0.05: "*"}
_NAMES = {
    "n": "Observations",
    "df": "Residual df",
    "r2": "R²",
    "adj_r2": "Adjusted R²",
    "sigma": "Residual SE",
    "f": "F",
    "f_p": "p for F",
}
ROBUST = "Robust errors are HC1, as from Stata's vce(robust)."


def fixed(value: float, places: int) -> str:
    return f"{value:.{places}f}".replace("-", "−")


def _p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def term_figure(out: Printout, figure: str, term: Term) -> str:
    """A row shares its decimal places: enough for three digits of the coefficient and two of its error."""
    if figure == "interval":
        return f"[{term_figure(out, 'lower', term)}, {term_figure(out, 'upper', term)}]"
    value = getattr(term, figure)
    places = max(places_for(term.coef, 3), places_for(term.se, 2))
    text = _p_value(value) if figure == "p" else fixed(value, 2 if figure == "t" else places)
    return out.write(figure, text, term)


def model_figure(out: Printout, figure: str) -> str:
    if figure in ("f", "f_p") and not out.fit.model_df:
        return ""
    value = out.value(figure)
    places = {"n": 0, "df": 0, "f": 2, "sigma": places_for(value, 4)}.get(figure, 3)
    return out.write(figure, _p_value(value) if figure == "f_p" else fixed(value, places))


def one_model(out: Printout) -> Table:
    model = commands.in_words(out.fit, out.levels)
    intervals = out.wants("lower", "upper")
    rows = [
        [
            name,
            *(
                term_figure(out, figure, term)
                for figure in ["coef", "se", "t", "p", *["interval"] * intervals]
            ),
        ]
        for name, term in zip(model.terms, out.terms, strict=True)
    ]
    figures = {name: model_figure(out, name) for name in MODEL_FIGURES if out.whole or out.wants(name)}
    notes = [f"{_NAMES[name]}: {text}." for name, text in figures.items() if text]
    return Table(
        type="table",
        title=f"Regression of {model.outcome}" if out.shows_command else "Regression results",
        header=[
            "Term",
            "Coefficient",
            "Robust SE" if out.robust else "SE",
            "t",
            "p",
            *["95% CI"] * intervals,
        ],
        rows=rows,
        note=" ".join(notes + [ROBUST] * out.robust),
    )


def several_models(outs: Sequence[Printout], titles: Sequence[str]) -> Table:
    """The models share their demands, their hidden figures and their kind of error."""
    first, header = outs[0], ["Term"]
    cells: dict[str, list[str]] = {}
    for index, (out, title) in enumerate(zip(outs, titles, strict=True)):
        model = commands.in_words(out.fit, out.levels)
        header.append(f"{title}\n{model.outcome if out.shows_command else BLANK}")
        for name, term in zip(model.terms, out.terms, strict=True):
            cells.setdefault(name, [""] * len(outs))[index] = _stacked(out, term)
    intercept, *slopes = ([name, *row] for name, row in cells.items())
    footer = [
        [_NAMES[name], *(model_figure(out, name) for out in outs)]
        for name in MODEL_FIGURES
        if name in ("n", "r2") or first.wants(name)
    ]
    brackets = ", 95% intervals in square brackets" * first.wants("lower", "upper")
    note = f"{'Robust (HC1) s' if first.robust else 'S'}tandard errors in parentheses{brackets}."
    return Table(
        type="table",
        title="Regression results, with each model's outcome above its column",
        header=header,
        rows=[*slopes, intercept, *footer],
        note=note if first.hides("p") else f"{note} * p < 0.05, ** p < 0.01, *** p < 0.001.",
    )


def _stacked(out: Printout, term: Term) -> str:
    lines = [term_figure(out, "coef", term) + out.stars(term, _STARS), f"({term_figure(out, 'se', term)})"]
    if out.wants("lower", "upper"):
        lines.append(term_figure(out, "interval", term))
    lines += [
        f"{name} = {term_figure(out, name, term)}".replace("= <", "<") for name in "tp" if out.wants(name)
    ]
    return "\n".join(lines)
