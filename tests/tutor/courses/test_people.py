"""Who gets into a course, who sees whom, and whose account staff can reach."""

import csv
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from fractions import Fraction

import pytest
import sqlalchemy as sa

from tests.classroom import Classroom, handed_out
from tests.clients import PASSWORD, text_of
from tutor.models import Base, Instructor, Membership, Problem, Role, StaffLink, Status, StoredVariant, now

ROSTER = "Name,Student ID,Username,Email,Section\nJo Smith,007,jsmith,jo@example.edu,B\n"


def reset_link(staff, classroom, username):
    return handed_out(staff.send(f"{classroom.person_url(username)}/password-link"))


def edit(classroom, username, /, **fields):
    return classroom.instructor.send(classroom.person_url(username), {"name": username, **fields})


def test_a_stranger_joins_by_code_in_one_step(classroom, client):
    typed = classroom.course.join_code.lower().replace("-", " ")
    path = client.get("/join", query_string={"code": typed}).location
    joining = {"username": "al", "password": PASSWORD, "name": "Al Núñez"}
    assert "Choose your section" in text_of(client.send(path, joining))
    assert not client.is_signed_in
    assert "You have joined" in text_of(client.send(path, joining, section=classroom.sections["B"]))
    place = classroom.place("al")
    assert (place.role, place.sort_name, [each.name for each in place.sections]) == (
        "student",
        "Núñez, Al",
        ["B"],
    )
    assert "Núñez, Al" in text_of(classroom.instructor.get(f"{classroom.url}/people?q=nunez"))


@pytest.mark.parametrize("change", [{}, {"off": 1}])
def test_an_old_code_stops_working(classroom, client, change):
    code = classroom.course.join_code
    classroom.instructor.send(f"{classroom.url}/settings/join-code", change)
    assert client.get(f"/join/{code}").status_code == client.get("/join/-").status_code == 404
    assert "No course has that code" in text_of(client.get(f"/join?code={code}"))


def test_a_ta_sees_their_own_sections_unless_given_more(classroom):
    def seen():
        page = text_of(classroom.ta.get(f"{classroom.url}/people"))
        return "Student, Other" in page, classroom.ta.get(classroom.person_url("other_student")).status_code

    assert seen() == (False, 404)
    assert classroom.ta.get(f"{classroom.url}/people?section={classroom.sections['B']}").status_code == 404
    edit(classroom, "ta", role="ta", section_ids=list(classroom.sections.values()))
    assert seen() == (True, 200)
    edit(classroom, "ta", role="ta", all_sections="y")
    assert seen() == (True, 200)
    assert classroom.ta.get(classroom.person_url("instructor")).status_code == 404


def test_a_dropped_student_is_hidden_and_shut_out_until_restored(classroom):
    place_id, standing = (
        classroom.place("other_student").id,
        f"{classroom.person_url('other_student')}/standing",
    )
    classroom.instructor.send(standing, change="drop")
    assert "Student, Other" not in text_of(classroom.instructor.get(f"{classroom.url}/people"))
    assert "Student, Other" in text_of(classroom.instructor.get(f"{classroom.url}/people?show=dropped"))
    assert classroom.other_student.get(classroom.url).status_code == 403
    assert classroom.other_student.send(f"/join/{classroom.course.join_code}", name="O").status_code == 403
    classroom.instructor.send(standing, change="restore")
    assert classroom.other_student.get(classroom.url).status_code == 200
    assert classroom.place("other_student").id == place_id


def test_a_course_keeps_an_instructor(classroom):
    standing = f"{classroom.person_url('instructor')}/standing"
    assert "needs an instructor" in text_of(edit(classroom, "instructor", role="student"))
    assert "needs an instructor" in text_of(classroom.instructor.send(standing, change="drop"))
    edit(classroom, "ta", role="instructor")
    assert classroom.instructor.send(standing, change="drop").request.path == "/courses"


@pytest.mark.parametrize(
    ("typed", "factor"), [("1.5", "3/2"), ("1,25", "5/4"), ("200%", "2"), ("0.5", "1"), ("50", "1")]
)
def test_extra_time(classroom, typed, factor):
    edit(classroom, "student", time_factor=typed)
    assert classroom.place("student").time_factor == Fraction(factor)
    assert ("× time" in classroom.instructor.get(f"{classroom.url}/people?show=time").text) == (factor != "1")


def test_two_places_cannot_share_an_identifier(classroom):
    classroom.import_roster(ROSTER)
    assert "Jo Smith has this already" in text_of(edit(classroom, "student", student_id="7"))


