import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tutor.cli import main
from tutor.courses.names import names_of
from tutor.courses.rosters.reading import read_roster
from tutor.spreadsheets import TableError

FILES = Path(__file__).with_name("roster_files")
CARRIES = {
    "blackboard_gradecenter.csv": "username",
    "blackboard_gradecenter.xls": "username",
    "brightspace_grades.csv": "username email",
    "canvas_gradebook.csv": "username section",
    "canvas_gradebook_semicolon_bom.csv": "username section",
    "generic.xlsx": "username email section",
    "moodle_grades.csv": "email",
    "moodle_participants.csv": "email section",
}
JO, AL = ("Jo Smith", "jsmith@example.edu"), ("Al Núñez", "anunez@example.edu")


@pytest.mark.parametrize("name", CARRIES)
def test_the_command_reads_each_systems_download(name):
    result = CliRunner().invoke(main, ["roster", str(FILES / name), "--json"])
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {
            "name": f"{row['first_name']} {row['last_name']}",
            "student_id": row["student_id"],
            **{key: row[key] if key in CARRIES[name] else None for key in ("username", "email", "section")},
        }
        for row in csv.DictReader((FILES / "expected.csv").read_text("utf-8").splitlines())
    ]


def test_the_command_fails_in_one_line():
    result = CliRunner().invoke(main, ["roster", "-"], input="x,y\n1.5,2.5\n")
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: No students were found.")


def test_canvas_keeps_its_own_id_apart_and_reports_what_it_skips():
    roster = read_roster((FILES / "canvas_gradebook.csv").read_bytes())
    assert (roster.entries[0].canvas_id, roster.entries[0].sort_name) == ("5101", "Åkerström, Zoë")
    assert "Skipped line 10: Canvas’s test student." in roster.notes
    (entry,) = read_roster('Student,ID,Section,Current Score\n"Smith, Jo",51,A1 and B2,9\n').entries
    assert (entry.canvas_id, entry.student_id, entry.sections) == ("51", "", ("A1", "B2"))
    split = "LastName,FirstName,ID,SIS Login ID,Section\n Points Possible,,,,\n"
    split += "Smith,Jo,51,jo,A\nStudent,Test,9,f,A"
    (entry,) = read_roster(split).entries
    assert (entry.name, entry.canvas_id, entry.student_id) == ("Jo Smith", "51", "")


@pytest.mark.parametrize(
    "text",
    [
        "Jo Smith <jsmith@example.edu>\nAl Núñez <anunez@example.edu>",
        '"Smith, Jo" <jsmith@example.edu>; "Núñez, Al" <ANunez@example.edu>',
        "Jo Smith <jsmith@example.edu>, Al Núñez <anunez@example.edu>,",
        "1. Jo Smith (jsmith@example.edu)\n2. Al Núñez - anunez@example.edu",
        "jsmith@example.edu Jo Smith\nanunez@example.edu Al Núñez",
        "Jo Smith, jsmith@example.edu\nNúñez, Al, anunez@example.edu",
        "Jo Smith\tjsmith@example.edu\nAl Núñez\tanunez@example.edu",
        "Smith\tJo\tjsmith@example.edu\nNúñez\tAl\tanunez@example.edu",
        "STAT 301 roster\nJo Smith,jsmith@example.edu\nAl Núñez,anunez@example.edu",
        "Jo,Smith,jsmith@example.edu\nAl,Núñez,anunez@example.edu",
        "Vorname;Name;E-Mail-Adresse\nJo;Smith;jsmith@example.edu\nAl;Núñez;anunez@example.edu",
        "Nombre,Apellido(s),Dirección de correo\nJo,Smith,jsmith@example.edu\nAl,Núñez,anunez@example.edu",
        "Eesnimi,Perenimi,Meiliaadress\nJo,Smith,jsmith@example.edu\nAl,Núñez,anunez@example.edu",
        "Class:,STAT 301\n\nSTUDENT NAME,Campus address\n"
        "Jo Smith,jsmith@example.edu\nAl Núñez,anunez@example.edu",
        "Name,Email,Role,Status\nJo Smith,jsmith@example.edu,Student,Active\nT,t@example.edu,Teacher,Active\n"
        "Al Núñez,mailto:anunez@example.edu,Student,\nD,d@example.edu,Student,Withdrawn",
    ],
)
def test_lists_as_people_type_and_save_them(text):
    assert [(entry.name, entry.email) for entry in read_roster(text).entries] == [JO, AL]


@pytest.mark.parametrize("separator", ["\n", ", ", "; ", " "])
def test_emails_alone(separator):
    assert [entry.email for entry in read_roster(JO[1] + separator + AL[1]).entries] == [JO[1], AL[1]]


@pytest.mark.parametrize(
    "text",
    ["Jo Smith\nAl Núñez", "Smith, Jo\nNúñez, Al", "- Jo Smith\n- Núñez, Al", "Name\nSmith, Jo\nNúñez, Al"],
)
def test_names_alone(text):
    assert [entry.name for entry in read_roster(text).entries] == [JO[0], AL[0]]


@pytest.mark.parametrize("text", ["Marcus Webb, Jr.", "Webb, Jr., Marcus", "Webb, Marcus, Jr."])
def test_a_suffix_is_not_a_first_name(text):
    assert names_of(text) == ("Marcus Webb, Jr.", "Webb, Jr., Marcus")


@pytest.mark.parametrize("cell", ["00123", "#00123", "'00123", '"=""00123"""', "00123.0"])
def test_ids_stay_text(cell):
    assert read_roster(f"Name,ID\nJo Smith,{cell}\n").entries[0].student_id == "00123"


def test_a_student_listed_for_two_sections_counts_once():
    (entry,) = read_roster("Name,ID,Section\nJo Smith,7,Logs and Models\nJo Smith,007,Lab 2\n").entries
    assert entry.sections == ("Logs and Models", "Lab 2")


def test_a_bad_address_is_reported_and_the_student_kept():
    roster = read_roster("Name,Email\nJo Smith,jo smith@example.edu\n")
    assert (roster.entries[0].name, roster.entries[0].email) == ("Jo Smith", "")
    assert roster.notes == ("Line 2: “jo smith@example.edu” is not an email address, so it was left out.",)


def test_nobody_is_taken_for_a_title_or_a_note():
    text = "Mo Li,\nJo Smith,jo@example.edu\nMaria de la Cruz,"
    for source in (text, f"Name,Email\n{text}", "Mo Li, Jo Smith, Maria de la Cruz"):
        assert [entry.name for entry in read_roster(source).entries] == [
            "Mo Li",
            "Jo Smith",
            "Maria de la Cruz",
        ]


def test_columns_can_be_chosen():
    (entry,) = read_roster("Name,Room\nJo Smith,B\n", {"name": 0, "section": 1}).entries
    assert entry.sections == ("B",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,ID\nJo,2.05E+11\n", "Line 2: a spreadsheet has cut the student ID short"),
        ("Name,Email\nJo,a@example.edu\nAl,A@example.edu\n", "Lines 2 and 3 give the same Email"),
        ("Name\n" + "x" * 300, "longer than 200"),
        ("".join(f"s{n}@example.edu\n" for n in range(10_001)), "limit is 10,000"),
    ],
    ids=["rounded id", "shared email", "long name", "too many"],
)
def test_what_would_misplace_a_student_is_refused(text, message):
    with pytest.raises(TableError, match=message):
        read_roster(text)
