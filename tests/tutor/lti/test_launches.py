import time
from datetime import timedelta

import jwt
import pytest
import sqlalchemy as sa

from tests.classroom import handed_out
from tests.clients import hidden_field, text_of
from tests.lms import ROLES, key_pair, signer
from tests.quizzes import make_quiz
from tutor.lti.messages import SPEC, Person
from tutor.lti.targets import name_of
from tutor.models import Course, Launch, Platform, PracticeSet, Role, now

DEPLOYMENT = SPEC + "lti/claim/deployment_id"


@pytest.fixture
def database_kind():
    return "sqlite"


def post(client, fields, claims=(), key=None, algorithm="RS256"):
    said = jwt.decode(fields["id_token"], options={"verify_signature": False}) | dict(claims)
    key = None if algorithm == "none" else key or signer(0).key.key
    token = jwt.encode(said, key, algorithm, {"kid": "key-0"})
    return client.post("/lti/launch", data=fields | {"id_token": token}, follow_redirects=True)


def test_each_bad_launch_is_refused_with_its_own_page(lms, client):
    moment = time.time()
    for words, changes in [
        ("bad signature", {"key": key_pair(1)[0]}),
        ("wrong algorithm", {"algorithm": "none"}),
        ("wrong algorithm", {"algorithm": "HS256", "key": "k" * 32}),
        ("wrong nonce", {"claims": {"nonce": "other"}}),
        ("another audience", {"claims": {"aud": "other"}}),
        ("another audience", {"claims": {"aud": ["tool", "other"]}}),
        ("another audience", {"claims": {"azp": "other"}}),
        ("another issuer", {"claims": {"iss": "other"}}),
        ("deployment is not registered", {"claims": {DEPLOYMENT: "2"}}),
        ("has expired", {"claims": {"exp": moment - 70}}),
        ("in the future", {"claims": {"iat": moment + 120}}),
        ("expected 1.3.0", {"claims": {SPEC + "lti/claim/version": "1.1"}}),
        ("could not be read", {"claims": {SPEC + "lti/claim/resource_link": 3}}),
        ("no place here", {"claims": {SPEC + "lti/claim/roles": [ROLES + "#Mentor"]}}),
    ]:
        page = post(client, lms.signed_for(client, "ida", "instructor"), **changes)
        assert page.status_code == 400 and words in text_of(page), words
    fields = lms.signed_for(client, "ida", "instructor")
    assert "state is not one" in text_of(post(client, fields | {"state": "other"}))
    assert "could not be read" in client.post("/lti/launch", data=fields | {"id_token": "x"}).text
    assert "not registered here" in client.get("/lti/login?iss=other&login_hint=1").text
    assert not client.is_signed_in
    skewed = {"exp": time.time() - 45, "iat": time.time() + 45}
    assert post(client, fields, skewed).status_code == 200
    assert "used already" in text_of(post(client, fields))


def test_a_launch_works_only_in_its_own_browser_in_time_and_until_sign_out(
    linked, new_client, arrive, session
):
    began, other = new_client(), new_client()
    fields = linked.signed_for(began, "sam")
    assert "another browser" in text_of(post(other, fields))
    assert "another browser" in text_of(began.get(f"/lti/launches/{fields['state']}/guess"))
    client, _ = arrive("sam")
    path = client.post("/lti/launch", data=linked.signed_for(client, "sam")).location
    assert client.get(path).status_code == 303
    client.send("/sign-out")
    assert "used already" in text_of(client.get(path))
    fields = linked.signed_for(client, "sam")
    session.execute(sa.update(Launch).values(created_at=now() - timedelta(minutes=11)))
    session.commit()
    assert "has expired" in text_of(post(client, fields))


def test_a_new_deployment_waits_for_the_administrator(lms, admin, client):
    post(client, lms.signed_for(client, "ida", "instructor"), {DEPLOYMENT: "7:abc"})
    page = admin.get("/admin/lms")
    path = page.text.partition('/deployments"')[0].rpartition('"')[2] + "/deployments"
    admin.send(path, deployment=hidden_field(page, "deployment"))
    assert post(client, lms.signed_for(client, "ida", "instructor"), {DEPLOYMENT: "7:abc"}).status_code == 200


def test_launches_follow_a_new_key_and_need_no_call_after_that(linked, arrive, monkeypatch):
    monkeypatch.setattr("tutor.lti.platform_keys._QUIET", timedelta(0))
    linked.key_number = 1
    assert arrive("sam")[0].is_signed_in
    linked.requests.clear()
    assert arrive("sam")[0].is_signed_in and linked.requests == []