def test_typing_a_roster_email_claims_nothing(classroom, member):
    classroom.import_roster(ROSTER)
    impostor = member("jo", email="jo@example.edu")
    assert impostor.get(classroom.url).status_code == 403
    impostor.send(f"/join/{classroom.course.join_code}", name="Jo Smith", section=classroom.sections["A"])
    classroom.import_roster(ROSTER)
    assert (classroom.place("jo").student_id, classroom.place("jsmith").user_id) == ("", None)


def test_an_instructor_matches_an_account_to_its_place(classroom):
    classroom.import_roster(ROSTER + "Other Student,008,other,,A\n")
    edit(classroom, "other", name="Other Student", student_id="008", time_factor="2", username="other")
    member_id, matches = classroom.place("other_student").id, f"{classroom.url}/roster/matches"
    pair = f"{member_id}-{classroom.place('other').id}"
    assert pair in classroom.instructor.get(matches).text
    classroom.instructor.send(matches, pair=pair)
    place = classroom.place("other")
    assert (place.id, place.student_id, place.time_factor) == (member_id, "008", 2)
    assert "Nothing was changed" in text_of(classroom.instructor.send(matches, pair=pair))


def test_an_invitation_works_once(classroom, new_client):
    classroom.import_roster(ROSTER)
    link, reminder = classroom.invitation("jsmith"), classroom.invitation("jsmith")
    jo = new_client()
    assert jo.send(link, username="student", password=PASSWORD).status_code == 422
    assert jo.send(link, username="jo", password=PASSWORD).request.path == classroom.url
    assert classroom.place("jo").student_id == "007"
    assert new_client().get(link).status_code == new_client().get(reminder).status_code == 404


