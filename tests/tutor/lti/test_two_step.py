from datetime import timedelta

import sqlalchemy as sa

from tests.clients import PASSWORD
from tutor.models import Identity, Launch, OneTimeLink


def test_linking_an_account_takes_its_code(linked, classroom, new_phone, arrive, session):
    phone = new_phone(classroom.student)
    client, page = arrive("sam", account="student")
    assert "Enter your code" in page.text
    assert client.send(page.request.path, code="12345").status_code == 422
    assert not client.is_signed_in and session.get(Identity, (linked.url, "sam")) is None
    assert client.send(page.request.path, code=phone.next_code()).request.path == classroom.url
    assert session.get(Identity, (linked.url, "sam")).user.username == "student"


def test_a_launch_takes_a_code_unless_the_browser_is_signed_in(linked, classroom, new_phone, arrive):
    arrive("sam", account="student")
    phone = new_phone(classroom.student)
    client, page = arrive("sam")
    assert "Enter your code" in page.text and not client.is_signed_in
    # Or a launch, which is good for a day, would sign them in for a month.
    assert client.send("/sign-in/code", code=phone.next_code()).request.path == "/sign-in"
    assert client.send(page.request.path, code=phone.code).request.path == classroom.url
    assert linked.launch(client, "sam").request.path == classroom.url
    assert "Enter your code" in linked.launch(classroom.ta, "sam").text


def test_a_launch_waits_ten_minutes_for_its_code(linked, classroom, new_phone, arrive, session):
    arrive("sam", account="student")
    phone = new_phone(classroom.student)
    client, page = arrive("sam")
    session.scalars(sa.select(OneTimeLink)).one().expires_at -= timedelta(minutes=10)
    for launch in session.scalars(sa.select(Launch)):
        launch.created_at -= timedelta(minutes=10)
    session.commit()
    assert "has expired" in client.send(page.request.path, code=phone.next_code()).text
    assert not client.is_signed_in


def test_an_account_with_no_password_is_left_to_its_lms(linked, classroom, arrive, change_settings):
    change_settings(require_two_step="everyone")
    client, page = arrive("jo")
    assert page.request.path == classroom.url
    assert "turn it on there" in client.send("/account/two-step", confirmation=PASSWORD).text
