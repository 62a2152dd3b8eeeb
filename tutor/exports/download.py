"""An instructor's own download from their LMS: its grade columns, and writing into it."""

import codecs
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from tutor.courses.rosters.columns import by_heading, header_index, plain
from tutor.courses.rosters.reading import Roster, read_roster
from tutor.reports.grades.forms import positive_number
from tutor.spreadsheets import Grid, TableError, read_grid, write_csv

# What the systems put around a title: "Quiz 1 (48213)", "Quiz 1 [Total Pts: 10 Score] |66", and so on.
_WRAPPING = re.compile(
    r"^(Assignment|Quiz|External tool): | \((\d+|Real|Percentage)\)$"
    r"| ?\[Total Pts:.*| ?\|\d+$| Points Grade\b.*",
    re.IGNORECASE,
)
_STATED_POINTS = re.compile(r"(?:Total Pts: ?(?:up to )?|Max ?Points: ?)([\d.,]*\d)", re.IGNORECASE)
_NOT_A_GRADE = re.compile(
    r"(Current|Final|Override) (Score|Points|Grade)$|^End.of.Line|^Last (Access|downloaded)|^Course total"
    r"|^(Institution|Department|Integration ID|Root Account|Child Course ID)$|\((Feedback|Letter)\)$"
    r"|(Numerator|Denominator)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Slot:
    """A column that could take grades."""

    index: int
    heading: str
    title: str
    out_of: Fraction | None  # if the file says


@dataclass(frozen=True)
class Download:
    content: bytes
    grid: Grid
    header_at: int
    roster: Roster

    @property
    def header(self) -> list[str]:
        return self.grid.rows[self.header_at]

    @property
    def is_canvas(self) -> bool:
        return "canvas_id" in self.roster.columns

    @property
    def slots(self) -> list[Slot]:
        below = self.grid.rows[self.header_at + 1 : self.header_at + 4]
        possible = dict(enumerate(next((row for row in below if "pointspossible" in map(plain, row)), [])))
        found = []
        for index, heading in enumerate(self.header):
            is_identity = index in self.roster.columns.values() or by_heading([heading])
            if heading and not (
                is_identity or _NOT_A_GRADE.search(heading) or "read only" in possible.get(index, "")
            ):
                out_of = positive_number(_stated_points(heading) or possible.get(index, ""))
                found.append(Slot(index, heading, _WRAPPING.sub("", heading), out_of or None))
        return found

    @property
    def decimal_mark(self) -> str:
        """As in the file's own numbers. Where it has none, semicolons are the sign of a decimal comma."""
        for row in self.grid.rows[self.header_at + 1 :]:
            for cell in row:
                if number := re.fullmatch(r"\d{1,3}([.,])\d{1,2}", cell):
                    return number[1]
        return "," if self.grid.delimiter == ";" else "."

    def filled(self, cells: Mapping[int, Mapping[int, str]]) -> bytes:
        """`cells` is by line and then column. Every other byte stays as it was.

        The exception is Brightspace, whose import refuses the names and emails in its own download.
        """
        codec, delimiter = self._codec(), str(self.grid.delimiter)
        text = self.content.decode(codec, errors="surrogateescape")
        mark = "\ufeff" * text.startswith("\ufeff")
        lines = io.StringIO(text.removeprefix(mark), newline="").readlines()
        unwanted = set()
        if any(plain(heading).startswith("endofline") for heading in self.header):
            unwanted = {
                at for field, at in self.roster.columns.items() if field not in ("student_id", "username")
            }
        starts = self.grid.lines[self.header_at :]
        pieces = [mark, *lines[: starts[0] - 1]]
        for start, end in zip(starts, [*starts[1:], len(lines) + 1], strict=True):
            fields, tail = _split("".join(lines[start - 1 : end - 1]), delimiter)
            for index, cell in cells.get(start, {}).items():
                fields += [""] * (index + 1 - len(fields))
                fields[index] = f'"{cell}"' if delimiter in cell or fields[index].startswith('"') else cell
            pieces.append(delimiter.join(each for at, each in enumerate(fields) if at not in unwanted) + tail)
        return "".join(pieces).encode(codec, errors="surrogateescape")

    def _codec(self) -> str:
        """One that neither adds nor removes a byte-order mark."""
        name = codecs.lookup(str(self.grid.encoding)).name
        if name == "utf-16":
            return "utf-16-be" if self.content.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
        return name.removesuffix("-sig")


def read_download(content: bytes) -> Download:
    """A workbook becomes CSV, which is what the systems import. Raises TableError."""
    grid = read_grid(content)
    if grid.delimiter is None:
        content = write_csv(grid.rows)
        grid = read_grid(content)
    header_at = header_index(grid.rows)
    if header_at is None or grid.delimiter in (" ", "|"):
        raise TableError(
            "This has no row of headings such as Student, Username or Email. Use the gradebook’s download."
        )
    download = Download(content, grid, header_at, read_roster(content))
    if not download.slots:
        raise TableError(
            "This has no column for grades. Make the assignments in your LMS, then download again."
        )
    return download


def _stated_points(heading: str) -> str:
    if heading.lower().endswith("(percentage)"):
        return "100"
    stated = _STATED_POINTS.search(heading)
    return stated[1] if stated else ""


def _split(record: str, delimiter: str) -> tuple[list[str], str]:
    """A row's fields as they are written, quotation marks and all, and whatever follows the row."""
    field = re.compile(rf'(?: *"(?:[^"]|"")*+")?[^{delimiter}\r\n]*')
    fields, at = [], 0
    while found := field.match(record, at):
        fields.append(found[0])
        at = found.end() + 1
        if record[at - 1 : at] != delimiter:
            break
    return fields, record[at - 1 :]
