"""`logtutor demo`, used as a TA would before a section meets."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import DESKTOP, PHONE, assert_accessible

ROSTERS = Path(__file__).parents[1] / "tutor" / "courses" / "roster_files"


@pytest.fixture(autouse=True)
def patience():
    expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server(start_server, new_database):
    """Its environment names a real site, which it must leave alone."""
    return start_server(
        replace(new_database("sqlite"), database_url="sqlite:///real.sqlite"), subcommand="demo"
    )


def enter(page, server, username):
    page.goto("/sign-in")
    page.locator("[name=username]").fill(username)
    page.locator("[name=password]").fill(re.search(r"Password: (\S+)", server.output)[1])
    page.locator("[name=password]").press("Enter")
    page.get_by_role("link", name="Regression with Logs").first.click()
    return page


def follow(page, name, *expected, **options):
    page.get_by_role("link", name=name, **options).first.click()
    page.wait_for_load_state()
    for text in expected:
        expect(page.locator("main")).to_contain_text(text)
    assert_accessible(page)


def test_the_demo_has_a_database_of_its_own(server):
    assert "simulated" in server.output and not server.settings.data.exists()
    assert Path(re.search(r"Database: sqlite:///(\S+)", server.output)[1]).parent.name.startswith(
        "logtutor-demo-"
    )


def test_a_ta_prepares_for_a_section_and_a_student_gets_their_practice(new_page, server):
    page = enter(new_page(**PHONE), server, "ta")
    follow(
        page,
        "Reports",
        "20 students",
        "misses in a row",
        "yet to start",
        "Rule of thumb, not the exact value",
    )
    page.get_by_role("button", name="Set practice on the top").click()
    expect(page.locator("main")).to_contain_text("Practice set for Section A")
    follow(page, "Skills", "Students stuck", exact=True)
    follow(page, "stuck", "Answers in", "Key", exact=True)
    follow(page, "Gradebook", "Missed", "Excused", "late", "In progress", "dropped", "To be marked")
    follow(page, "Quiz results")
    follow(page, "Midterm", "Cronbach", "suggest a wrong key")
    follow(page, "Question 3", "Check the key", "Propose a regrade")
    follow(page, "Exports")
    with page.expect_download() as download:
        page.get_by_role("link", name="With names").click()
    assert len(Path(download.value.path()).read_text().splitlines()) > 500
    follow(page, "Queue", "1 query", "Write-up")

    student = enter(new_page(**PHONE), server, "student")
    follow(student, "Grades", "course total so far")
    follow(student, "Home", "Practice from your teachers")
    student.get_by_role("button", name="Practise").first.click()
    student.wait_for_url("**/problems/*")


def test_the_live_view_keeps_up_with_the_class(new_page, server):
    page = new_page(**DESKTOP)
    page.clock.install()
    enter(page, server, "instructor").get_by_role("link", name="Reports").click()
    page.get_by_role("link", name="Quiz results").click()
    page.get_by_role("listitem").filter(has_text="Quiz in class").get_by_role("link", name="Live").click()
    row = page.get_by_role("row").filter(has_text="Abacus, Ada")
    expect(row).to_contain_text("Not started")
    assert_accessible(page)
    student = enter(new_page(), server, "student")
    student.get_by_role("link", name="Quiz in class").first.click()
    student.get_by_role("button", name="Start").click()
    student.wait_for_url("**/sittings/**")
    page.clock.fast_forward(11_000)
    expect(row).to_contain_text("In progress")


def test_an_instructor_mends_the_wrong_key_and_moves_the_grades(new_page, server):
    page = enter(new_page(**PHONE), server, "instructor")
    for name in ("Reports", "Quiz results", "Midterm", "Question 3", "Mend or void"):
        page.get_by_role("link", name=name).first.click()
        page.wait_for_load_state()
    page.get_by_label("Type a new key").check()
    page.locator("[name=formula]").fill("new/factor")
    page.locator("[name=reason]").fill("The key was wrong.")
    page.get_by_role("button", name="Preview who gains").click()
    page.get_by_role("button", name="Apply the regrade").click(timeout=60_000)
    expect(page.locator("main")).to_contain_text(re.compile(r"[1-9]\d gained\s+0 lost"))
    follow(page, "Regrades", "Midterm")

    page.get_by_role("link", name="Reports").click()
    page.get_by_role("link", name="Gradebook").click()
    follow(page, "Categories and weights", "Not counted")
    page.get_by_role("link", name="Exports").click()
    page.get_by_label("The download").set_input_files(ROSTERS / "canvas_gradebook.csv")
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("main")).to_contain_text("The rest of the file is left as it is")
    assert_accessible(page)

    page.get_by_role("link", name="Briefing").click()
    page.locator("main a[href*='skill=']").first.click()
    page.locator("#answers").get_by_role("link", name="Practice", exact=True).first.click()
    expect(page.locator("main h2 .badge")).to_have_text("Practice")
    assert_accessible(page)
