"""What a question shows beside its text: output, tables, plots and data. See docs/exhibits.md."""

from typing import Annotated

from pydantic import Field

from question_bank.exhibits.dataset import Dataset
from question_bank.exhibits.files import File, file_options, to_file
from question_bank.exhibits.output import (
    FittedEquation,
    JournalTable,
    ModelCommand,
    RobustErrors,
    SoftwareOutput,
    command_line,
)
from question_bank.exhibits.plots.graphs import ExactAgainstApproximate, Graph
from question_bank.exhibits.plots.of_data import Histograms, Scatter, Scatters
from question_bank.exhibits.plots.of_models import FittedCurves, ResidualPlots
from question_bank.exhibits.rendering import to_html, to_text
from question_bank.exhibits.software.styles import STYLES
from question_bank.exhibits.tables import ModelTable, SummaryStatistics

__all__ = ["STYLES", "Exhibit", "File", "command_line", "file_options", "to_file", "to_html", "to_text"]

Exhibit = Annotated[
    SoftwareOutput
    | JournalTable
    | RobustErrors
    | FittedEquation
    | ModelCommand
    | ModelTable
    | SummaryStatistics
    | Histograms
    | Scatter
    | Scatters
    | ResidualPlots
    | FittedCurves
    | Graph
    | ExactAgainstApproximate
    | Dataset,
    Field(discriminator="kind"),
]
