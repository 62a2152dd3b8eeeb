"""From the first start to a class with a roster, as an instructor, a TA and two students would go."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.accessibility import DESKTOP, PHONE, assert_accessible
from tests.clients import PASSWORD

CANVAS = Path(__file__).parents[1] / "tutor" / "courses" / "roster_files" / "canvas_gradebook.csv"
CHECKED = set()


def check(page):
    """Each kind of page once on a phone, and on a desktop too where a table changes shape."""
    kind = (
        page.title(),
        page.locator(".course-name .badge").all_inner_texts() == ["TA"],
        page.locator(".people").count(),
    )
    if kind not in CHECKED:
        CHECKED.add(kind)
        for screen in (DESKTOP, PHONE) if kind[-1] else (PHONE,):
            page.set_viewport_size(screen["viewport"])
            assert_accessible(page)


def press(page, name, role="button"):
    steps.press(page, name, role)
    check(page)


def follow(page, name):
    press(page, name, "link")


def make_account(page, link, username):
    page.goto(link)
    check(page)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)


def test_a_new_instructor_fills_a_course(new_page, server):
    ida = new_page(**PHONE, timezone_id="America/Chicago")
    make_account(ida, re.search(r"\S+/first-admin/\S+", server.output)[0], "ida")
    press(ida, "Become the administrator")
    expect(ida.get_by_label("Time zone")).to_have_value("America/Chicago")
    ida.get_by_label("Course title").fill("STAT 301: Regression")
    ida.get_by_label("Term").fill("Spring 2027")
    ida.get_by_label("Your name").fill("Ida Example")
    press(ida, "Make the course")
    join_link = ida.get_by_label("Link for students to join").input_value()
    ida.get_by_role("button", name="Copy").click()
    expect(ida.get_by_role("button", name="Copied")).to_be_visible()

    follow(ida, "Import a roster")
    ida.get_by_label("A file").set_input_files(CANVAS)
    press(ida, "Preview")
    expect(ida.locator(".tally")).to_have_text("6 new")
    press(ida, "Import")
    press(ida, "Show links")
    zoe = new_page(**PHONE)
    make_account(zoe, ida.get_by_label("Link for Zoë Åkerström").input_value(), "zoe")
    press(zoe, "Join the course")
    expect(zoe.locator(".facts")).to_contain_text("Zoë Åkerström STAT 301-001")

    marcus = new_page(**PHONE, java_script_enabled=False)
    marcus.goto(join_link)
    for label, value in {"Username": "mwebb", "Password": PASSWORD, "Your full name": "Marcus Webb"}.items():
        marcus.get_by_label(label).fill(value)
    marcus.get_by_label("Your section").select_option(label="STAT 301-002")
    marcus.get_by_role("button", name="Join the course").click()
    expect(marcus.get_by_role("status")).to_contain_text("You have joined")
    follow(ida, "People")
    follow(ida, "Match them to their places")
    ida.get_by_role("checkbox", name="Marcus Webb").check()
    press(ida, "Match those ticked")

    follow(ida, "Add a TA or instructor")
    ida.get_by_label("Name", exact=True).fill("Tess Example")
    ida.get_by_label("STAT 301-001").check()
    press(ida, "Add")
    press(ida, "Make a link to hand out")
    tess = new_page(**PHONE)
    make_account(tess, ida.get_by_label("Link for Tess Example").input_value(), "tess")
    press(tess, "Join the course")
    follow(tess, "People")
    names = ["Åkerström, Zoë", "Núñez García, José María", "Webb, Jr., Marcus"]
    expect(tess.locator(".people").get_by_role("link")).to_have_text(names)
    follow(tess, names[0])
    press(tess, "Make a password link")
    follow(zoe, "zoe")
    follow(zoe, "Add an email")
    follow(zoe, "zoe")
    press(zoe, "Sign out")
    follow(zoe, "Sign in")
    follow(zoe, "Forgotten your password?")
    expect(zoe.get_by_role("main")).to_contain_text("ask your instructor or TA")
    zoe.goto(tess.get_by_label("Password link").input_value())
    zoe.get_by_label("New password").fill("a new long one")
    press(zoe, "Set password")
    expect(zoe.get_by_role("status")).to_contain_text("Your password is changed")

    follow(ida, "People")
    follow(ida, names[0])
    ida.get_by_label("Extra-time factor").fill("1.5")
    press(ida, "Save")
    expect(ida.get_by_text("1.5× time")).to_be_visible()
    follow(ida, "Settings")
    follow(ida, "Change the marking")
    ida.get_by_label("Cut off, not rounded").fill("75")
    press(ida, "Save marking")
    follow(ida, "Settings")
    expect(ida.get_by_text("credit is your own for 1 diagnosis")).to_be_visible()
    follow(ida, "Copy to a new term")
    ida.get_by_label("First day of the new term").fill("2099-08-24")
    press(ida, "Make the copy")
    follow(ida, "Courses")
    follow(ida, "Administration")
    expect(ida.get_by_text("Ida Example · 6 students")).to_be_visible()
    press(ida, "Make a one-time link")
