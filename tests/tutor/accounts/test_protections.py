import re
from dataclasses import replace
from datetime import timedelta

import pytest
import sqlalchemy as sa

from tests.clients import PASSWORD, Client, text_of
from tests.problems import give
from tests.sites import opened
from tutor.accounts.passwords import is_easy_to_guess
from tutor.accounts.users import find_user
from tutor.models import BrowserSession, Problem, User


@pytest.fixture
def database_kind():
    return "sqlite"


def test_the_three_thousand_commonest_passwords_that_are_long_enough_are_refused():
    from zxcvbn.frequency_lists import FREQUENCY_LISTS

    common = [password for password in FREQUENCY_LISTS["passwords"] if len(password) >= 8][:3000]
    assert len(common) == 3000 and all(is_easy_to_guess(password, []) for password in common)


@pytest.mark.parametrize("password", ["P@ssw0rd1", "qwertyuiop", "Logtutor1!", "wqzorlin12", "12/03/2004"])
def test_an_easy_password_is_refused_for_a_new_account_and_for_an_old_one(member, client, password):
    assert "too easy" in text_of(client.send("/sign-up", username="wqzorlin", password=password))
    assert "too easy" in text_of(member("wqzorlin").send("/account", current=PASSWORD, password=password))


@pytest.mark.parametrize("password", ["k3xq9vbz", "83920571649", "对数和回归都很难学", PASSWORD * 15])
def test_a_password_of_any_composition_is_taken_and_all_of_it_counts(member, client, password):
    member("ada", password=password)
    assert [client.sign_in("ada", typed).status_code for typed in (password[:-1], password)] == [422, 303]


@pytest.mark.parametrize(("days_between_visits", "visits"), [(13, 2), (15, 0)])
def test_a_session_ends_after_two_idle_weeks_or_thirty_days(member, session, days_between_visits, visits):
    ada, gap, stayed = member("ada"), timedelta(days=days_between_visits), []
    for _ in range(3):
        row = session.scalars(sa.select(BrowserSession), execution_options={"populate_existing": True}).one()
        row.seen_at, row.expires_at = row.seen_at - gap, row.expires_at - gap
        session.commit()
        stayed.append(ada.is_signed_in)
    assert stayed == [True] * visits + [False] * (3 - visits)


def test_people_see_their_devices_and_end_one_or_all_with_their_password(member, new_client):
    laptop, phone, tablet, bob = member("ada"), new_client(), new_client(), member("bob")
    tablet.sign_in("ada")
    phone.environ_base["HTTP_USER_AGENT"] = (
        "Mozilla/5.0 (Linux; Android 14) Chrome/130.0 Mobile Safari/537.36"
    )
    phone.sign_in("ada")
    page = laptop.get("/account/devices")
    assert "3 devices" in text_of(page) and "Chrome on Android" in text_of(page)
    newest = re.search(r'name="device" value="(\w+)"', page.text)[1]
    assert laptop.send("/account/devices", confirmation="a guess").status_code == 422
    bob.send("/account/devices", confirmation=PASSWORD, device=newest)
    assert phone.is_signed_in
    laptop.send("/account/devices", confirmation=PASSWORD, device=newest)
    assert (phone.is_signed_in, tablet.is_signed_in) == (False, True)
    laptop.send("/account/devices", confirmation=PASSWORD)
    assert (laptop.is_signed_in, tablet.is_signed_in) == (True, False)


def test_the_administrator_signs_out_one_account_or_all_but_no_guest(member, guest, session):
    admin, ada, bob = member("admin"), member("ada"), member("bob")
    find_user(session, "admin").is_admin = True
    session.commit()
    admin.send("/admin/sessions/end", name="ada")
    assert (ada.is_signed_in, bob.is_signed_in) == (False, True)
    admin.send("/admin/sessions/end", everyone=1)
    assert (admin.is_signed_in, bob.is_signed_in, guest.get("/your-data").status_code) == (True, False, 200)


def test_with_guest_practice_off_no_guest_is_made_and_an_old_one_can_keep_their_work(
    guest, client, session, change_settings
):
    problem = give(session, "exact-change", session.scalar(sa.select(User.id)))
    change_settings(guest_practice=False)
    assert "You need no account" not in client.get("/").text
    assert client.get("/practice?skill=log-rules").location == "/sign-in?next=/practice?skill%3Dlog-rules"
    for person in (client, guest):
        for response in (person.send("/practice"), person.send("/software", style="r")):
            assert response.request.path == "/sign-in"
    assert guest.get(f"/problems/{problem.id}").status_code == 303
    assert (
        len(session.scalars(sa.select(User.id)).all())
        == len(session.scalars(sa.select(Problem.id)).all())
        == 1
    )
    assert guest.sign_up("ada").get(f"/problems/{problem.id}").status_code == 200


def test_with_open_sign_up_off_a_join_code_still_makes_an_account(classroom, client, change_settings):
    change_settings(open_sign_up=False)
    account = {"username": "jo", "password": PASSWORD, "name": "Jo", "section": classroom.sections["A"]}
    assert "/sign-up" not in client.get("/").text
    assert client.send("/sign-up", account).status_code == 403 and not client.is_signed_in
    assert client.send(f"/join/{classroom.course.join_code}", account).request.path == classroom.url


def test_behind_tls_every_cookie_is_bound_to_the_host_and_no_redirect_trusts_the_header(app):
    with opened(replace(app.config["SETTINGS"], base_url="https://tutor.example.edu")) as secure:
        client = Client(secure)
        response = client.send("/sign-up", username="ada", password=PASSWORD, follow=False)
        tidied = client.get("/account//email", headers={"Host": "other.example"})
    cookies = [cookie.split("; ") for cookie in response.headers.getlist("Set-Cookie")]
    assert len(cookies) == 2
    assert all(
        each[0].startswith("__Host-") and {"Secure", "HttpOnly", "Path=/"} <= set(each) for each in cookies
    )
    assert response.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
    assert tidied.location == "https://tutor.example.edu/account/email"
