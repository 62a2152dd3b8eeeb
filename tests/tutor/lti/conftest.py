from itertools import count

import pytest

from tests.clients import PASSWORD, hidden_field
from tests.lms import Lms, key_pair
from tests.quizzes import make_quiz, run_jobs
from tutor.accounts.links import site_url
from tutor.lti.targets import name_of


@pytest.fixture
def admin(admin, monkeypatch):
    """Its site signs with keys that are made once, since making one is slow."""
    numbers = count(10)
    monkeypatch.setattr("pylti1p3.dynamic_registration.generate_key_pair", lambda _: key_pair(next(numbers)))
    return admin


@pytest.fixture
def new_lms(app, session, admin):
    made = []

    def make():
        with app.app_context():
            made.append(Lms(site_url(session, "lti.jwks").removesuffix("/lti/jwks"), key_pair(10)[1]))
        return made[-1]

    yield make
    for lms in made:
        lms.stop()


@pytest.fixture
def lms(new_lms, admin):
    lms = new_lms()
    assert admin.send("/admin/lms/new", lms.details, follow=False).status_code == 303
    return lms


@pytest.fixture
def linked(lms, classroom, session):
    """The LMS, with its course linked to the classroom by the instructor."""
    client = classroom.instructor
    path = lms.launch(client, "teacher", "instructor").request.path
    client.send(path, username="instructor", password=PASSWORD)
    assert client.send(path, course=classroom.id).request.path == classroom.url
    run_jobs(session)
    return lms


@pytest.fixture
def arrive(lms, new_client):
    """Launches in a new browser, and takes a new account or links one."""

    def launch(who, *arguments, account=None, **options):
        client = new_client()
        page = lms.launch(client, who, *arguments, **options)
        if "Link my account" in page.text:
            page = client.send(
                page.request.path, {"username": account, "password": PASSWORD} if account else {"new": 1}
            )
        return client, page

    return launch


@pytest.fixture
def linked_quiz(linked, classroom, session, known_questions, arrive):
    """A one-point quiz that the LMS's link 0 opens, for "student", who is "sam" there."""

    def make(**settings):
        quiz = make_quiz(session, classroom.course, **{"questions": ["exact-change"]} | settings)
        path = linked.launch(classroom.instructor, "teacher", "instructor", pick=True).request.path
        linked.take_links(hidden_field(classroom.instructor.send(path, target=name_of(quiz)), "JWT"))
        assert arrive("sam", link=0, account="student")[1].request.path.endswith(f"/quizzes/{quiz.id}/sit")
        return quiz

    return make
