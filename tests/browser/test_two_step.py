"""From setting up an app to losing the phone, on a server with two workers."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import PHONE, assert_accessible_at_both_widths
from tests.browser.steps import press
from tests.clients import PASSWORD
from tests.phones import code_of
from tutor.models import now


@pytest.fixture(scope="module")
def server(start_server):
    return start_server(workers=2)


def test_set_up_sign_in_and_be_let_back_in_by_the_operator(new_page, server):
    page = new_page(**PHONE)
    page.goto("/sign-up")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign up")
    press(page, "ada", "link")
    press(page, "Two-step sign-in: off", "link")
    page.get_by_label("Your password").fill(PASSWORD)
    press(page, "Set it up")
    key = page.locator(".app-key").inner_text()
    page.reload()  # as a phone may, on coming back from the app
    link = page.get_by_role("link", name="open it in the app").get_attribute("href")
    assert parse_qs(urlsplit(link).query)["secret"] == [key.replace(" ", "")]
    assert_accessible_at_both_widths(page)
    page.get_by_label("Code", exact=True).fill(code_of(key, now()))
    press(page, "Turn it on")
    assert_accessible_at_both_widths(page)
    codes = page.get_by_label("Recovery codes").input_value().splitlines()
    press(page, "I have kept them", "link")
    press(page, "Sign out")

    page.goto("/account/two-step")
    page.get_by_label("Username or email").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_label("Code")).to_be_focused()
    assert_accessible_at_both_widths(page)
    page.get_by_label("Code").fill(codes[0])
    press(page, "Sign in")
    expect(page.get_by_text("9 recovery codes left")).to_be_visible()
    assert_accessible_at_both_widths(page)

    plain = server.run("reset-password", "ada")
    assert "will ask for a code" in plain.stderr
    page.goto(plain.stdout.strip())
    expect(page.get_by_label("Code")).to_be_visible()
    lost = server.run("reset-password", "ada", "--turn-off-two-step")
    assert re.search(r"two-step-off user=\d", lost.stderr)
    page.goto(lost.stdout.strip())
    page.get_by_label("New password").fill("walnut ladder comet")
    press(page, "Set password")
    press(page, "ada", "link")
    expect(page.get_by_role("link", name="Two-step sign-in: off")).to_be_visible()
