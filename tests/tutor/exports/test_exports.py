import csv
import io
import re
import shutil
import subprocess
import zipfile
from decimal import Decimal
from html import unescape
from pathlib import Path

import pytest

from tests.clients import text_of
from tests.quizzes import DAY, NEARLY, RIGHT, check, sit, start
from tutor.courses.people import rename
from tutor.courses.rosters.reading import Entry, read_roster
from tutor.exports.download import read_download
from tutor.exports.matching import match
from tutor.models import Membership, Reveal, now
from tutor.spreadsheets import read_grid, stream_csv, stream_xlsx, write_csv

FILES = Path(__file__).parents[1] / "courses" / "roster_files"
ONE = ["exact-change"]


@pytest.fixture
def database_kind():
    return "sqlite"


def rows_of(response):
    return list(csv.reader(io.StringIO(response.data.decode("utf-8-sig"))))


@pytest.fixture
def marked(override, session, classroom, new_quiz, student, other_student):
    """Two students of the sample files. Zoë has half of Homework 1, and José is excused from it."""
    rename(student, "Zoë Åkerström", "Åkerström, Zoë")
    student.student_id, student.username, other_student.student_id = "00012345", "zakerstrom", "20481177"
    session.commit()
    homework = new_quiz("homework", ONE, title="Homework 1", due_at=now() - DAY)
    sit(session, homework, student, NEARLY, now() - 2 * DAY)
    override(homework, other_student, "excused")
    sit(session, new_quiz("exam", ONE, title="Final Score (2)", marks=Reveal.BY_HAND), student, RIGHT)
    return homework


def test_formulas_stay_text_and_negative_numbers_stay_numbers():
    row = ["=1+1", "-ln(2)", " @x", "'=1", "'t Hooft", "-5.2", "-1e-3", "007", Decimal("-0.25"), None]
    assert (
        write_csv([row]).decode("utf-8-sig") == "'=1+1,'-ln(2),' @x,''=1,'t Hooft,-5.2,-1e-3,007,-0.25,\r\n"
    )
    book = zipfile.ZipFile(
        io.BytesIO(b"".join(stream_xlsx([["a"], ["=1+1", "007", Decimal("-0.25")]], "Sheet")))
    )
    sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert "<f>" not in sheet and "<t>=1+1</t>" in sheet and "<t>007</t>" in sheet and "<v>-0.25</v>" in sheet


def test_csv_is_sent_before_its_rows_have_all_been_made():
    rows = iter([[n] for n in range(5000)])
    assert next(stream_csv(rows, for_excel=False)).startswith(b"0\r\n1\r\n")
    assert next(rows) == [1000]


def test_the_gradebooks_files_equal_its_page(session, classroom, marked, other_student):
    rename(other_student, "=Evil", "=Evil")
    session.commit()
    page = classroom.instructor.get(f"{classroom.url}/reports/gradebook?sort=-total")
    shown = [
        [unescape(cell) for cell in re.findall(r'(?:"row"><a [^>]*|"total"|"mark [^"]*")>([^<%]*)', row)]
        for row in page.text.partition("<tbody>")[2].split("<tr>")[1:]
    ]
    assert shown == [["Åkerström, Zoë", "75.0", "0.5", "1"], ["=Evil", "–", "Excused", "Not started"]]
    as_csv, as_xlsx = (
        classroom.instructor.get(unescape(link), buffered=True)
        for link in re.findall(r'href="([^"]*exports/gradebook[^"]*)', page.text)
    )
    assert [[row[0], *row[5:]] for row in rows_of(as_csv)[1:]] == [
        [*shown[0], "Final Score (2): unreleased"],
        ["'=Evil", "", *shown[1][2:], ""],
    ]
    assert [row[:2] + row[5:8] for row in read_grid(as_xlsx.data).rows[1:]] == [
        ["Åkerström, Zoë", "00012345", "75", "0.5", "1"],
        ["=Evil", "20481177", "", "Excused", "Not started"],
    ]
    assert len(rows_of(classroom.ta.get(f"{classroom.url}/exports/gradebook.csv"))) == 2


def test_each_lms_gets_its_own_form_and_no_unreleased_mark_unless_asked(classroom, marked):
    def lines(query):
        return (
            classroom.instructor.get(f"{classroom.url}/exports/lms?{query}")
            .data.decode("utf-8-sig")
            .splitlines()
        )

    assert lines("system=canvas") == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1,Final-Score [2]",
        "    Points Possible,,,,,1,1",
        '"Åkerström, Zoë",,00012345,zakerstrom,A,0.5,',
        '"Student, Other",,20481177,,B,EX,',
    ]
    assert lines("system=moodle&unreleased=yes")[1] == "Zoë Åkerström,00012345,zakerstrom,,0.5,1"
    assert lines("system=blackboard&column=total") == [
        "Last Name,First Name,Username,Student ID,Logtutor total [Total Pts: 100 Score]",
        "Åkerström,Zoë,zakerstrom,00012345,50",
    ]
    assert lines(f"system=brightspace&column={marked.id}") == [
        "OrgDefinedId,Username,Homework 1 Points Grade,End-of-Line Indicator",
        "#00012345,#zakerstrom,0.5,#",
        "#20481177,,,#",
    ]


