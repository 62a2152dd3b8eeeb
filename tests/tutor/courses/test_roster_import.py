import io
import re
from pathlib import Path

import pytest
import sqlalchemy as sa

from tests.clients import hidden_field, text_of
from tutor.models import Membership, RosterUpload

FILES = Path(__file__).with_name("roster_files")
HEADER = "Name,Student ID,Username,Email,Section\n"
JO, AL, MO = "Jo Smith,007,jo,jo@example.edu,A\n", "Al Núñez,008,al,,A\n", "Mo Li,009,mo,,C\n"


def preview(classroom, text):
    return classroom.instructor.send(f"{classroom.url}/roster", text=text)


def listed(session):
    session.expire_all()
    return session.scalars(sa.select(Membership).where(Membership.on_roster).order_by(Membership.id)).all()


@pytest.mark.parametrize("backwards", [False, True])
def test_every_systems_download_of_one_class_makes_one_roster(classroom, session, backwards):
    for file in sorted(FILES.iterdir(), reverse=backwards):
        shown = classroom.instructor.send(
            f"{classroom.url}/roster", file=(io.BytesIO(file.read_bytes()), file.name)
        )
        classroom.instructor.send(shown.request.path, plan=hidden_field(shown, "plan"), drop="all")
    zoe, *others = listed(session)
    assert len(others) == 5 and not any(person.dropped for person in others)
    assert (zoe.name, zoe.student_id, zoe.canvas_id) == ("Zoë Åkerström", "00012345", "5101")
    assert (zoe.username, zoe.email, zoe.sections[0].name) == (
        "zakerstrom",
        "zakerstrom@example.edu",
        "STAT 301-001",
    )
    assert session.scalars(sa.select(RosterUpload)).all() == []


def test_a_preview_changes_nothing_and_a_repeat_changes_nothing(classroom, session):
    assert "3 new New section: C" in text_of(preview(classroom, HEADER + JO + AL + MO))
    assert listed(session) == []
    assert "3 added" in text_of(classroom.import_roster(HEADER + JO + AL + MO))
    assert "nothing changed" in text_of(classroom.import_roster(HEADER + JO + AL + MO, drop="all"))
    assert not classroom.place("student").dropped  # those who joined by code are never on a list


@pytest.mark.parametrize(("choice", "dropped"), [("", []), ("sections", ["al"]), ("all", ["al", "mo"])])
def test_those_not_in_the_list_are_dropped_only_on_request(classroom, session, choice, dropped):
    classroom.import_roster(HEADER + JO + AL + MO)
    classroom.import_roster(HEADER + JO, drop=choice)
    assert [person.username for person in listed(session) if person.dropped] == dropped


def test_a_dropped_student_returns_to_the_same_place(classroom):
    classroom.import_roster(HEADER + JO + AL)
    classroom.student.send(classroom.invitation("al"))
    place_id = classroom.place("al").id
    classroom.import_roster(HEADER + JO, drop="all")
    assert classroom.student.get(classroom.url).status_code == 403
    assert "1 back in the course" in text_of(classroom.import_roster(HEADER + JO + AL))
    assert (classroom.student.get(classroom.url).status_code, classroom.place("al").id) == (200, place_id)


def test_updates_keep_what_the_list_leaves_out(classroom):
    classroom.import_roster(HEADER + JO)
    newer = "Name,ID,Section\nJo Smith-Lee,7,b\n"
    assert "Section: b (was A)" in text_of(preview(classroom, newer))
    classroom.import_roster(newer)
    jo = classroom.place("jo")
    assert (jo.name, jo.student_id, jo.email, jo.sections[0].name) == (
        "Jo Smith-Lee",
        "007",
        "jo@example.edu",
        "B",
    )


@pytest.mark.parametrize("text", ["Núñez, Al", "al@example.edu", "Al Nunez <a.nunez@example.edu>"])
def test_a_list_with_no_identifier_in_common_makes_no_duplicate(classroom, session, text):
    classroom.import_roster(HEADER + JO + AL)
    classroom.import_roster(text)
    assert len(listed(session)) == 2


def test_namesakes_with_their_own_ids_are_two_students(classroom, session):
    classroom.import_roster(HEADER + JO)
    classroom.import_roster("Name,ID\nJo Smith,99\n")
    assert "fits more than one" in text_of(preview(classroom, "Jo Smith"))
    assert len(listed(session)) == 2


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Name,ID,Email\nJo Smith,55,jo@example.edu", "has the ID 55, but otherwise fits Jo Smith"),
        ("Name,ID,Username\nJo Smith,007,al", "fits more than one person"),
        ("Name,ID\nPat Jones,7", "seems to be someone else"),
        ("Name,ID,Username\nJo Smith,007,\nJo S,,jo", "and another line both fit"),
    ],
)
def test_a_line_that_could_misplace_a_student_is_held_back(classroom, text, reason):
    classroom.import_roster(HEADER + JO + AL)
    assert reason in text_of(preview(classroom, text))
    assert re.search(r"imported: \d held back\.", text_of(classroom.import_roster(text)))


def test_a_list_never_makes_a_student_of_a_ta(classroom):
    classroom.instructor.send(classroom.person_url("ta"), name="Jo Smith", role="ta", email="jo@example.edu")
    assert "is on this course’s staff" in text_of(preview(classroom, HEADER + JO))


def test_a_preview_that_has_gone_stale_is_shown_again(classroom, session):
    shown = preview(classroom, HEADER + JO)
    classroom.import_roster(HEADER + AL)
    again = classroom.instructor.send(shown.request.path, plan=hidden_field(shown, "plan"), drop="all")
    assert "The course changed after your preview" in text_of(again)
    assert [(person.username, person.dropped) for person in listed(session)] == [("al", False)]


def test_columns_can_be_corrected_in_the_preview(classroom, session):
    path = preview(classroom, "Name,Room\nJo Smith,Blue\n").request.path + "?name=0&section=1&email="
    classroom.instructor.send(path, plan=hidden_field(classroom.instructor.get(path), "plan"))
    assert listed(session)[0].sections[0].name == "Blue"


def test_a_list_that_cannot_be_read_says_why_and_stays_in_its_box(classroom):
    response = preview(classroom, 'Name,ID\n"<b>Jo,7\n')
    assert "Line 2 has a quotation mark" in text_of(response)
    assert "&lt;b&gt;Jo" in response.text


def test_a_whole_gradebook_can_be_pasted(classroom):
    text = "Name\tID\tComments\n" + "".join(f"Jo Smith\t{n}\t{'x' * 600}\n" for n in range(1, 1001))
    pasted = classroom.instructor.send(f"{classroom.url}/roster", text=text, file=(io.BytesIO(), ""))
    assert "1,000 new" in text_of(pasted)
