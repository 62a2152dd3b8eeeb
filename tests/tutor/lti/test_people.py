import pytest
import sqlalchemy as sa
from flask import request

from tests.clients import PASSWORD, text_of
from tests.lms import ROLES
from tests.problems import give
from tests.quizzes import run_jobs
from tutor.accounts.users import find_user
from tutor.jobs.table import ask
from tutor.lti.messages import Person
from tutor.lti.syncing import sync_roster
from tutor.models import LmsCourse, LmsPerson, Membership, Platform, Role


@pytest.fixture
def act(linked, classroom, session):
    def send(action="sync", **fields):
        classroom.instructor.send(
            f"{classroom.url}/lms/{session.scalar(sa.select(LmsCourse.id))}/{action}", fields
        )
        run_jobs(session)
        session.expire_all()
        return text_of(classroom.instructor.get(f"{classroom.url}/lms"))

    return send


def named(session, name):
    session.expire_all()
    return session.scalars(sa.select(Membership).filter_by(name=name)).one()


def test_an_email_opens_no_account(linked, member, arrive, new_client):
    member("victim", email="v@example.edu")
    client = new_client()
    page = linked.launch(client, "eve", email="v@example.edu")
    assert "may have an account" in page.text and not client.is_signed_in
    assert client.send(page.request.path, username="victim", password="a wrong guess").status_code == 422
    client.send(page.request.path, new=1)
    assert "Signed in as eve" in text_of(client.get("/account"))
    assert "belongs to another user" in arrive("mallory", account="instructor")[1].text


def test_a_roster_place_is_taken_and_merged_rather_than_doubled(linked, classroom, arrive, session):
    classroom.import_roster("Name,Email,Section\nJo Smith,jo@example.edu,A\nAl Wu,al@example.edu,B")
    place, own = named(session, "Jo Smith").id, classroom.place("student").id
    arrive("jo_smith", email="Jo@example.edu")
    assert classroom.place("jo.smith").id == place
    arrive("al_wu", email="al@example.edu", account="student")
    assert named(session, "Al Wu").id == own
    assert arrive("al_wu")[1].request.path == classroom.url


def test_a_student_id_takes_a_free_place_but_never_anyones_work(linked, classroom, act, session):
    classroom.import_roster("Name,Student ID\nJo Smith,111")
    classroom.place("student").student_id = "222"
    session.commit()
    linked.enrol("joanna", lis_person_sourcedid="111")
    linked.enrol("eve", lis_person_sourcedid="222")
    assert "Eve may be here already" in act()
    links = {person.subject: person.membership for person in session.scalars(sa.select(LmsPerson))}
    assert links["joanna"] is named(session, "Jo Smith") and links["eve"] is None


def test_a_guests_work_is_kept(linked, guest, session):
    problem = give(session, "exact-change")
    guest.send(linked.launch(guest, "gus").request.path, new=1)
    session.refresh(problem)
    assert problem.user_id == find_user(session, "gus").id


def test_sync_pages_adds_drops_and_restores(linked, act, session, arrive, classroom):
    linked.enrol("teacher", "#Instructor")
    linked.enrol("tia", "#Instructor", "/Instructor#TeachingAssistant")
    for who in ("ann", "bo", "cy"):
        linked.enrol(who)
    assert "5 listed, 4 new, 0 dropped" in act()
    assert named(session, "Tia").role is Role.TA
    arrive("ann")
    assert named(session, "Ann").user.username == "ann"
    linked.members[2]["status"] = "Inactive"
    del linked.members[3]
    assert "2 dropped" in act()
    assert named(session, "Ann").dropped and named(session, "Bo").dropped
    assert not classroom.place("student").dropped  # who never came from the LMS
    linked.enrol("bo")
    act()
    assert not named(session, "Bo").dropped


def test_half_a_roster_or_an_empty_one_drops_nobody(linked, act, session, new_lms):
    linked.enrol("ann")
    act()
    linked.members.clear()
    assert "listed nobody" in act()
    other = new_lms()
    page = {"members": [{"user_id": "bo", "roles": ["Learner"]}]}
    linked.instead["/members"] = lambda: (page, {"Link": f'<{other.url}/members>; rel="next"'})
    assert "not among this LMS’s registered addresses" in act()
    assert other.requests == [] and not named(session, "Ann").dropped


