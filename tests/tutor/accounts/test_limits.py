"""Limits, with everyone behind one address unless a test says otherwise."""

from dataclasses import replace

import pytest

from tests.clients import PASSWORD, Client, text_of
from tests.sites import opened
from tutor.accounts import passwords, signing_in
from tutor.courses.routes import joining
from tutor.drills import routes as drills
from tutor.web import sessions


@pytest.fixture
def lower(monkeypatch):
    return lambda module, name, most: monkeypatch.setattr(
        module, name, replace(getattr(module, name), most=most)
    )


def through_proxy(client, forwarded, peer="127.0.0.1"):
    client.environ_base |= {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": forwarded}
    return client


def test_a_pause_holds_in_another_worker_but_not_in_the_owners_browser(app, member, client):
    ada = member("ada")
    ada.send("/sign-out")
    for _ in range(passwords.TRIES.most):
        client.sign_in("ada", "a guess")
    with opened(app.config["SETTINGS"]) as other_worker:
        refusal = Client(other_worker).sign_in("ada")
    assert refusal.status_code == 429 and "in 15 minutes" in text_of(refusal)
    assert 800 < int(refusal.headers["Retry-After"]) <= 900
    assert member("eve").sign_in("ada").status_code == 429  # a browser known for another account
    assert ada.sign_in("ada").status_code == 303


def test_an_address_that_fails_a_lot_gets_fewer_tries_but_its_class_still_signs_in(member, new_client, lower):
    lower(passwords, "FAILURES_FROM_ADDRESS", 4)
    member("ada")
    for number in range(4):
        new_client().sign_in(f"nobody{number}")
    assert [new_client().sign_in("bob").status_code for _ in range(4)] == [422, 422, 422, 429]
    assert through_proxy(new_client(), "192.0.2.1").sign_in("bob").status_code == 422
    assert [new_client().sign_in("ada", word).status_code for word in ("typo", PASSWORD)] == [422, 303]


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_guests_are_counted_by_the_address_that_a_trusted_proxy_gives(new_client, lower):
    lower(sessions, "NEW_GUESTS", 1)
    for forwarded, peer, is_new in [
        ("192.0.2.1", "127.0.0.1", True),
        ("192.0.2.7, 192.0.2.1", "127.0.0.1", False),  # the sender wrote the first
        ("192.0.2.1, 127.0.0.1", "::ffff:127.0.0.1", False),
        ("192.0.2.8", "192.0.2.1", False),  # that is no proxy
        ("2001:db8::1", "::1", True),
        ("2001:db8::2", "::1", False),
        ("nonsense", "127.0.0.1", True),
        ("other nonsense", "127.0.0.1", False),
    ]:
        response = through_proxy(new_client(), forwarded, peer).send("/software", style="r")
        assert response.status_code == (200 if is_new else 429), forwarded


def test_too_many_sign_ups_leave_a_courses_own_door_open(classroom, new_client, lower):
    lower(signing_in, "NEW_ACCOUNTS", 4)  # the classroom has made that many
    account = {"username": "jo", "password": PASSWORD, "name": "Jo", "section": classroom.sections["A"]}
    assert new_client().send("/sign-up", account).status_code == 429
    assert new_client().send(f"/join/{classroom.course.join_code}", account).request.path == classroom.url


def test_wrong_join_codes_pause_strangers_by_address_and_members_by_account(classroom, client, member, lower):
    lower(joining, "STRANGERS_CODES", 2)
    lower(joining, "WRONG_CODES", 2)
    right = f"/join/{classroom.course.join_code}"
    for person in (client, member("eve")):
        tries = [right, right, right, "/join/WRONG", "/join?code=WRONG", "/join/WRONG", right]
        assert [person.get(path).status_code for path in tries] == [200, 200, 200, 404, 422, 429, 429]
    assert member("ada").get(right).status_code == 200


def test_one_person_gets_only_so_many_new_problems(guest, lower):
    lower(drills, "NEW_PROBLEMS", 1)
    assert [guest.send("/practice", follow=False).status_code for _ in range(2)] == [303, 429]
