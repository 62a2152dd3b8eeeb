"""The form that describes a table, and the scenario file that it comes to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from question_bank.exhibits.files import numbers_as_csv
from question_bank.language.errors import AuthorError
from question_bank.loading import FORMAT, read_scenario
from question_bank.regression.scenario import MAX_SAMPLE
from question_bank.regression.table import MIN_ROWS
from tutor.authoring.datasets.columns import ROLES, Chosen, choose, software_names
from tutor.authoring.datasets.measuring import FEW_ROWS, Candidate, Measures
from tutor.authoring.toml_editing import rewritten, table_of
from tutor.spreadsheets import Table

KINDS = {
    "measure": "A measurement",
    "money": "Money",
    "count": "A count",
    "time": "A length of time",
    "rate": "A percent, from 0 to 100",
    "score": "A score with no true zero",
}
# What the numbers cannot show, and what a question's key may depend on.
DESIGNS = {
    "": "Separate cases, observed as they were",
    "experiment": "An experiment: the predictor was assigned at random",
    "time-series": "One thing followed over time",
    "panel": "Several things, each observed many times",
}
_STORY = "These data give {{ y.described }} and {{ x.described }} for {{ n }} {{ cases }}."
_USUAL_SAMPLE = 200
_PLUS_ONE = " plus 1"


@dataclass(frozen=True)
class Description:
    """A field about a column has its heading in its name, so another column brings fresh defaults."""

    table: Table
    sent: Mapping[str, str]

    def get(self, field: str, default: str = "") -> str:
        return " ".join(self.sent.get(field, "").split()) or default

    @cached_property
    def headings(self) -> dict[str, str]:
        return {role: self.sent[role] for role in ROLES if self.sent.get(role) in self.table.header}

    @property
    def has_columns(self) -> bool:
        return {"x", "y"} <= self.headings.keys()

    @cached_property
    def chosen(self) -> Chosen:
        """Raises TableError."""
        mark = self.get("mark") if self.get("mark") in (".", ",") else None
        return choose(self.table, self.headings, mark, self.sent.get(self.field("one", "group"), ""))

    @cached_property
    def measures(self) -> Measures:
        return Measures(self.chosen.values, software_names(self.headings), bool(self.get("plus_one")))

    def field(self, what: str, *roles: str) -> str:
        return ":".join([what, *(self.headings.get(role, "") for role in roles)])

    @property
    def model(self) -> Candidate:
        wanted = self.measures.candidates.get(self.get(self.field("shape", "y", "x")))
        return wanted if wanted and wanted.fit else self.measures.suggested

    def label(self, role: str) -> str:
        return self.get(self.field("label", role), self.headings[role].replace("_", " ")[:70])

    def level(self, code: int) -> tuple[str, str]:
        """The field that names the cases coded so, and its default."""
        levels, one = self.chosen.levels, self.chosen.coded_one
        value = one if code else next(v for v in levels if v != one) if len(levels) == 2 else f"not {one}"
        default = f"{self.get('many', 'cases')} whose {self.label('group')} is {value}"
        return f"{self.field('level', 'group')}:{value}", default[:80]

    @property
    def usual_sample(self) -> int:
        """Enough for the questions on plots, if that leaves thousands of different samples."""
        least = FEW_ROWS if self.chosen.rows >= FEW_ROWS + 3 else MIN_ROWS
        return max(least, min(_USUAL_SAMPLE, self.chosen.rows * 3 // 4))

    @property
    def is_whole(self) -> bool:
        return self.get("share") == "whole"

    @property
    def n(self) -> int:
        """How many rows each student gets."""
        typed = self.get("n").replace(",", "")
        n = int(typed) if typed.isdecimal() and len(typed) < 9 else self.usual_sample
        return self.chosen.rows if self.is_whole else max(MIN_ROWS, min(n, self.chosen.rows, MAX_SAMPLE))

    @property
    def title(self) -> str:
        default = f"{self.label('y')} and {self.label('x')}"[:80]
        return self.get("title", default[0].upper() + default[1:])

    def objections(self) -> list[str]:
        """What must be settled before the scenario can be made."""
        chosen, found = self.chosen, []
        if chosen.left_out and self.get("leave_out") != str(chosen.left_out):
            found.append("Some rows cannot be used. Agree to leave them out, or mend the file.")
        if not (self.get("one") and self.get("many")):
            found.append("Say what a row is, in the singular and the plural.")
        if self.model.fit is None:
            found.append(f"No model can be fitted: {self.model.obstacle}.")
        if not self.is_whole and self.get("n", str(self.n)).replace(",", "") != str(self.n):
            found.append(f"A sample can have from {MIN_ROWS} to {min(chosen.rows, MAX_SAMPLE):,} rows.")
        for role, values in chosen.values.items():
            if self.get(self.field("kind", role)) == "rate" and not 0 <= values.min() <= values.max() <= 100:
                found.append(f"{self.headings[role]} is not a percent: it has values outside 0 to 100.")
        return found

    def files(self, name: str, source: str = f"format = {FORMAT}\n") -> tuple[str, bytes]:
        """The scenario's text and data. Whatever `source` holds that the form does not ask about is kept."""
        table = table_of(source)
        design = [self.get("design")] if self.get("design") in DESIGNS.keys() - {""} else []
        table |= {
            "title": self.title,
            "shape": self.model.shape,
            "features": self.measures.features(self.model, self.n) + design,
            "cases": {"one": self.get("one"), "many": self.get("many"), "people": bool(self.get("people"))},
            "story": table.get("story", _STORY),
            "data": {"file": f"{name}.csv"} | ({"credit": self.get("credit")} if self.get("credit") else {}),
            "params": {key: value for key, value in table.get("params", {}).items() if key != "n"},
            "columns": dict(self._column(role, table.get("columns", {})) for role in self.headings),
        }
        if not self.is_whole:
            table["params"]["n"] = {"one_of": [self.n]}
        text = rewritten(source, {key: value for key, value in table.items() if value != {}})
        data = numbers_as_csv(
            {self.measures.names[role]: values for role, values in self.chosen.values.items()}
        ).encode()
        read_scenario(name, text.encode(), data)
        return text, data

    def _column(self, role: str, had: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        name = self.measures.names[role]
        column: dict[str, Any] = {"role": role, "label": self.label(role)}
        if role == "group":
            return name, column | {"levels": [self.get(*self.level(code)) for code in (0, 1)]}
        column["kind"] = self.get(self.field("kind", role), "measure")
        one, many, symbol = (self.get(self.field(what, role)) for what in ("unit", "units", "symbol"))
        if (one or many or symbol) and column["kind"] != "rate":
            many = many or f"{one or 'unit'}s"
            column["unit"] = {"one": one or many.removesuffix("s"), "many": many}
            column["unit"] |= {"symbol": symbol} if symbol else {}
        if role == "y" and self.measures.adds_one:
            column |= {"label": column["label"] + _PLUS_ONE, "formula": f"{name} + 1"}
            name = f"{name}_plus_1"
        kept = {
            key: value
            for key, value in had.get(name, {}).items()
            if key in ("steps", "decimals", "true_zero")
        }
        return name, column | kept


def fields_of(source: str) -> dict[str, str]:
    """What the form would have been sent to make this scenario."""
    try:
        table = table_of(source)
        cases, n = table["cases"], table.get("params", {}).get("n")
        fields = {"title": table["title"], "one": cases["one"], "many": cases["many"]}
        fields |= {"people": "on" * cases.get("people", False), "credit": table["data"].get("credit", "")}
        fields |= {"share": "sample" if n else "whole", "n": str((n or {}).get("one_of", [""])[0])}
        fields["design"] = next((feature for feature in table.get("features", ()) if feature in DESIGNS), "")
        for name, column in table["columns"].items():
            fields |= _column_fields(name, column)
        fields[f"shape:{fields['y']}:{fields['x']}"] = table["shape"]
    except (AttributeError, TypeError, KeyError, IndexError) as error:
        raise AuthorError("only the TOML can show this scenario") from error
    return {field: str(value) for field, value in fields.items()}


def _column_fields(name: str, column: Mapping[str, Any]) -> dict[str, str]:
    fields, label, unit = {}, column["label"], column.get("unit", {})
    if "formula" in column:
        if column["role"] != "y" or not (shifted := re.fullmatch(r"(\w+) \+ 1", column["formula"])):
            raise AuthorError("only the TOML can show a column that has a formula")
        name, label, fields = shifted[1], label.removesuffix(_PLUS_ONE), {"plus_one": "on"}
    about = {"label": label, "kind": column.get("kind", ""), "symbol": unit.get("symbol", "")}
    about |= {"unit": unit.get("one", ""), "units": unit.get("many", "")}
    fields |= {f"level:{name}:{code}": level for code, level in enumerate(column.get("levels", ()))}
    return fields | {column["role"]: name} | {f"{what}:{name}": value for what, value in about.items()}
