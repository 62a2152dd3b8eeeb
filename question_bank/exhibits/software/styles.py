"""The programs that a student can choose among."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from question_bank.exhibits.frozen import Block
from question_bank.exhibits.software import commands, journal, r, stata, statsmodels
from question_bank.exhibits.software.printout import Printout

StyleId = Literal["r", "r-tidy", "stata", "statsmodels", "journal"]


@dataclass(frozen=True)
class Style:
    name: str
    layout: Callable[[Printout], Block]
    program: commands.Program


SOFTWARE: Mapping[str, Style] = {
    "r": Style("R (summary)", r.summary, commands.R),
    "r-tidy": Style("R (tidy table)", r.tidy, commands.R),
    "stata": Style("Stata", stata.regress, commands.STATA),
    "statsmodels": Style("Python (statsmodels)", statsmodels.summary, commands.PYTHON),
    "journal": Style("Journal table", journal.one_model, commands.R),
}
STYLES: Mapping[str, str] = {id: style.name for id, style in SOFTWARE.items()}