def test_a_student_cannot_link_a_course_or_add_links(lms, arrive, request):
    assert "not set up yet" in arrive("sam")[1].text
    request.getfixturevalue("linked")
    assert "Only staff" in arrive("sam", pick=True)[1].text


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        ([ROLES + "#Instructor", ROLES + "/Instructor#TeachingAssistant"], Role.TA),
        ([ROLES + "#Learner", ROLES + "/Instructor#TeachingAssistant"], Role.STUDENT),
        ([ROLES + "#Learner", ROLES.replace("membership", "institution/person#Instructor")], Role.STUDENT),
        (["Instructor"], Role.INSTRUCTOR),
        ([ROLES + "#ContentDeveloper"], None),
    ],
)
def test_roles(roles, role):
    assert Person(subject="1", roles=roles).role is role


def test_links_open_practice_and_a_copied_link_opens_this_terms_quiz(
    linked, classroom, arrive, session, known_questions
):
    session.add(
        practice := PracticeSet(course_id=classroom.id, questions={"exact-change-from-output": "truncated"})
    )
    session.commit()
    path = linked.launch(classroom.instructor, "teacher", "instructor", pick=True).request.path
    reply = classroom.instructor.send(path, target=[name_of(practice), "drill-log-y-slope", "quiz-999"])
    assert f"form-action 'self' {linked.url};" in reply.headers["Content-Security-Policy"]
    linked.take_links(hidden_field(reply, "JWT"))
    assert len(linked.links) == 2 and not linked.columns
    assert "exact-change-from-output" in arrive("sam", link=0)[1].text
    assert arrive("sam", link=1)[1].request.full_path == "/practice?drill=log-y-slope"
    old_course = Course(title="Old", time_zone="UTC", starts_on=now().date())
    session.add(old_course)
    session.flush()
    old, new = (
        make_quiz(session, each, fill=False, title="Midterm") for each in (old_course, classroom.course)
    )
    linked.links.append({"url": None, "custom": {"logtutor_target": name_of(old)}})
    assert f"/quizzes/{new.id}/" in arrive("sam", link=2)[1].request.path


def test_only_registered_platforms_may_frame_and_frames_have_their_own_cookie(client, request):
    framed = {"Sec-Fetch-Dest": "iframe"}
    assert client.get("/", headers=framed).headers["Content-Security-Policy"].endswith("ancestors 'none'")
    lms = request.getfixturevalue("lms")
    client.delete_cookie("logtutor-framed")
    page = client.get("/sign-in", headers=framed)
    assert page.headers["Content-Security-Policy"].endswith(f"frame-ancestors {lms.url}")
    assert {"Secure", "SameSite=None", "Partitioned"} <= set(page.headers["Set-Cookie"].split("; "))


def test_rotation_signs_with_a_key_that_was_published_before(admin, client):
    def published():
        keys = client.get("/lti/jwks").json["keys"]
        assert all(key.keys() == {"kty", "n", "e", "kid", "alg", "use"} for key in keys)
        return [key["kid"] for key in keys]

    first, second = published()
    admin.send("/admin/lms/keys")
    signing, _, retired = before = published()
    assert (signing, retired) == (second, first)
    admin.send("/admin/lms/keys", leaked=1)
    assert set(published()).isdisjoint(before)


def test_dynamic_registration_works_once_and_only_for_the_lms_named(new_lms, admin, client):
    lms, other = new_lms(), new_lms()
    link = handed_out(admin.send("/admin/lms", name="Moodle", origins=lms.url))
    asked = f"{link}?registration_token=leave&openid_configuration=%s/configuration"
    assert "not among" in client.post(asked % other.url).text and other.requests == []
    assert client.get(asked % lms.url).headers["Content-Security-Policy"].endswith(f"ancestors {lms.url}")
    assert "Registered" in client.post(asked % lms.url).text
    assert lms.registered["redirect_uris"] == [f"{lms.tool_url}/lti/launch"]
    assert "has been used" in client.post(asked % lms.url).text
    assert "Welcome, Ida" in lms.launch(client, "ida", "instructor").text


@pytest.mark.parametrize(
    ("said", "kept"), [("https://api.example.edu/token",) * 2, ("canvas.example.edu", "")]
)
def test_dynamic_registration_keeps_the_token_audience(new_lms, admin, client, session, said, kept):
    lms = new_lms()
    usual = lms.app.view_functions["configuration"]
    lms.instead["/configuration"] = lambda: usual() | {"authorization_server": said}
    link = handed_out(admin.send("/admin/lms", name="Brightspace", origins=lms.url))
    client.post(f"{link}?registration_token=leave&openid_configuration={lms.url}/configuration")
    assert session.scalar(sa.select(Platform.token_audience)) == kept
