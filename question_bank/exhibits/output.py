"""Exhibits that show a fitted model: software output, journal tables, equations and commands."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from question_bank.exhibits.declaration import ExhibitDeclaration, Materials
from question_bank.exhibits.frozen import Block, Console, Equation, Table
from question_bank.exhibits.software import commands, journal
from question_bank.exhibits.software.printout import MODEL_FIGURES, TERM_FIGURES, Printout
from question_bank.exhibits.software.spelling import WORDS, spell
from question_bank.exhibits.software.styles import SOFTWARE, StyleId
from question_bank.expressions import to_latex
from question_bank.expressions.tree import CONDITIONS
from question_bank.language.declaration import Name, Text
from question_bank.language.errors import AuthorError
from question_bank.language.scope import Measured
from question_bank.language.wording import to_digits, write_number
from question_bank.regression import Fit

Demand = Literal["t", "p", "interval", "n", "df", "r2", "adj_r2", "sigma", "f", "f_p"]
Hidden = Annotated[str, StringConstraints(max_length=60)]
_ALSO_HIDDEN = ("command", "model_ss", "residual_ss", "total_ss")


def _with_both_ends(figures: Sequence[str]) -> frozenset[str]:
    return frozenset(
        figure.removesuffix("interval") + end if figure.endswith("interval") else figure
        for figure in figures
        for end in ("lower", "upper")
    )


class Figures(ExhibitDeclaration):
    """What every table of coefficients lets its author choose."""

    show: tuple[Demand, ...] = ()
    hide: tuple[Hidden, ...] = ()
    errors: Literal["ordinary", "robust"] = "ordinary"

    def printouts(self, fits: Sequence[Fit], *, whole: bool) -> list[Printout]:
        hidden = _with_both_ends(self.hide)
        of_terms = {f"{term.key}.{figure}" for fit in fits for term in fit.terms for figure in TERM_FIGURES}
        if unknown := hidden - {*TERM_FIGURES, *MODEL_FIGURES, *_ALSO_HIDDEN, *of_terms}:
            raise AuthorError(
                f"{min(unknown)} is not a figure of this table; try t, x.se or interval", "hide"
            )
        return [
            Printout(fit, whole, _with_both_ends(self.show), hidden, self.errors == "robust") for fit in fits
        ]


def record(materials: Materials, model: str, printout: Printout) -> None:
    """Keys and solutions must use each figure as the student saw it."""
    for figure, shown in printout.printed.items():
        materials.scope.show_as(f"{model}.{figure}", shown)


class SoftwareOutput(Figures):
    kind: Literal["regression-output", "coefficient-table"]
    model: Name
    style: StyleId | None = None

    def blocks(self, materials: Materials) -> list[Block]:
        [printout] = self.printouts([materials.fit(self.model)], whole=self.kind == "regression-output")
        block = SOFTWARE[self.style or materials.style].layout(printout)
        record(materials, self.model, printout)
        return [block]


class JournalTable(Figures):
    kind: Literal["journal-table"]
    models: tuple[Name, ...] = Field(min_length=1, max_length=6)
    titles: tuple[Text, ...] = ()

    def blocks(self, materials: Materials) -> list[Block]:
        printouts = self.printouts([materials.fit(name) for name in self.models], whole=False)
        table = journal.several_models(printouts, materials.titles(self.titles, len(self.models), "Model"))
        for name, printout in zip(self.models, printouts, strict=True):
            record(materials, name, printout)
        return [table]


class RobustErrors(ExhibitDeclaration):
    kind: Literal["robust-errors"]
    model: Name
    show: tuple[Literal["t", "p", "interval"], ...] = ()

    def blocks(self, materials: Materials) -> list[Block]:
        fit = materials.fit(self.model)
        model = commands.in_words(fit)
        both = {"Ordinary": Printout(fit), "Robust": Printout(fit, robust=True)}
        columns = {"Coefficient": [journal.term_figure(both["Ordinary"], "coef", term) for term in fit.terms]}
        for figure in ("se", *self.show):
            for adjective, out in both.items():
                heading = {"se": "SE", "interval": "95% CI"}.get(figure, figure)
                columns[f"{adjective} {heading}"] = [
                    journal.term_figure(out, figure, term) for term in out.terms
                ]
        for printout in both.values():
            record(materials, self.model, printout)
        rows = [list(row) for row in zip(model.terms, *columns.values(), strict=True)]
        title = f"Regression of {model.outcome}"
        return [Table(type="table", title=title, header=["Term", *columns], rows=rows, note=journal.ROBUST)]


class FittedEquation(ExhibitDeclaration):
    kind: Literal["equation"]
    model: Name
    digits: int | None = Field(None, ge=2, le=7)

    def blocks(self, materials: Materials) -> list[Block]:
        fit, coefs = materials.fit(self.model), []
        for term in fit.terms:
            name = f"{self.model}.{term.key}.coef"
            value = materials.scope.get(name)
            if isinstance(value, Measured):
                value = to_digits(value.full, self.digits) if self.digits else value.shown
            assert isinstance(value, Decimal)  # as it already is where an author's check pins it
            coefs.append(value)
            materials.scope.show_as(name, coefs[-1])
        return [_equation(fit, coefs)]


def _equation(fit: Fit, coefs: Sequence[Decimal]) -> Equation:
    latex = [rf"\text{{predicted }} {to_latex(fit.outcome)}", "{}=" + write_number(coefs[0], in_maths=True)]
    text = f"predicted {spell(fit.outcome, WORDS)} = {write_number(coefs[0], in_maths=False)}"
    for coef, series in zip(coefs[1:], fit.predictors, strict=True):
        sign = "−" if coef < 0 else "+"
        factor = "({})" if series.formula.op in ("sum", "neg", *CONDITIONS) else "{}"
        latex.append(
            rf"{{}} {sign} {write_number(abs(coef), True)} \cdot " + factor.format(to_latex(series.formula))
        )
        text += f" {sign} {write_number(abs(coef), False)} × " + factor.format(spell(series.formula, WORDS))
    return Equation(type="equation", latex=latex, text=text)


class ModelCommand(ExhibitDeclaration):
    kind: Literal["command"]
    model: Name
    style: StyleId | None = None
    errors: Literal["ordinary", "robust"] = "ordinary"

    def blocks(self, materials: Materials) -> list[Block]:
        program = SOFTWARE[self.style or materials.style].program
        lines = program.write(materials.fit(self.model), {}, self.errors == "robust").lines
        return [Console(type="console", title=f"{program.name} command", text="\n".join(lines), note="")]


def command_line(fit: Fit, style: str) -> str:
    """The model's command on one line, for use in a sentence or an option."""
    return SOFTWARE[style].program.write(fit, {}, False).brief