def test_of_those_who_open_an_invitation_at_once_one_gets_it(classroom, member):
    classroom.import_roster(ROSTER)
    link, rivals = classroom.invitation("jsmith"), [member(f"rival{n}") for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        statuses = pool.map(lambda rival: rival.send(link, follow=False).status_code, rivals)
    assert sorted(statuses) == [303, 404, 404, 404]


def test_an_invitation_joins_the_place_to_work_begun_by_code(classroom):
    classroom.import_roster(ROSTER)
    member_id = classroom.place("student").id
    classroom.student.send(classroom.invitation("jsmith"))
    place = classroom.place("jsmith")
    assert (place.id, place.name, [each.name for each in place.sections]) == (member_id, "Jo Smith", ["B"])


def test_staff_who_open_a_students_link_do_not_use_it_up(classroom):
    classroom.import_roster(ROSTER)
    link = classroom.invitation("jsmith")
    assert "still unused" in text_of(classroom.instructor.send(link))
    assert classroom.student.get(link).status_code == 200


@pytest.mark.parametrize(
    "event", ["promoted", "new email", "imported email", "dropped", "cancelled", "expired"]
)
def test_an_invitation_lapses(classroom, client, session, event):
    classroom.import_roster(ROSTER)
    link, standing = classroom.invitation("jsmith"), f"{classroom.person_url('jsmith')}/standing"
    {
        "promoted": lambda: edit(classroom, "jsmith", role="instructor", email="jo@example.edu"),
        "new email": lambda: edit(classroom, "jsmith", email="right@example.edu"),
        "imported email": lambda: classroom.import_roster(ROSTER.replace("jo@", "right@")),
        "dropped": lambda: classroom.instructor.send(standing, change="drop"),
        "cancelled": lambda: classroom.instructor.send(standing, change="cancel-links"),
        "expired": lambda: (
            session.execute(sa.update(StaffLink).values(expires_at=now())) and session.commit()
        ),
    }[event]()
    assert client.get(link).status_code == 404


def test_a_staff_invitation_gives_the_role_and_lapses_with_its_giver(classroom, member):
    colleague = classroom.enrol("colleague", "instructor")
    for name in ("tess", "tom"):
        colleague.send(f"{classroom.url}/people/new", name=name, username=name, role="ta", all_sections="y")
    tess, tom = (
        handed_out(colleague.send(f"{classroom.person_url(name)}/invitations")) for name in ("tess", "tom")
    )
    assert classroom.ta.send(f"{classroom.person_url('tess')}/invitations").status_code == 404
    member("t1").send(tess)
    assert classroom.place("t1").role is Role.TA
    classroom.instructor.send(f"{classroom.person_url('colleague')}/standing", change="drop")
    assert colleague.get(tom).status_code == 404


def test_a_place_can_be_taken_back_from_the_wrong_account(classroom, session):
    classroom.import_roster(ROSTER)
    classroom.student.send(classroom.invitation("jsmith"))
    classroom.instructor.send(f"{classroom.person_url('student')}/standing", change="detach")
    assert classroom.student.get(classroom.url).status_code == 403
    assert "nothing changed" in text_of(classroom.import_roster(ROSTER))
    assert classroom.place("jsmith").user_id is None


def test_a_tas_file_of_links_holds_their_sections_only_and_no_formula(classroom, client):
    classroom.import_roster(ROSTER + "=1+1,008,sum,,A\n")
    download = classroom.ta.send(f"{classroom.url}/people/invitations", how="file")
    (row,) = csv.DictReader(download.data.decode("utf-8-sig").splitlines())
    assert (row["Name"], row["Student ID"]) == ("'=1+1", "008")
    assert client.get(row["Link"].removeprefix("http://127.0.0.1:8000")).status_code == 200


def test_staff_hand_out_a_password_link_which_works_once(classroom, client, new_client):
    link = reset_link(classroom.ta, classroom, "student")
    assert client.send(link, password="a new long one").request.path == classroom.url
    assert not classroom.student.is_signed_in
    assert new_client().get(link).status_code == 404
    assert new_client().sign_in("student", "a new long one").status_code == 303


def practise(session, user_id, when):
    variant = StoredVariant(question="q", revision="1", skill="s", title="t", content={})
    session.add(
        Problem(user_id=user_id, stored_variant=variant, drill="s", status=Status.SOLVED, created_at=when)
    )


@pytest.mark.parametrize(
    "tie", ["administrator", "site instructor", "instructor here", "another course", "earlier work"]
)
def test_staff_cannot_reach_an_account_with_work_or_rights_elsewhere(classroom, session, member, client, tie):
    earlier_link = reset_link(classroom.instructor, classroom, "student")
    elsewhere = Classroom(session, member, "x") if tie == "another course" else None
    place = classroom.place("student")
    if tie == "administrator":
        place.user.is_admin = True
    elif tie == "site instructor":
        session.add(Instructor(user_id=place.user_id))
    elif tie == "instructor here":
        place.role = Role.INSTRUCTOR
    elif tie == "earlier work":
        practise(session, place.user_id, place.joined_at - timedelta(days=1))
    else:
        names = dict.fromkeys(("name", "sort_name", "sort_key"), "s")
        session.add(Membership(course_id=elsewhere.id, user_id=place.user_id, dropped=True, **names))
    session.commit()
    assert reset_link(classroom.instructor, classroom, "student") is None
    assert client.send(earlier_link, password="a new long one").status_code == 404
    assert classroom.student.is_signed_in


def test_practice_since_joining_does_not_stop_a_reset(classroom, session):
    practise(session, classroom.place("student").user_id, now())
    session.commit()
    assert reset_link(classroom.ta, classroom, "student")


@pytest.mark.parametrize("event", ["ta dropped", "student moved", "password changed"])
def test_a_password_link_lapses(classroom, client, event):
    link = reset_link(classroom.ta, classroom, "student")
    if event == "ta dropped":
        classroom.instructor.send(f"{classroom.person_url('ta')}/standing", change="drop")
    elif event == "student moved":
        edit(classroom, "student", section_ids=classroom.sections["B"])
    else:
        classroom.student.send("/account", current=PASSWORD, password="a new long one")
    assert client.get(link).status_code == 404


def test_ids_from_another_course_reach_nobody(classroom, session, member):
    other = Classroom(session, member, "x")
    theirs, send = other.place("xstudent").id, classroom.instructor.send
    for action in ("", "/standing", "/invitations", "/password-link"):
        assert send(f"{classroom.url}/people/{theirs}{action}", change="drop").status_code == 404
    assert send(f"{classroom.url}/settings/sections/{other.sections['A']}", name="Z").status_code == 404
    send(f"{classroom.url}/people", person=theirs, change="drop")
    assert not other.place("xstudent").dropped
    assert edit(classroom, "student", section_ids=other.sections["A"]).status_code == 422


def test_what_other_features_hold_for_a_place_follows_it_into_a_match(classroom, session):
    classroom.import_roster(ROSTER)
    place, member = classroom.place("jsmith"), classroom.place("student")
    extensions = sa.Table(
        "test_extensions",
        Base.metadata,
        sa.Column("membership_id", sa.ForeignKey("memberships.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("quiz", sa.String, primary_key=True),
        sa.Column("days", sa.Integer),
    )
    try:
        extensions.create(session.get_bind())
        session.execute(
            extensions.insert().values([(place.id, "a", 1), (place.id, "b", 2), (member.id, "b", 3)])
        )
        session.commit()
        classroom.instructor.send(f"{classroom.url}/roster/matches", pair=f"{member.id}-{place.id}")
        assert sorted(session.execute(extensions.select())) == [(member.id, "a", 1), (member.id, "b", 3)]
    finally:
        session.rollback()
        extensions.drop(session.get_bind())
        Base.metadata.remove(extensions)
