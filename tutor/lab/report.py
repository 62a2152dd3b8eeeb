"""All that the page shows for one choice of variables, kept for the requests for plots that follow."""

from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock

from question_bank import expressions
from question_bank.exhibits.frozen import Frozen, frozen
from question_bank.expressions import Node
from question_bank.expressions.tree import ONE, TEN, TWO, add, apply
from tutor.lab.cases import Cases, read_cases
from tutor.lab.comparison import Rival, comparison_table, ranking, rivals
from tutor.lab.errors import BadRows, LabError, UnclearDecimals
from tutor.lab.fitting import Fitted, written
from tutor.lab.formula import Specification, read_formula
from tutor.lab.meaning import Meaning, caveats, meanings
from tutor.lab.plots import plots
from tutor.lab.shapes import main_predictor
from tutor.lab.sources import Source
from tutor.spreadsheets import Table, TableError

BASES = {"e": None, "2": TWO, "10": TEN}
_REPORTS_KEPT = 32
_PREVIEW_ROWS = 5


@dataclass(frozen=True)
class Choice:
    """With a `formula`, even an empty one, the menus from `y` to `shift_x` are not used."""

    formula: str | None
    y: str
    x: str
    also: tuple[str, ...]
    base: str
    shift_y: bool
    shift_x: bool
    robust: bool
    skip_bad_rows: bool
    decimal_mark: str | None
    style: str


@dataclass(frozen=True)
class ModelReport:
    shape: str
    formula: str
    chosen: bool
    error: str = ""
    meanings: list[Meaning] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    output: Frozen | None = None


@dataclass
class Report:
    header: tuple[str, ...] = ()
    preview: list[list[str]] = field(default_factory=list)
    rows: int = 0
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    error: str = ""
    rows_used: int = 0
    models: list[ModelReport] = field(default_factory=list)
    comparison: Frozen | None = None
    ranking: list[str] = field(default_factory=list)
    plots: dict[str, Frozen] = field(default_factory=dict)


def report_on(source: Source, choice: Choice) -> Report:
    # A page's plots are all asked for at once, and only the first request should do the fitting.
    with _lock_for(source, choice):
        return _make_report(source, choice)


@lru_cache(maxsize=_REPORTS_KEPT)
def _lock_for(source: Source, choice: Choice) -> Lock:
    return Lock()


@lru_cache(maxsize=_REPORTS_KEPT)
def _make_report(source: Source, choice: Choice) -> Report:
    try:
        table = source.table()
    except TableError as error:
        return Report(error=str(error))
    report = Report(table.header, table.rows[:_PREVIEW_ROWS], len(table.rows), table.sheets, table.notes)
    if not (choice.formula if choice.formula is not None else choice.y and choice.x):
        return report
    try:
        if choice.formula is None:
            model, cases = _from_menus(table, choice)
        else:
            model = read_formula(choice.formula, table.header)
            cases = read_cases(table, model, choice.decimal_mark, choice.skip_bad_rows)
        report.notes, report.rows_used = cases.notes, len(cases.lines)
        models = rivals(model, cases)
        if not any(isinstance(rival.result, Fitted) for rival in models):
            raise next(rival.result for rival in models if isinstance(rival.result, LabError))
    except LabError as error:
        report.error = _with_remedy(error)
        return report
    typed = model if choice.formula else None
    report.models = [_model_report(rival, rival.model == typed, choice) for rival in models]
    x = main_predictor(model, cases)
    report.comparison = frozen(comparison_table(models, x))
    report.ranking = ranking(models)
    report.plots = plots(models, x)
    return report


def _from_menus(table: Table, choice: Choice) -> tuple[Specification, Cases]:
    """The log-log model, from which the other three follow."""
    columns = list(dict.fromkeys([choice.x, *(column for column in choice.also if column != choice.y)]))
    if unknown := {choice.y, *columns} - set(table.header):
        raise LabError(f"There is no column called {min(unknown)}. Choose from the menus.")
    if choice.x == choice.y:
        raise LabError(f"{choice.y} cannot predict itself. Choose another outcome or predictor.")
    y, terms = expressions.name(choice.y), [expressions.name(column) for column in columns]
    plain = Specification(y, tuple(terms))
    cases = read_cases(table, plain, choice.decimal_mark, choice.skip_bad_rows)

    def logged(column: Node, shift: bool) -> Node:
        inside, base = add([column, ONE]) if shift else column, BASES[choice.base]
        return apply("log", inside, base) if base else apply("ln", inside)

    x = main_predictor(plain, cases)
    model = Specification(
        logged(y, choice.shift_y),
        tuple(logged(term, choice.shift_x) if term.text == x else term for term in terms),
    )
    return model, read_cases(table, model, choice.decimal_mark, True) if choice.skip_bad_rows else cases


def _model_report(rival: Rival, chosen: bool, choice: Choice) -> ModelReport:
    if isinstance(rival.result, LabError):
        return ModelReport(rival.shape, written(rival.model), chosen, _with_remedy(rival.result))
    return ModelReport(
        rival.shape,
        written(rival.model),
        chosen,
        meanings=meanings(rival.result, choice.robust),
        caveats=caveats(rival.result),
        output=rival.result.output(choice.style, choice.robust),
    )


def _with_remedy(error: LabError) -> str:
    remedies = {
        BadRows: " To go on without such rows, tick “Leave out unusable rows” under Options.",
        UnclearDecimals: " Choose the decimal mark under Options.",
    }
    return str(error) + remedies.get(type(error), "")
