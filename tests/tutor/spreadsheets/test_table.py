import io
import math
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter

from tutor.spreadsheets import MAX_ROWS, TableError, read_table

HEADER = ("name", "id", "wage")
ROWS = [["Peña", "00012345", "8.5"], ["Null", "20481177", "10"], ["O'Brien", "00700042", "7.25"]]
CLEAN = "\n".join(",".join(row) for row in [HEADER, *ROWS]) + "\n"


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for corner, row in cells.items():
                sheet.write_row(corner, row)
    return content.getvalue()


def open_document(rows):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content><table:table table:name="A">{rows}</table:table>'
            "</office:document-content>",
        )
    return content.getvalue()


def open_document_row(cells, repeats=1):
    cell = '<table:table-cell office:value-type="string" table:number-columns-repeated="{}"><text:p>{}</text:p></table:table-cell>'  # noqa: E501
    inner = "".join(cell.format(min(repeats, 16000), text) for text in cells)
    return f'<table:table-row table:number-rows-repeated="{repeats}">{inner}</table:table-row>'


SAVED = {
    "pasted": CLEAN,
    **{name: CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    **{repr(mark): CLEAN.replace(",", mark) for mark in (";", "\t", "|", ", ")},
    "markdown": "```\n| name | id | wage |\n|---|---|---|\n"
    + "".join(f"| {' | '.join(row)} |\n" for row in ROWS)
    + "```",
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "mac lines": CLEAN.replace("\n", "\r"),
    "excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": "Wages, by worker\nExported:,4 January\n\n" + CLEAN,
    "title with other marks": "Wages, 2026\n" + CLEAN.replace(",", ";"),
    "wide title": "Wages,Spring term,Draft\n\n" + CLEAN,
    "comments": "# wages, hours, and more, by worker\n" + CLEAN,
    "empty rows": "\n,,\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line.replace(',', ',,')},\n" for line in CLEAN.splitlines()),
    "notes": CLEAN + "\nSource: a survey, 2026\nSimulated\n",
    "note without a gap": CLEAN + "Prepared by the registry\n",
    "total": CLEAN + "Total,,25.75\n",
    "repeated header": CLEAN.replace("Null", "name,id,wage\nNull"),
    "web page": "<html><table>"
    + "".join("<tr><td>" + "</td><td>".join(row) + "</td></tr>" for row in [HEADER, *ROWS]),
    "xlsx": workbook(
        Cover={"A1": ["Read me"]},
        Data={"B2": ["Wages"], "B4": HEADER, "B5": ROWS[0], "B6": ["Null", 20481177, 10], "B8": ROWS[2]},
    ),
    "xls": Path(__file__).with_name("wages.xls").read_bytes(),
    "ods": open_document("".join(open_document_row(row) for row in [HEADER, *ROWS])),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way):
    table = read_table(SAVED[way])
    assert (table.header, table.rows) == (HEADER, ROWS)


def test_rows_keep_their_line_numbers_and_skipped_lines_are_reported():
    table = read_table('Title\n\nx,y,z\n1,"two\nlines",3\n\n4,b,6\nTotal,,9\n')
    assert table.lines == [4, 7]
    assert table.notes == (
        "Skipped line 1, above the header.",
        "Skipped line 8, below the table: “Total, 9”.",
    )
    assert read_table(SAVED["xlsx"]).lines == [5, 6, 8]


