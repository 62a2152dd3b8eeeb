"""The student's own data to download, with a few lines that get them started in their software."""

from typing import Literal

from pydantic import Field

from question_bank.exhibits.declaration import ExhibitDeclaration, Materials
from question_bank.exhibits.frozen import Block, Column, Console, Download, Table
from question_bank.exhibits.software.styles import SOFTWARE, StyleId
from question_bank.expressions import names
from question_bank.language.declaration import Id, Name
from question_bank.language.errors import AuthorError


class Dataset(ExhibitDeclaration):
    kind: Literal["dataset"]
    name: Id = "lab"
    roles: tuple[Name, ...] = Field((), max_length=12)
    model: Name | None = None
    errors: Literal["ordinary", "robust"] = "ordinary"
    style: StyleId | None = None

    def blocks(self, materials: Materials) -> list[Block]:
        columns = [_column(materials, role) for role in self.roles or materials.sample.columns]
        program = SOFTWARE[self.style or materials.style].program
        ending = [program.look]
        if self.model:
            fit = materials.fit(self.model)
            formulas = [fit.outcome, *(series.formula for series in fit.predictors), fit.keep or fit.outcome]
            if missing := set().union(*map(names, formulas)) - {column["name"] for column in columns}:
                raise AuthorError(f"the model uses {min(missing)}, whose role is not listed", "roles")
            command = program.write(fit, {}, self.errors == "robust")
            ending = command.lines + command.report
        lines = [line.format(name=self.name) for line in program.load] + ending
        meanings = [[column["name"], column["label"]] for column in columns]
        return [
            Download(type="download", name=self.name, columns=columns),
            Table(
                type="table",
                title="The columns in your data",
                header=["Name", "Meaning"],
                rows=meanings,
                note="",
            ),
            Console(
                type="console",
                title=f"{program.name} starter lines",
                text="\n".join(lines),
                note=f"Run these in {program.name}, from the folder where you saved the file. "
                "Each version of this question has its own data, so use the file from this page.",
            ),
        ]


def _column(materials: Materials, role: str) -> Column:
    values, variable = materials.role(role), materials.sample.variables[role]
    label = materials.label(role)
    if variable.levels:
        label = f"{variable.label}: {variable.coding}"
    return Column(name=variable.name, label=label, values=[float(value) for value in values.tolist()])
