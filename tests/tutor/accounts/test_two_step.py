import json
import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
import sqlalchemy as sa
from sqlalchemy.orm import Session

from tests.classroom import handed_out
from tests.clients import PASSWORD, text_of
from tests.phones import code_of, key_on, recovery_codes_on
from tests.problems import give
from tests.sites import contents
from tutor.accounts import authenticators, links, two_step
from tutor.accounts.users import find_user
from tutor.models import Authenticator, OneTimeLink, Tally, now

CODE, SETTINGS, APP = "/sign-in/code", "/account/two-step", "/account/two-step/app"
NEW_PASSWORD = "walnut ladder comet"
WRONG = "12345"  # no app shows five digits


@pytest.fixture
def ada(member):
    return member("ada")


@pytest.fixture
def phone(ada, new_phone):
    return new_phone(ada)


@pytest.fixture
def gets_in(new_client):
    """Whether Ada's password and this code open a new browser."""

    def attempt(code):
        (client := new_client()).sign_in("ada")
        client.send(CODE, code=code)
        return client.is_signed_in

    return attempt


def test_turning_it_on_takes_the_password_and_a_code_and_ends_other_sessions(ada, client, clock, caplog):
    caplog.set_level(logging.INFO, "tutor.audit")
    assert ada.send(SETTINGS, confirmation="a guess").status_code == 422
    assert ada.get(APP).location == SETTINGS
    key = key_on(ada.send(SETTINGS, confirmation=PASSWORD))
    assert key_on(refused := ada.send(APP, code=WRONG)) == key and refused.status_code == 422
    client.sign_in("ada")
    assert client.is_signed_in and client.get(APP).location == SETTINGS

    codes = recovery_codes_on(ada.send(APP, code=code_of(key, clock.now)))
    assert len(set(codes)) == 10 and ada.is_signed_in and not client.is_signed_in
    assert not recovery_codes_on(ada.send(APP, code=code_of(key, clock.now)))
    assert caplog.text.count("two-step-on") == 1


def test_a_double_click_on_turning_it_on_shows_codes_that_work(ada, clock, gets_in):
    code = code_of(key_on(ada.send(SETTINGS, confirmation=PASSWORD)), clock.now)
    before = ada.get_cookie("logtutor").value
    first = recovery_codes_on(ada.send(APP, code=code))
    ada.set_cookie("logtutor", before)  # the browser dropped the first reply
    assert recovery_codes_on(ada.send(APP, code=code)) == first
    assert ada.is_signed_in and gets_in(first[0])


def test_the_last_recovery_code_says_whom_to_ask(phone, new_client):
    said = []
    for code in phone.recovery_codes:
        (client := new_client()).sign_in("ada")
        said.append(text_of(client.send(CODE, code=code)))
    assert "which leaves 1." in said[-2] and "ask the site’s administrator" in said[-1]


def test_a_key_that_is_being_set_up_dies_with_time_or_a_new_password(ada, monkeypatch):
    assert ada.send(SETTINGS, confirmation=PASSWORD).request.path == APP
    ada.send("/account", current=PASSWORD, password=NEW_PASSWORD)
    assert ada.get(APP).location == SETTINGS
    assert ada.send(SETTINGS, confirmation=NEW_PASSWORD).request.path == APP
    monkeypatch.setattr(two_step, "now", lambda: now() + timedelta(minutes=31))
    assert ada.get(APP).location == SETTINGS


def test_a_guest_stays_one_until_the_code_and_then_goes_on_with_their_work(guest, session, new_phone, member):
    problem = give(session, "exact-change")
    guests_id, phone = problem.user_id, new_phone(member("ada"))
    second = guest.sign_in("ada", path="/sign-in?next=/progress").location
    assert guest.send(second, code=WRONG).status_code == 422 and not guest.is_signed_in
    session.refresh(problem)
    assert problem.user_id == guests_id

    code = phone.next_code()
    assert guest.send(second, code=f" {code[:3]} {code[3:]}", follow=False).location == "/progress"
    session.refresh(problem)
    assert guest.is_signed_in and problem.user_id == find_user(session, "ada").id


def test_a_code_opens_nothing_in_a_browser_that_gave_no_password(phone, new_client, client):
    new_client().sign_in("ada")
    assert client.send(CODE, code=phone.next_code()).request.path == "/sign-in" and not client.is_signed_in


def test_a_code_works_once_and_spends_earlier_ones(phone, gets_in):
    assert not gets_in(phone.code)  # it turned two-step sign-in on
    earlier, later = phone.next_code(), phone.next_code()
    assert [gets_in(code) for code in (later, later, earlier)] == [True, False, False]


@pytest.mark.parametrize("kind", ["app", "recovery"])
def test_of_workers_that_get_one_code_together_one_takes_it(phone, session, kind):
    code = phone.next_code() if kind == "app" else phone.recovery_codes[0].replace(" ", "")
    barrier = Barrier(4)

    def spend(_):
        with Session(session.get_bind(), expire_on_commit=False) as own:
            user = find_user(own, "ada")
            barrier.wait(30)
            return authenticators.spend_code(own, user, code)

    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(spend, range(4))) == 1


def test_guesses_are_limited_but_never_shut_out_a_recovery_code(phone, gets_in, client):
    assert not any(gets_in(WRONG) for _ in range(10))
    client.sign_in("ada")
    assert "try again in 15 minutes" in text_of(client.send(CODE, code=phone.next_code()))
    assert gets_in(phone.recovery_codes[0]) and gets_in(phone.next_code())


