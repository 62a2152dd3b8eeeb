"""Real data: a public-domain data set that comes with statsmodels, or an author's own table."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import distribution
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from question_bank.language.declaration import Declaration, Name, Text
from question_bank.regression.diagnostics import Array

MAX_ROWS = 100_000
MAX_COLUMNS = 12
MIN_ROWS = 8

Dataset = Literal["engel", "grunfeld", "macrodata", "randhie", "statecrime"]
Cells = Annotated[
    list[Annotated[float, Field(ge=-1e15, le=1e15)]],
    Field(min_length=MIN_ROWS, max_length=MAX_ROWS, fail_fast=True),
]


@dataclass(frozen=True, eq=False)
class Table:
    columns: Mapping[str, Array]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))


class Data(Declaration):
    dataset: Dataset | None = None
    table: dict[Name, Cells] | None = Field(None, min_length=2, max_length=MAX_COLUMNS, repr=False)
    credit: Text | None = None

    @model_validator(mode="after")
    def _one_rectangle(self) -> Self:
        if (self.dataset is None) == (self.table is None):
            raise ValueError("give either a dataset or a table")
        if self.dataset and not self.credit:
            raise ValueError("a public data set needs its credit")
        if self.table and len({len(cells) for cells in self.table.values()}) > 1:
            raise ValueError("the table's columns differ in length; give each one value for every row")
        return self

    @cached_property
    def loaded(self) -> Table:
        if self.table is None:
            return _load(self.dataset)
        return Table({name: np.array(cells) for name, cells in self.table.items()})


@cache
def _load(dataset: Dataset) -> Table:
    """From its file, since statsmodels' own loader would bring pandas into every worker."""
    file = distribution("statsmodels").locate_file(f"statsmodels/datasets/{dataset}/{dataset}.csv")
    cells = np.genfromtxt(str(file), delimiter=",", names=True)  # a column of names reads as no numbers
    names = [name for name in cells.dtype.names or () if not np.isnan(cells[name]).all()]
    return Table({name: cells[name].copy() for name in names})
