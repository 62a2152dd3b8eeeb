"""Where the page's data come from. A source is a small key, under which its table and results are cached."""

import random
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from question_bank.bank import builtin
from question_bank.exhibits.frozen import Column, Download, Frozen, frozen
from question_bank.regression import Sample
from tutor.db import db
from tutor.models import LabUpload
from tutor.spreadsheets import Table, read_table
from tutor.spreadsheets.grid import Stored


@dataclass(frozen=True)
class Drawn:
    scenario: str
    seed: int

    def sample(self) -> Sample:
        return builtin().scenarios[self.scenario].sample(random.Random(f"lab {self.seed}"))

    def table(self) -> Table:
        columns = self.sample().named_columns
        rows: list[list[str]] = [list(map(Stored.of, row)) for row in zip(*columns.values(), strict=True)]
        return Table(tuple(columns), rows, list(range(2, len(rows) + 2)), (), None, ())

    def download(self) -> Frozen:
        sample = self.sample()
        columns = [
            Column(name=variable.name, label=variable.label, values=sample.columns[role].tolist())
            for role, variable in sample.variables.items()
        ]
        return frozen(Download(type="download", name=self.scenario, columns=columns))


def scenario_menu() -> dict[str, dict[str, str]]:
    """Titles by id, by subject. One story told in several shapes is numbered, so as not to name the shape."""
    scenarios = builtin().scenarios
    versions, seen = Counter(scenario.title for scenario in scenarios.values()), Counter[str]()
    menu: dict[str, dict[str, str]] = {}
    for id, scenario in sorted(scenarios.items(), key=lambda pair: (pair[1].subject, pair[1].title, pair[0])):
        seen[scenario.title] += 1
        version = f", version {seen[scenario.title]}" if versions[scenario.title] > 1 else ""
        menu.setdefault(scenario.subject, {})[id] = (
            scenario.title + version + " (real data)" * bool(scenario.data)
        )
    return menu


@dataclass(frozen=True)
class Uploaded:
    """The route checks whose it is, on every request, before any cache is asked."""

    id: UUID
    sheet: str | None

    def table(self) -> Table:
        return _read_upload(self)


Source = Drawn | Uploaded


# A table at the size limit takes some hundreds of megabytes as text.
@lru_cache(maxsize=2)
def _read_upload(source: Uploaded) -> Table:
    return read_table(db.session.get_one(LabUpload, source.id).content, source.sheet)