def test_a_patient_guesser_gets_thirty_tries_a_day(phone, client, session):
    client.sign_in("ada")
    for _ in range(3):
        assert all("is wrong" in client.send(CODE, code=WRONG).text for _ in range(10))
        session.execute(sa.delete(Tally).where(Tally.expires_at < now() + timedelta(minutes=15)))
        session.commit()
    assert "try again in 24 hours" in text_of(client.send(CODE, code=phone.next_code()))


def test_the_second_step_expires_and_keeps_the_way_on(phone, client, session):
    second = client.sign_in("ada", path="/sign-in?next=/progress").location
    session.scalars(sa.select(OneTimeLink)).one().expires_at -= timedelta(minutes=10)
    session.commit()
    page = client.send(second, code=phone.next_code())
    assert "has expired" in page.text and page.request.args["next"] == "/progress" and not client.is_signed_in


def test_a_new_password_needs_a_code_and_ends_a_waiting_sign_in(ada, phone, client):
    client.sign_in("ada")
    change = {"current": PASSWORD, "password": NEW_PASSWORD}
    assert ada.send("/account", change).status_code == 422
    assert "password is changed" in ada.send("/account", change, code=phone.next_code()).text
    assert "has expired" in client.send(CODE, code=phone.next_code()).text and not client.is_signed_in


def test_recovery_codes_work_once_and_can_be_renewed(ada, phone, gets_in):
    first, second, *_ = phone.recovery_codes
    assert [gets_in(first), gets_in(first)] == [True, False]
    assert "9 recovery codes left" in text_of(ada.get(SETTINGS))
    assert ada.send(SETTINGS, do="renew", confirmation=PASSWORD).status_code == 422
    new = recovery_codes_on(ada.send(SETTINGS, do="renew", confirmation=PASSWORD, code=phone.next_code()))
    assert not gets_in(second) and gets_in(new[0].replace(" ", ""))


def test_turning_it_off_takes_both_factors_and_ends_other_sessions(ada, phone, client, caplog):
    caplog.set_level(logging.INFO, "tutor.audit")
    client.sign_in("ada")
    client.send(CODE, code=phone.next_code())
    code = phone.next_code()
    assert ada.send(SETTINGS, do="turn-off", confirmation=PASSWORD, code=WRONG).status_code == 422
    assert ada.send(SETTINGS, do="turn-off", confirmation="a guess", code=code).status_code == 422
    assert client.is_signed_in and "two-step-off" not in caplog.text
    ada.send(SETTINGS, do="turn-off", confirmation=PASSWORD, code=code)
    assert ada.is_signed_in and not client.is_signed_in and "two-step-off" in caplog.text
    client.sign_in("ada")
    assert client.is_signed_in


@pytest.mark.parametrize("maker", ["site", "ta"])
def test_a_password_link_changes_nothing_without_a_code(app, classroom, new_phone, client, session, maker):
    phone = new_phone(classroom.student)
    if maker == "ta":
        link = handed_out(classroom.ta.send(f"{classroom.person_url('student')}/password-link"))
    else:
        with app.app_context():
            address = links.issue(session, links.Purpose.RESET_PASSWORD, find_user(session, "student"))
        link = "/reset-password/" + address.rpartition("/")[2]
        session.commit()
    for code in ({}, {"code": WRONG}):
        assert client.send(link, code, password=NEW_PASSWORD).status_code == 422
    assert classroom.student.is_signed_in and not client.is_signed_in
    assert client.sign_in("student").location == CODE

    client.send(link, password=NEW_PASSWORD, code=phone.next_code())
    assert "Two-step sign-in: on" in client.get("/account").text and not classroom.student.is_signed_in


def test_an_invitation_opens_no_account_that_exists(classroom, phone, client):
    classroom.import_roster("Name,Username,Section\nJo Smith,jo,A")
    link = classroom.invitation("jo")
    second = client.sign_in("ada", path=f"/sign-in?next={link}").location
    assert client.send(link, username="ada", password=PASSWORD).status_code == 422 and not client.is_signed_in
    assert client.send(second, code=phone.next_code()).request.path == link
    assert client.send(link).request.path == classroom.url


def test_an_administrator_turns_it_off_with_their_own_factors(ada, phone, admin, new_phone, session):
    own, path = new_phone(admin), f"/admin/accounts/{find_user(session, 'ada').id}/two-step"
    assert path in admin.get("/admin?q=ada").text
    assert admin.send(path, confirmation="a guess", code=own.next_code()).status_code == 422
    assert admin.send(path, confirmation=PASSWORD).status_code == 422 and ada.is_signed_in
    assert path not in admin.send(path, confirmation=PASSWORD, code=own.code).text and not ada.is_signed_in
    ada.sign_in("ada")
    assert ada.is_signed_in and "Two-step sign-in: on" in admin.get("/account").text


def test_no_recovery_code_is_stored_and_no_key_is_exported_or_outlives_erasure(ada, phone, session):
    stored, key = repr(contents(session)), phone.key.replace(" ", "")
    assert key in stored and not any(code.replace(" ", "") in stored for code in phone.recovery_codes)
    copy = ada.send("/your-data", confirmation=PASSWORD, do="download").text
    assert [set(row) for row in json.loads(copy)["authenticators"]] == [{"user_id", "created_at"}]
    ada.send("/your-data", confirmation=PASSWORD, do="erase", sure="on")
    assert session.scalar(sa.select(Authenticator)) is None