@pytest.mark.parametrize(
    ("text", "header", "first"),
    [
        ("a@example.edu\nb@example.edu\nc@example.edu", ("a@example.edu",), ["b@example.edu"]),
        ("1,5;2,5\n3,5;4,5\n", ("column1", "column2"), ["1,5", "2,5"]),
        ("x;y\n1,5;2,5\n", ("x", "y"), ["1,5", "2,5"]),
        ('"","x","x"\n"Ohio",1,2\n"Utah",3,4\n', ("column1", "x", "x_3"), ["Ohio", "1", "2"]),
        ('"x" "y"\n"1" 1.5 2\n"2" 3 4\n', ("column1", "x", "y"), ["1", "1.5", "2"]),
        ("  x    y\n1.5    2\n  3    4\n", ("x", "y"), ["1.5", "2"]),
        ("GDP\nland,2019,2020\nChad,NA,NA\nPeru,1,2\n", ("land", "2019", "2020"), ["Chad", "NA", "NA"]),
        ("x,y\n(kg),(g)\n1,2\n3,4\n", ("x", "y"), ["1", "2"]),
        ("x,y,z\n1,,\n4,5,6\n7,,\n", ("x", "y", "z"), ["1", "", ""]),
    ],
)
def test_headers(text, header, first):
    table = read_table(text)
    assert (table.header, table.rows[0]) == (header, first)


def test_last_rows_with_gaps_are_data():
    assert len(read_table("land,x,y\nPeru,1,2\nChad,3,4\nSouth Africa,NA,\nTogo,,\nIsle of Man,,").rows) == 5


def test_a_late_accent_in_a_long_file():
    text = "x,name\n" + "1.5,a\n" * 50_000 + "2,Zoë\n"
    assert read_table(text.encode()).rows[-1] == read_table(text.encode("cp1252")).rows[-1] == ["2", "Zoë"]


def test_a_sheet_can_be_chosen():
    content = workbook(Small={"A1": ["x"], "A2": [1]}, Large={"A1": ["y", "z"], "A2": [2, 3]})
    assert read_table(content).notes == ("Read the sheet “Large”, of Small, Large.",)
    assert read_table(content, "Small").rows == [["1"]]
    with pytest.raises(TableError, match="sheets are Small, Large"):
        read_table(content, "Other")


@pytest.mark.parametrize("version", [114, 118])
def test_stata(version):
    frame = pd.DataFrame({"id": ["007", "008"], "wage": [7.125, math.nan], "sex": [1, 2], "age": [30, 90]})
    content = io.BytesIO()
    labels = {"sex": {1: "man", 2: "woman"}, "age": {90: "90+"}}
    frame.astype({"wage": "float32"}).to_stata(
        content, write_index=False, version=version, value_labels=labels
    )
    table = read_table(content.getvalue())
    assert table.rows == [["007", "7.125", "man", "30"], ["008", "", "woman", "90"]]
    assert table.numbers("wage").values[0] == 7.125


def zip_bomb():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "a")
        archive.filelist[0].file_size = 2_000_000_000
    return content.getvalue()


REFUSED = {
    "empty": (b"", "empty"),
    "header only": ("x,y\n", "no rows"),
    "open quote": ('x,y\n1,2\n"3,4\n5,6\n', "Line 3 has a quotation mark"),
    "unquoted comma": ("x,y\n1,2\n3,4,5\n6,7\n8,9\n1,1\n", "Line 3 has 3 cells"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
    "cut workbook": (SAVED["xlsx"][:900], "damaged"),
    "cut stata": (b"<stata_dta><header>", "damaged"),
    "cut xls": (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
    "rows": ("x\n" + "1\n" * (MAX_ROWS + 200), "too large"),
    "columns": ("x," * 3000 + "\n" + "1," * 3000, "too large"),
    "zip bomb": (zip_bomb(), "unpacks"),
    "far corner": (workbook(A={"A1": ["x"], "XFD1048576": [1]}), "stray cells"),
    "far cell": (workbook(A={"A1": ["x"], "CA1000000": [1]}), "stray cells"),
    "repeated cells": (open_document(open_document_row(["x"], 1_000_000)), "too large|damaged"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(case):
    source, message = REFUSED[case]
    with pytest.raises(TableError, match=message):
        read_table(source)


def test_numbers_stored_in_a_workbook_are_never_ambiguous():
    table = read_table(workbook(A={"A1": ["x"], "A2": [1.234], "A3": ["2,5"], "A4": ["1.234"]}))
    assert table.numbers("x").values == [1.234, 2.5, 1234]