def fill_in(client, classroom, content):
    """Uploads it, and accepts what the page suggests."""
    page = client.send(f"{classroom.url}/exports/uploads", file=(io.BytesIO(content), "grades.csv"))
    form = dict(re.findall(r'<input name="([\w-]+)" value="([^"]*)"', page.text))
    for name, options in re.findall(r'<select [^>]*name="([\w-]+)">(.*?)</select>', page.text, re.DOTALL):
        form[name] = "".join(re.findall(r'value="([^"]*)" selected', options))
    return client.send(page.request.path, form).data


@pytest.mark.parametrize(
    ("name", "encoding", "changes"),
    [
        ("canvas_gradebook.csv", "utf-8", {"001,8.50": "001,5", "001,10.00": "001,EX"}),
        ("canvas_gradebook_semicolon_bom.csv", "utf-8", {"001;8,50": "001;5", "001;10,00": "001;EX"}),
        ("blackboard_gradecenter.csv", "utf-8", {'"8.50"': '"5"'}),
        ("blackboard_gradecenter.xls", "utf-16-le", {'"8.50"': '"5"'}),
        ("moodle_grades.csv", "utf-8", {"edu,8.50": "edu,0.5"}),
    ],
)
def test_a_filled_download_differs_only_in_its_grades(classroom, marked, name, encoding, changes):
    expected = content = (FILES / name).read_bytes()
    for old, new in changes.items():
        assert content.count(old.encode(encoding)) == 1
        expected = expected.replace(old.encode(encoding), new.encode(encoding))
    assert fill_in(classroom.instructor, classroom, content) == expected


def test_a_windows_file_keeps_its_encoding_decimal_comma_and_odd_rows(classroom, marked):
    text = "Gradebook\r\n\r\nName;Notes;ID number;Homework 1\r\n"
    text += 'Zoë Åkerström;"a;\r\n""b""";12345{}\r\n\r\nAl Peña;;7;2,5'
    filled = fill_in(classroom.instructor, classroom, text.format("").encode("cp1252"))
    assert filled == text.format(";0,5").encode("cp1252")


def test_brightspaces_download_loses_the_columns_that_its_import_refuses(classroom, marked):
    filled = fill_in(classroom.instructor, classroom, (FILES / "brightspace_grades.csv").read_bytes())
    assert filled.decode().splitlines()[:2] == [
        "\ufeffOrgDefinedId,Username,Homework 1 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator",
        "#00012345,#zakerstrom,5,#",
    ]


def test_a_ta_fills_in_only_their_own_students(classroom, marked):
    assert b"EX" not in fill_in(classroom.ta, classroom, (FILES / "canvas_gradebook.csv").read_bytes())


def test_nobody_gets_another_students_grade():
    people = [
        Membership(name=name, student_id=id) for name, id in (("Al Lee", "1"), ("Bo Kim", ""), ("Cy Wu", ""))
    ]
    rows = [("Al Lee", "2"), ("Bo Kim", "3"), ("Bo Kim", "4"), ("Wu Cy", "5")]
    found = match([Entry(line, name, student_id=id) for line, (name, id) in enumerate(rows)], people)
    assert (found.people, found.by_name, found.absent) == ({3: people[2]}, people[2:], people[:2])


def test_only_grade_columns_are_offered(classroom):
    for name in (
        "canvas_gradebook.csv",
        "moodle_grades.csv",
        "brightspace_grades.csv",
        "blackboard_gradecenter.xls",
    ):
        assert [slot.title for slot in read_download((FILES / name).read_bytes()).slots] == ["Homework 1"]
    content = (FILES / "moodle_participants.csv").read_bytes()
    assert read_roster(content).entries
    page = classroom.ta.send(f"{classroom.url}/exports/uploads", file=(io.BytesIO(content), "x.csv"))
    assert "no column for grades" in text_of(page)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_reads_back_every_attempt_as_it_was_typed(session, classroom, new_quiz, student, tmp_path):
    rename(student, "Zoë", '=Zoë "Z"')
    sitting = start(session, new_quiz("homework", tries=None), student)
    for typed in ("-5.2", "-ln(2)", NEARLY, RIGHT):
        check(session, sitting, change=typed)
    (tmp_path / "attempts.csv").write_bytes(classroom.ta.get(f"{classroom.url}/exports/attempts.csv").data)
    guide = (Path(__file__).parents[3] / "docs" / "reports.md").read_text()
    script = re.search(r"```r\n(.*?)```", guide, re.DOTALL)[1]
    script += (
        'cat(d$response, d$try, sum(d$score), d$student_id[1], class(d$time)[1], names(d)[1], sep = "|")'
    )
    (tmp_path / "read.R").write_text(script)
    printed = subprocess.run(["Rscript", "read.R"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert printed.stdout.endswith("-5.2|-ln(2)|20|22.1|1|2|3|4|1.5|NA|POSIXct|student")
    assert "Zoë" not in classroom.ta.get(f"{classroom.url}/exports/attempts.csv?names=no").text


@pytest.mark.parametrize(
    "text",
    [
        "USERNAME,QUIZ 1 [TOTAL PTS: 12 SCORE] |7\nal,3",
        "Username,Quiz 1 Points Grade <Numeric Max Points:12>,End of Line Indicator\n#al,3,#",
        "Quiz 1 (7),SIS User ID,Section,Student\n12,,,Points Possible\n3,42,A,Al Lee",
    ],
)
def test_a_columns_points_are_found_however_the_file_was_saved(text):
    assert [(slot.title.lower(), slot.out_of) for slot in read_download(text.encode()).slots] == [
        ("quiz 1", 12)
    ]
