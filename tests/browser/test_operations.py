import json
import re

from playwright.sync_api import expect

from tests.browser.accessibility import PHONE, assert_accessible
from tests.browser.steps import press
from tests.clients import PASSWORD


def make_account(page, address, username, button):
    page.goto(address)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, button)


def test_someone_downloads_their_data_and_the_administrator_erases_them(new_page, server):
    admin, ada = new_page(**PHONE), new_page(**PHONE)
    name = "ada.with.a.name.that.is.long.for.a.phone"
    make_account(admin, re.search(r"/first-admin/\S+", server.output)[0], "root", "Become the administrator")
    make_account(ada, "/sign-up", name, "Sign up")
    for address in ("/account", "/account/devices", "/your-data"):
        ada.goto(address)
        assert_accessible(ada)
    ada.get_by_label("your password").fill(PASSWORD)
    with ada.expect_download() as download:
        ada.get_by_role("button", name="Download my data").click()
    assert json.loads(download.value.path().read_text())["users"][0]["username"] == name

    admin.goto("/admin")
    assert_accessible(admin)
    admin.get_by_label("Download or erase").fill(name)
    press(admin, "See what is held")
    assert_accessible(admin)
    admin.get_by_label("your password").fill(PASSWORD)
    admin.get_by_label("to confirm").fill(name)
    press(admin, "Erase this person")
    expect(admin.get_by_role("status")).to_contain_text("is erased")
    ada.reload()
    expect(ada.get_by_role("heading", name="Sign in")).to_be_visible()
    press(admin, "Sign out")
    expect(admin.get_by_role("status")).to_contain_text("signed out")
