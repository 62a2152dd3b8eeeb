import pytest

from tutor.spreadsheets import read_table


def numbers(*cells, mark=None):
    return read_table("x;y\n" + "".join(f"{cell};1\n" for cell in cells)).numbers("x", mark)


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "007": 7,
        "22,14": 22.14,
        "0,221": 0.221,
        "1,221.40": 1221.4,
        "1.221,40": 1221.4,
        "1\u202f221,4": 1221.4,
        "1’221.40": 1221.4,
        "1.234.567": 1234567,
        "12,34,567": 1234567,
        "$1,221.40": 1221.4,
        "-$5": -5,
        "$-5": -5,
        "5,50 €": 5.5,
        "($12.50)": -12.5,
        "12.5-": -12.5,
        "−3": -3,
        "+.5": 0.5,
        "12,5 %": 12.5,
        "1.234E+03": 1234,
        "1,5e-2": 0.015,
        "１２": 12,
    }.items(),
)
def test_spellings(cell, value):
    assert numbers(cell).values == [value]


@pytest.mark.parametrize(
    "cell",
    [
        "ten",
        "1,2,3",
        "1.2.2026",
        "2026-01-04",
        "12 kg",
        "<5",
        "inf",
        "1e999",
        "1_000",
        "--5",
        "10²",
        "1 2",
        "$",
    ],
)
def test_what_is_no_number_is_reported_with_its_line(cell):
    assert [str(bad) for bad in numbers("1", cell).bad_cells] == [f"line 3: “{cell}” is not a number"]


def test_gaps():
    found = numbers("1", "", "NA", ".", "n/a", "#N/A", ".a", "2")
    assert (found.gaps, found.bad_cells) == ([3, 4, 5, 6, 7, 8], [])


def test_a_doubtful_cell_follows_its_column():
    assert numbers("1,234", "0,5").values == [1.234, 0.5]
    assert numbers("1,234", "0.5").values == [1234, 0.5]
    assert numbers("1.234", "1.000.000").values == [1234, 1e6]


def test_a_doubtful_column_follows_its_table_and_says_so():
    found = read_table("x;y\n1.234;0,5\n").numbers("x")
    assert (found.values, found.notes) == ([1234], ("“1.234” on line 2 was read as 1234.",))
    assert read_table('x,y\n"1,234",1\n').numbers("x").values == [1234]
    assert read_table("x,y\n1.234,1\n").numbers("x").values == [1.234]


def test_with_nothing_to_go_by_the_user_decides():
    (bad,) = numbers("5", "1,234").bad_cells
    assert (bad.line, bad.value, bad.ambiguous) == (3, "1,234", True)
    assert numbers("1,234", mark=",").values == [1.234]
    assert numbers("1,234", "0,5", "0.5").bad_cells[0].ambiguous
