import pytest
import sqlalchemy as sa

from benchmarks.pages.timing import request
from benchmarks.pages.tour import Visit
from tests import quizzes
from tests.clients import PASSWORD
from tests.phones import code_of, key_on, recovery_codes_on
from tutor.attempts.display import field_name
from tutor.models import SavedAnswer

SET_UP = "/account/two-step"


@pytest.fixture
def database_kind():
    return "sqlite"


def is_led(client, path):
    return client.get(path, follow_redirects=True).request.path == SET_UP


@pytest.mark.parametrize(
    ("who", "led"),
    [
        ("nobody", set()),
        ("staff", {"admin", "instructor", "ta"}),
        ("everyone", {"admin", "instructor", "ta", "student"}),
    ],
)
def test_the_setting_says_who_is_led_to_set_it_up(classroom, admin, guest, change_settings, who, led):
    visits = {name: (getattr(classroom, name), classroom.url) for name in ("instructor", "ta", "student")}
    visits |= {"admin": (admin, "/admin"), "guest": (guest, "/progress")}
    change_settings(require_two_step=who)
    assert {name for name, visit in visits.items() if is_led(*visit)} == led


def test_they_go_on_to_where_they_were_and_are_led_again_if_they_turn_it_off(
    classroom, change_settings, clock
):
    change_settings(require_two_step="staff")
    ta, wanted = classroom.ta, f"{classroom.url}/people?q=a"
    app = ta.send(ta.get(wanted).location, confirmation=PASSWORD)
    done = ta.send(app.request.full_path, code=code_of(key_on(app), clock.now))
    assert f'href="{wanted}"' in done.text and not is_led(ta, wanted)
    ta.send(SET_UP, do="turn-off", confirmation=PASSWORD, code=recovery_codes_on(done)[0])
    assert is_led(ta, wanted)


def test_a_sitting_goes_on_when_it_becomes_required(classroom, session, known_questions, change_settings):
    quiz = quizzes.make_quiz(session, classroom.course, questions=["exact-change"])
    sitting = quizzes.start(session, quiz, classroom.place("student"))
    change_settings(require_two_step="everyone")
    student, path = classroom.student, f"{classroom.url}/sittings/{sitting.id}"
    assert is_led(student, "/progress") and student.get(path).status_code == 200
    for way_back in ("/courses", classroom.url, cover := f"{classroom.url}/quizzes/{quiz.id}/sit"):
        assert not is_led(student, way_back)
    assert student.send(cover, number=1).request.path == path
    box = field_name(sitting.questions[0].problem_id, 0, "change")
    saved = student.send(f"{path}/answers", {box: "22.1", f"stamp-{box}": "1"}, follow=False)
    assert saved.status_code == 200 and "22.1" in str(session.scalars(sa.select(SavedAnswer.response)).one())
    student.send(f"{path}/hand-in", reopened="")
    assert is_led(student, classroom.url)


def test_the_rule_costs_no_query(classroom, new_phone, change_settings):
    new_phone(classroom.instructor)
    visits = [Visit("", "", classroom.url, client) for client in (classroom.instructor, classroom.student)]
    before = [request(visit)["queries"] for visit in visits]
    change_settings(require_two_step="staff")
    assert [request(visit)["queries"] for visit in visits] == before
