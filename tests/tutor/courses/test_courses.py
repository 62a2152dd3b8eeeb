import re
from decimal import Decimal
from fractions import Fraction

import pytest
import sqlalchemy as sa

from question_bank.grading import prepare
from tests.classroom import handed_out
from tests.clients import PASSWORD, text_of
from tutor.courses import catalogue, local_time
from tutor.models import Course, Membership, User

DETAILS = {"title": "Logs", "time_zone": "Europe/Berlin", "name": "Ida"}
COPY = {
    "title": "Again",
    "time_zone": "America/Chicago",
    "old_start": "2027-01-11",
    "starts_on": "2027-08-24",
}


def account_url(session, username):
    return f"/admin/accounts/{session.scalar(sa.select(User.id).where(User.username == username))}"


def test_an_administrator_teaches_and_makes_and_unmakes_instructors(admin, member, session):
    assert "Your course is ready" in text_of(admin.send("/courses/new", DETAILS))
    ada = member("ada")
    assert ada.get("/courses/new").status_code == 403
    assert "ada" in text_of(admin.get("/admin?q=AD"))
    admin.send(f"{account_url(session, 'ada')}/rights", rights="instructor")
    course = ada.send("/courses/new", DETAILS, follow=False).location
    admin.send(f"{account_url(session, 'ada')}/rights", rights="member")
    assert (ada.get("/courses/new").status_code, ada.get(f"{course}/settings").status_code) == (403, 200)


def test_an_administrator_cannot_remove_their_own_rights(admin, session):
    assert "only by another" in text_of(
        admin.send(f"{account_url(session, 'admin')}/rights", rights="member")
    )
    assert admin.get("/admin").status_code == 200


def test_a_link_makes_one_instructor(admin, new_client):
    first, second, third = (handed_out(admin.send("/admin/instructor-links")) for _ in range(3))
    assert new_client().send(first, username="ada", password=PASSWORD).request.path == "/courses/new"
    assert (new_client().get(first).status_code, new_client().get(second).status_code) == (404, 200)
    admin.send("/admin/instructor-links", cancel=1)
    assert new_client().get(third).status_code == 404


def test_an_administrator_sees_inside_a_course_only_by_joining_its_staff(admin, classroom):
    assert admin.get(classroom.url).status_code == 403
    assert "Ida Instructor · 2 students" in text_of(admin.get("/admin"))
    admin.send(f"/admin/courses/{classroom.id}/instructors")
    assert "Instructor admin" in text_of(classroom.student.get(classroom.url))


def test_an_administrator_can_reset_an_instructor(admin, classroom, session, client):
    link = handed_out(admin.send(f"{account_url(session, 'instructor')}/password-link"))
    client.send(link, password="a new long one")
    assert client.get(f"{classroom.url}/settings").status_code == 200


@pytest.mark.parametrize(
    "wrong", [{"title": " "}, {"time_zone": "../etc/passwd"}, {"name": ","}, {"title": "x" * 201}]
)
def test_a_course_needs_a_title_a_zone_and_a_name(admin, wrong):
    assert admin.send("/courses/new", DETAILS | wrong).status_code == 422


def test_marking_settings_reach_the_grader(classroom):
    rules = {
        "decimal_mark": ",",
        "closeness": "12,5",
        "credit-truncated": "100%",
        "credit-ratio-for-change": "25",
    }
    assert "Saved" in text_of(classroom.instructor.send(f"{classroom.url}/settings/marking", rules))
    course = classroom.course
    assert (course.rules.closeness, course.credit) == (
        Decimal("0.125"),
        {"truncated": "1", "ratio-for-change": "1/4"},
    )
    key = prepare(
        {"kind": "number", "key": "7.767", "decimals": 1, "mistakes": {"ratio-for-change": "107.767"}}
    )
    scores = [key.mark(response, course.rules).score for response in ("7,767", "7.7", "107.8")]
    assert scores == [1, 1, Fraction(1, 4)]


