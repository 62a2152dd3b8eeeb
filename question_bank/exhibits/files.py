"""What an exhibit's own URL serves: a picture of one panel, or the data to download."""

import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from question_bank.exhibits.frozen import Download, Frozen, blocks_of

_LONGEST_STATA_LABEL = 80
_NO_DATE = datetime(2000, 1, 1, tzinfo=UTC)  # a Stata file must carry a date, and this library has no clock


@dataclass(frozen=True)
class File:
    content: bytes
    mimetype: str
    filename: str | None = None


def to_file(data: Frozen, options: Mapping[str, str]) -> File:
    for block in blocks_of(data):
        if block["type"] == "plots":
            from question_bank.exhibits.plots.drawing import THEMES, draw

            panels = {str(index): panel for index, panel in enumerate(block["panels"])}
            picture = draw(panels[options.get("panel", "0")], THEMES[options.get("theme", "light")])
            return File(picture, "image/svg+xml")
        if block["type"] == "download":
            match options.get("format", "csv"):
                case "csv":
                    return File(to_csv(block).encode(), "text/csv", f"{block['name']}.csv")
                case "dta":
                    return File(_to_stata(block), "application/x-stata-dta", f"{block['name']}.dta")
    raise LookupError("this exhibit has no such file")


def file_options(data: Frozen) -> list[dict[str, str]]:
    """The options of each file that the exhibit's HTML links to, for making them ahead of need."""
    for block in blocks_of(data):
        if block["type"] == "plots":
            themes: list[dict[str, str]] = [{}, {"theme": "dark"}]
            return [
                {"panel": str(index), **theme} for index in range(len(block["panels"])) for theme in themes
            ]
        if block["type"] == "download":
            return [{"format": "csv"}, {"format": "dta"}]
    return []


def to_csv(download: Download) -> str:
    return numbers_as_csv({column["name"]: column["values"] for column in download["columns"]})


def numbers_as_csv(columns: Mapping[str, Iterable[float]]) -> str:
    """Names are identifiers and values are numbers, so nothing needs quoting."""
    cells = ([repr(float(value)).removesuffix(".0") for value in values] for values in columns.values())
    return "".join(",".join(row) + "\n" for row in (columns, *zip(*cells, strict=True)))


def _to_stata(download: Download) -> bytes:
    import pandas as pd

    file = io.BytesIO()
    pd.DataFrame({column["name"]: column["values"] for column in download["columns"]}, dtype=float).to_stata(
        file,
        write_index=False,
        version=118,
        time_stamp=_NO_DATE,
        variable_labels={c["name"]: c["label"][:_LONGEST_STATA_LABEL] for c in download["columns"]},
    )
    return file.getvalue()
