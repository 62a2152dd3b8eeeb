import json
import math
import textwrap
from typing import TYPE_CHECKING, Any, BinaryIO

import click

if TYPE_CHECKING:
    from tutor.lab.fitting import Fitted
    from tutor.lab.formula import Specification


@click.command()
@click.argument("file", type=click.File("rb"))
@click.argument("formula")
@click.option(
    "--style",
    type=click.Choice(["r", "r-tidy", "stata", "statsmodels", "journal"], case_sensitive=False),
    default="r",
    show_default=True,
    help="The program whose output to imitate.",
)
@click.option("--robust", is_flag=True, help="Use robust (HC1) standard errors.")
@click.option(
    "--skip-bad-rows", is_flag=True, help="Leave out rows with stray text or with no log, and list them."
)
@click.option(
    "--decimal-mark", type=click.Choice([".", ","]), help="For a file in which 1,234 could be either."
)
@click.option("--sheet", help="The sheet of a workbook.  [default: the largest]")
@click.option("--json", "as_json", is_flag=True, help="Write one line of JSON.")
def command(
    file: BinaryIO,
    formula: str,
    style: str,
    robust: bool,
    skip_bad_rows: bool,
    decimal_mark: str | None,
    sheet: str | None,
    as_json: bool,
) -> None:
    """Fit a regression, and say what each coefficient means.

    FILE is a CSV, Excel or Stata file of up to 200,000 rows; - is standard input. FORMULA is written as in R:

    \b
        logtutor fit wages.csv "log(wage) ~ educ + exper + I(exper^2) + sex"
    """
    from tutor.lab.cases import read_cases
    from tutor.lab.errors import BadRows, LabError, UnclearDecimals
    from tutor.lab.fitting import fit_model
    from tutor.lab.formula import read_formula
    from tutor.spreadsheets import MAX_BYTES, TableError, read_table

    notes: tuple[str, ...] = ()
    try:
        table = read_table(file.read(MAX_BYTES + 1), sheet)
        model = read_formula(formula, table.header)
        cases = read_cases(table, model, decimal_mark, skip_bad_rows)
        notes = cases.notes if cases.left_out else ()
        fitted = fit_model(model, cases)
    except BadRows as error:
        raise click.ClickException(f"{error} To leave such rows out, add --skip-bad-rows.") from None
    except UnclearDecimals as error:
        raise click.ClickException(f"{error} Say which with --decimal-mark . or --decimal-mark ,") from None
    except (LabError, TableError) as error:
        raise click.ClickException(" ".join([str(error), *notes[-1:]])) from None
    if as_json:
        for note in cases.notes:
            click.echo(note, err=True)
        click.echo(json.dumps(_as_json(fitted, robust)))
    else:
        click.echo("\n\n".join(_as_text(model, fitted, style, robust)))


def _as_json(fitted: Fitted, robust: bool) -> dict[str, Any]:
    from tutor.lab.meaning import caveats, meanings

    def finite(source: object, *names: str) -> dict[str, float | None]:
        return {name: value if math.isfinite(value := getattr(source, name)) else None for name in names}

    fit = fitted.fit
    terms = zip(fit.robust_terms if robust else fit.terms, meanings(fitted, robust), strict=True)
    return {
        **finite(fit, "n", "r2", "adj_r2", "sigma", "aic", "aicc"),
        "errors": "HC1" if robust else "ordinary",
        "terms": [
            {
                "name": meaning.term,
                **finite(term, "coef", "se", "t", "p", "lower", "upper"),
                "meaning": f"{meaning.exact} {meaning.approximate}".strip(),
            }
            for term, meaning in terms
        ],
        "left_out": fitted.cases.left_out,
        "notes": [*fitted.cases.notes, *caveats(fitted)],
    }


def _as_text(model: Specification, fitted: Fitted, style: str, robust: bool) -> list[str]:
    from question_bank.exhibits import to_text
    from question_bank.exhibits.frozen import frozen
    from tutor.lab.comparison import comparison_table, ranking, rivals
    from tutor.lab.errors import LabError
    from tutor.lab.meaning import caveats, meanings
    from tutor.lab.shapes import main_predictor

    def wrapped(text: str, indent: str = "") -> str:
        return textwrap.fill(
            text, 100, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
        )

    models = rivals(model, fitted.cases)
    comparison = comparison_table(models, main_predictor(model, fitted.cases))
    return [
        *(wrapped(f"Note: {note}") for note in fitted.cases.notes),
        to_text(fitted.output(style, robust)),
        "What the coefficients mean",
        *(
            f"{meaning.term}\n" + wrapped(f"{meaning.exact} {meaning.approximate}", "  ")
            for meaning in meanings(fitted, robust)
        ),
        *map(wrapped, caveats(fitted)),
        to_text(frozen({**comparison, "note": wrapped(comparison["note"])})),
        *(wrapped(f"{r.shape} was not fitted: {r.result}") for r in models if isinstance(r.result, LabError)),
        *map(wrapped, ranking(models)),
    ]
