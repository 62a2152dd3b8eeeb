"""What corrections do to the gradebook, a student's own grades and the files, which must all agree."""

import csv
import io
import re
from fractions import Fraction

import pytest
import sqlalchemy as sa

from tests.clients import hidden_field
from tests.quizzes import DAY, NEARLY, hand_in, save, start
from tutor.exports.lms import SYSTEMS
from tutor.models import Quiz, now
from tutor.spreadsheets import read_grid

NUMBER = re.compile(r"[\d.]+")


@pytest.fixture
def database_kind():
    return "sqlite"


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.fixture
def everywhere(session, classroom, student):
    """The student's mark in the only quiz, and their total, once every page and file agrees."""
    student.student_id, student.username = "00012345", "stu"
    session.commit()
    staff, url = classroom.instructor, classroom.url

    def theirs(rows):
        return next(row for row in rows if {"stu", "#stu"} & set(row))

    def numbers(cells):
        return [Fraction(cell) if NUMBER.fullmatch(cell) else cell for cell in cells]

    def read():
        page = staff.get(f"{url}/reports/gradebook", query_string={"q": student.name}).text
        row = page.partition("<tbody>")[2].split("<tr>")[1]
        total, mark = re.findall(r'(?:"total"|"mark [^"]*")>([^<%]*)', row)
        own = classroom.student.get(f"{url}/grades").text
        assert re.findall(r'"mark [^"]*">([^<]*)', own) == [mark]
        assert total == "–" or f"{total}%" in own
        total = total.strip("–")
        assert theirs(rows_of(staff.get(f"{url}/exports/gradebook.csv").data))[5:7] == [total, mark]
        workbook = read_grid(staff.get(f"{url}/exports/gradebook.xlsx").data)
        assert numbers(theirs(workbook.rows)[5:7]) == numbers([total, mark])
        columns = f"column={session.scalars(sa.select(Quiz.id)).one()}&column=total"
        for system in SYSTEMS:
            sent = theirs(rows_of(staff.get(f"{url}/exports/lms?system={system}&{columns}").data))
            word = "EX" if (system, mark) == ("canvas", "Excused") else ""
            its_mark, its_total = [cell for cell in sent if cell != "#"][-2:]
            assert its_mark == (mark if NUMBER.fullmatch(mark) else word), system
            assert (its_total and f"{float(its_total):.1f}") == total, system  # it has a second decimal
        return mark, total

    return read


@pytest.fixture
def regrade(session, classroom, jobs):
    def apply(quiz, question, **fields):
        new = f"{classroom.url}/regrades/new?quiz={quiz.id}&question={question}"
        address = classroom.instructor.send(new, fields, reason="A fault.", follow=False).location
        jobs()
        classroom.instructor.send(f"{address}/apply")
        jobs()
        return address

    return apply


@pytest.mark.parametrize("kind", ["exam", "homework"])
def test_unmarked_writing_is_no_zero_in_any_page_or_file(
    session, classroom, new_quiz, student, everywhere, kind
):
    quiz = new_quiz(kind, ["in-words"], marks_released_at=now(), due_at=now() - DAY)
    sitting = start(session, quiz, student, now() - 2 * DAY)
    save(session, sitting, at=now() - 2 * DAY, sentence="Pay is 22.1% higher.")
    hand_in(session, sitting)
    assert everywhere() == ("To be marked", "")
    header, attempt = rows_of(classroom.instructor.get(f"{classroom.url}/exports/attempts.csv").data)
    assert attempt[header.index("score")] == ""

    address = f"{classroom.url}/marking/{sitting.questions[0].problem_id}/sentence"
    classroom.ta.send(address, seen=hidden_field(classroom.ta.get(address), "seen"))  # it meets no criterion
    assert everywhere() == ("0", "0.0")


def test_pages_and_files_agree_after_each_kind_of_correction(
    session, classroom, new_quiz, student, everywhere, regrade, jobs
):
    quiz = new_quiz("exam", ["exact-change", "wrong-key"], marks_released_at=now(), shuffle=False)
    sitting = start(session, quiz, student)
    save(session, sitting, change=NEARLY)
    save(session, sitting, 2, change="7")
    hand_in(session, sitting)
    assert everywhere() == ("0.5", "25.0")

    regrade(quiz, "wrong-key", way="key", formula="7", role="key")
    assert everywhere() == ("1.5", "75.0")
    voided = regrade(quiz, "exact-change", way="left-out")
    assert everywhere() == ("2", "100.0")
    classroom.instructor.send(f"{voided}/undo")
    jobs()
    assert everywhere() == ("1.5", "75.0")

    about = f"{classroom.url}/quizzes/{quiz.id}/students/{student.id}"
    question = f"{classroom.url}/problems/{sitting.questions[1].problem_id}"
    for address, fields, expected in [
        (question, {"points": "1/3"}, ("0.83", "41.7")),
        (question, {"action": "excuse"}, ("1", "50.0")),
        (about, {"points": "0"}, ("0", "0.0")),
        (about, {"action": "excuse"}, ("Excused", "")),
        (about, {"action": "restore"}, ("1", "50.0")),
    ]:
        classroom.ta.send(f"{address}/override", fields, reason="A reason.", seen=10**6)
        assert everywhere() == expected, fields
