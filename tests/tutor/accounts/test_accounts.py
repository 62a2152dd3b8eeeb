from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlsplit

import pytest
import sqlalchemy as sa

from tests.clients import PASSWORD, text_of
from tutor.accounts import links
from tutor.accounts.links import Purpose
from tutor.accounts.passwords import TRIES
from tutor.accounts.users import adopt_guest, find_user
from tutor.models import BrowserSession, OneTimeLink, Tally, User, now

MAX_TRIES = TRIES.most
NEW_PASSWORD = "granite violin tuesday"


@pytest.fixture
def link(app, session):
    def issue(purpose, username=None):
        with app.app_context():
            address = links.issue(session, purpose, username and find_user(session, username))
        session.commit()
        return urlsplit(address).path

    return issue


def test_signing_in_takes_a_username_or_an_email_in_any_case(member, new_client):
    member("Ada", email="Ada@Example.edu")
    for name in ("ada", " ADA ", "ada@example.EDU"):
        client = new_client()
        client.sign_in(name)
        assert client.is_signed_in


def test_a_password_is_stored_as_a_hash_and_read_however_its_accents_were_composed(member, client, session):
    member("ada", password="caf\u00e9 au lait")
    assert find_user(session, "ada").password_hash.startswith("$argon2id$")
    assert client.sign_in("ada", "cafe\u0301 au lait").status_code == 303


def test_a_wrong_password_and_an_unknown_name_look_alike(member, client):
    member("ada")
    wrong, unknown = client.sign_in("ada", "not the password"), client.sign_in("bob")
    assert wrong.status_code == unknown.status_code == 422
    assert text_of(wrong) == text_of(unknown)
    assert not client.is_signed_in


def test_signing_up_says_what_is_wrong(member, client, session):
    member("ada", email="ada@example.edu")
    for fields, message in [
        ({"username": "ADA"}, "already has this username"),
        ({"email": "ADA@example.edu"}, "already has this email"),
        ({"username": "bob@example.edu"}, "only letters"),
        ({"email": "bob"}, "not an email address"),
        ({"password": "short"}, "from 8 to 256"),
        ({"password": "aaaaaaaaaa"}, "too easy"),
        ({"username": "bobbobson", "password": "BobBobson"}, "too easy"),
    ]:
        assert message in text_of(client.send("/sign-up", {"username": "bob", "password": PASSWORD} | fields))
    assert session.scalar(sa.select(sa.func.count(User.id))) == 1


def test_one_of_several_people_gets_a_username_that_all_want_at_once(new_client):
    def sign_up(_):
        return new_client().send("/sign-up", username="ada", password=PASSWORD, follow=False).status_code

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(sign_up, range(4))) == [303, 422, 422, 422]


def test_signing_out_ends_the_session_even_for_a_copy_of_the_cookie(member, client):
    ada = member("ada")
    client.set_cookie("logtutor", ada.get_cookie("logtutor").value)
    assert client.is_signed_in
    ada.send("/sign-out")
    assert not ada.is_signed_in and not client.is_signed_in


def test_a_session_expires(member, session):
    ada = member("ada")
    session.execute(sa.update(BrowserSession).values(expires_at=now()))
    session.commit()
    assert not ada.is_signed_in


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions_and_links(member, client, link):
    laptop, phone = member("ada"), client
    phone.sign_in("ada")
    reset = link(Purpose.RESET_PASSWORD, "ada")
    assert laptop.send("/account", current="a wrong guess", password=NEW_PASSWORD).status_code == 422
    assert phone.is_signed_in

    laptop.send("/account", current=PASSWORD, password=NEW_PASSWORD)
    assert laptop.is_signed_in and not phone.is_signed_in
    assert phone.get(reset).status_code == 404
    assert phone.sign_in("ada").status_code == 422
    assert phone.sign_in("ada", NEW_PASSWORD).status_code == 303


def test_wrong_passwords_pause_one_account_for_a_while(member, new_client, session):
    member("ada", email="ada@example.edu")
    member("bob")
    for number in range(MAX_TRIES):
        assert new_client().sign_in(("ada", "ada@example.edu")[number % 2], "a guess").status_code == 422
    assert new_client().sign_in("ada").status_code == 429
    assert new_client().sign_in("bob").status_code == 303

    session.execute(sa.update(Tally).values(expires_at=now()))
    session.commit()
    assert new_client().sign_in("ada").status_code == 303


def test_guesses_sent_together_cannot_beat_the_limit(member, new_client):
    member("ada")
    with ThreadPoolExecutor(4) as pool:
        codes = list(
            pool.map(lambda _: new_client().sign_in("ada", "guess").status_code, range(MAX_TRIES + 6))
        )
    assert set(codes) == {422, 429}
    assert codes.count(422) <= MAX_TRIES


def test_signing_in_goes_on_only_to_a_page_of_this_site(member, new_client):
    member("ada")
    assert new_client().sign_in("ada", path="/sign-in?next=/account").location == "/account"
    for target in (
        "//example.invalid",
        "https://example.invalid",
        "/\\example.invalid",
        "/\t/example.invalid",
    ):
        assert new_client().sign_in("ada", path=f"/sign-in?next={quote(target)}").location == "/"


def test_a_reset_link_works_once_and_lifts_a_pause(member, client, new_client, link):
    old = member("ada")
    for _ in range(MAX_TRIES):
        client.sign_in("ada", "a guess")
    path = link(Purpose.RESET_PASSWORD, "ada")
    assert client.get(path).status_code == 200  # a mail scanner's visit does not spend it
    client.send(path, password=NEW_PASSWORD)
    assert client.is_signed_in and not old.is_signed_in
    assert new_client().send(path, password=PASSWORD).status_code == 404
    assert new_client().sign_in("ada", NEW_PASSWORD).status_code == 303


def test_a_link_expires_and_serves_only_its_own_purpose(member, client, link, session):
    member("ada")
    path = link(Purpose.RESET_PASSWORD, "ada")
    assert client.get(path.replace("reset-password", "first-admin")).status_code == 404
    session.execute(sa.update(OneTimeLink).values(expires_at=now()))
    session.commit()
    assert "has expired" in text_of(client.get(path))


def test_only_the_first_administrator_comes_from_a_link(client, new_client, link, session):
    first, second = link(Purpose.FIRST_ADMIN), link(Purpose.FIRST_ADMIN)
    client.send(first, username="ada", password=PASSWORD)
    for path in (first, second):
        assert new_client().send(path, username="bob", password=PASSWORD).status_code == 404
    assert session.execute(sa.select(User.username, User.is_admin)).all() == [("ada", True)]


def test_someone_who_signed_up_first_can_still_become_the_administrator(member, link, session):
    ada = member("ada")
    assert not session.scalar(sa.select(User.is_admin))
    ada.send(link(Purpose.FIRST_ADMIN))
    assert session.scalar(sa.select(User.is_admin))


def test_a_guest_who_is_adopted_twice_at_once_is_adopted_once(member, guest, session):
    member("ada")
    visitor = session.scalars(sa.select(User).where(User.username.is_(None))).one()
    guest.sign_in("ada")
    adopt_guest(session, visitor, find_user(session, "ada"))
    assert session.scalars(sa.select(User.username)).all() == ["ada"]