def test_the_marking_form_shows_the_usual_credit_and_can_withdraw_it(classroom):
    page = classroom.instructor.get(f"{classroom.url}/settings/marking").text
    shown = dict(re.findall(r'name="(credit-[\w-]+)"[^>]* value="(\d+)"', page))
    assert (shown["credit-truncated"], shown["credit-wrong-sign"]) == ("50", "0")
    classroom.instructor.send(f"{classroom.url}/settings/marking", shown | {"credit-truncated": "0"})
    assert classroom.course.rules.credit == {"truncated": 0}


@pytest.mark.parametrize("credit", ["101", "-1", "half", "", "nan"])
def test_credit_is_a_percentage(classroom, credit):
    response = classroom.instructor.send(f"{classroom.url}/settings/marking", {"credit-truncated": credit})
    assert "Enter a number from 0 to 100" in text_of(response)
    assert classroom.course.credit == {}


def test_sections_are_distinct_and_deleted_only_when_empty(classroom):
    send, sections = classroom.instructor.send, f"{classroom.url}/settings/sections"
    a, b = classroom.sections.values()
    assert "already a section" in text_of(send(sections, name="a"))
    assert "Move the students" in text_of(send(f"{sections}/{b}/delete"))
    send(f"{classroom.url}/people", person=classroom.place("other_student").id, change=a)
    send(f"{sections}/{b}/delete")
    send(f"{sections}/{a}", name="Monday")
    assert [section.name for section in classroom.course.sections] == ["Monday"]


@pytest.mark.parametrize(
    ("weekdays", "due"), [("y", "Mon 13 Sep 2027, 18:00 CDT"), ("", "Tue 14 Sep 2027, 18:00 CDT")]
)
def test_a_copy_has_the_settings_and_shifted_dates_but_no_people(
    classroom, session, monkeypatch, weekdays, due
):
    copies = []
    monkeypatch.setattr(catalogue, "_COPIERS", [lambda session, copy: copies.append(copy)])
    classroom.instructor.send(f"{classroom.url}/settings/marking", decimal_mark=",")
    classroom.instructor.send(f"{classroom.url}/copy", COPY, keep_weekdays=weekdays)
    (copy,) = copies
    new, old = session.get(Course, copy.target.id), classroom.course
    assert local_time.show(copy.shift(local_time.parse("2027-02-01 18:00", old.zone)), new.zone) == due
    assert [copy.sections[section.id].id for section in old.sections] == [
        section.id for section in new.sections
    ]
    assert new.decimal_mark == "," and new.join_code != old.join_code
    assert session.scalars(sa.select(Membership.name).filter_by(course_id=new.id)).all() == ["Ida Instructor"]


def test_an_archived_course_stays_readable_but_admits_nobody(classroom, client):
    classroom.import_roster("Name,Username\nJo Smith,jo")
    invitation = classroom.invitation("jo")
    classroom.instructor.send(f"{classroom.url}/settings/archive")
    assert "Past courses Regression" in text_of(classroom.student.get("/courses"))
    assert (
        client.get(f"/join/{classroom.course.join_code}").status_code
        == client.get(invitation).status_code
        == 404
    )
    classroom.instructor.send(f"{classroom.url}/settings/archive", reopen=1)
    assert client.get(invitation).status_code == 200


def test_only_a_course_that_nobody_else_has_joined_can_be_deleted(classroom):
    send = classroom.instructor.send
    assert "archived but not deleted" in text_of(send(f"{classroom.url}/settings/delete"))
    spare = send(f"{classroom.url}/copy", COPY, follow=False).location
    assert "Again is deleted" in text_of(send(f"{spare}/settings/delete"))
    assert classroom.instructor.get(spare).status_code == 403


def test_signing_in_leads_to_ones_courses(classroom, member, new_client):
    member("ada")
    assert [new_client().sign_in(name).location for name in ("student", "ada")] == ["/courses", "/"]