def test_a_lookalike_waits_and_a_match_still_needs_the_password(linked, act, classroom, session, client):
    linked.enrol("x1", name="Other Student")
    assert "may be here already" in act()
    own = named(session, "Other Student").id
    assert "may be here already" not in act("people", subject="x1", place=own)
    path = linked.launch(client, "x1").request.path
    client.send(path, new=1)
    assert not client.is_signed_in
    assert client.send(path, username="other_student", password=PASSWORD).request.path == classroom.url
    assert named(session, "X1").id == own


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (["#Learner", "/Learner#Instructor"], Role.STUDENT),
        (["/Learner#NonCreditLearner"], Role.STUDENT),
        (["/Instructor#PrimaryInstructor"], Role.INSTRUCTOR),
        (["/Instructor#TeachingAssistantSection"], Role.TA),
        (["#Instructor", "/Instructor#Grader"], Role.TA),
        (["#TeachingAssistant"], Role.TA),
        (["#Mentor", "/Mentor#Tutor"], None),
    ],
)
def test_a_sub_role_is_a_kind_of_its_principal_role(roles, role):
    assert Person(sub="x", roles=[ROLES + each for each in roles]).role is role


@pytest.mark.parametrize("link", ["<%s/members?from=2>; rel=next", '</members?from=2>; type="a"; rel="next"'])
def test_any_spelling_of_the_next_page_is_followed(linked, act, link):
    for who in ("ann", "bo", "cy"):
        linked.enrol(who)
    first = {"members": linked.members[:2]}, {"Link": link.replace("%s", linked.url)}
    linked.instead["/members"] = lambda: None if request.args else first
    assert "3 listed" in act()


@pytest.mark.parametrize("listed_first", [True, False])
def test_moodles_non_editing_teacher_is_a_ta_and_stays_one(linked, act, arrive, session, listed_first):
    session.scalar(sa.select(Platform)).token_url = f"{linked.url}/mod/lti/token.php"
    session.commit()
    linked.enrol("teacher", "#Instructor")
    linked.enrol("nia")
    if listed_first:
        act()
    arrive("nia", "instructor")
    run_jobs(session)
    assert named(session, "Nia").role is Role.TA
    arrive("nia", "instructor")
    assert named(session, "Nia").role is Role.TA
    linked.members[1]["roles"] = ["Instructor"]
    act()
    assert named(session, "Nia").role is Role.INSTRUCTOR


@pytest.mark.parametrize("launches", [True, False])
def test_a_student_who_moves_between_lms_courses_stays(linked, act, arrive, classroom, session, launches):
    linked.enrol("teacher", "#Instructor")
    linked.enrol("ann")
    arrive("ann")
    linked.members.pop()
    assert "1 dropped" in act()
    linked.context = "course-2"
    path = linked.launch(classroom.instructor, "teacher", "instructor").request.path
    classroom.instructor.send(path, course=classroom.id)
    run_jobs(session)
    if launches:
        assert arrive("ann")[1].request.path == classroom.url
    else:
        linked.enrol("ann")
        ask(session, sync_roster, session.scalar(sa.select(LmsCourse.id).filter_by(context_id="course-2")))
        session.commit()
        run_jobs(session)
    assert not named(session, "Ann").dropped


def test_going_back_to_an_old_launch_restores_no_role(linked, act, arrive, session):
    linked.enrol("teacher", "#Instructor")
    linked.enrol("bo", "#Instructor")
    client, picker = arrive("bo", "instructor", pick=True)
    linked.members[1]["roles"] = ["Learner"]
    act()
    assert "Only staff" in client.get(picker.request.path).text
    assert named(session, "Bo").role is Role.STUDENT


def test_a_shared_test_student_is_never_linked_to_anyones_account(linked, classroom, client):
    linked.roles["test_student"] = [
        f"{ROLES}#Learner",
        "http://purl.imsglobal.org/vocab/lti/system/person#TestUser",
    ]
    assert linked.launch(client, "test_student").request.path == classroom.url
    assert classroom.place("test.student").role is Role.STUDENT
