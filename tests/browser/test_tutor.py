import pytest
import sqlalchemy as sa
from playwright.sync_api import expect
from sqlalchemy.orm import Session

from tests.browser.accessibility import DESKTOP, PHONE, assert_accessible
from tutor.db import engine_options
from tutor.mastery.from_bank import builtin_syllabus


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def check(page, response):
    page.get_by_role("textbox").fill(response)
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".feedback")).to_be_visible()


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_session_with_mastery_a_mistake_and_a_summary(new_page, open_problem, screen):
    page = new_page(**screen)
    for _ in range(4):
        check(open_problem(page), "22.1")
    expect(page.locator("#announcer")).to_contain_text("You have mastered")
    assert_accessible(page)

    check(open_problem(page), "122.1")
    press(page, "Stop here")
    expect(page.get_by_role("heading", name="Session complete")).to_be_visible()
    expect(page.locator(".moves")).to_contain_text("Mastered")
    assert_accessible(page)
    page.get_by_role("link", name="See your progress").click()
    expect(page.locator(".timeline")).to_contain_text("Mastered: 1")
    assert_accessible(page)
    page.locator(".skill-map, .units").get_by_role("link", name="The slope as a percent").click()
    expect(page.get_by_text("It is due for review")).to_be_visible()
    assert_accessible(page)

    page.goto("/mistakes")
    assert_accessible(page)
    press(page, "Practise this")
    expect(page.locator("#why")).to_contain_text("a mistake that you made earlier")
    assert_accessible(page)


@pytest.mark.parametrize("scripts", [True, False])
def test_a_beginner_gets_through_the_placement_check(new_page, scripts):
    page = new_page(java_script_enabled=scripts)
    page.goto("/skills")
    page.get_by_role("link", name="placement check").click()
    press(page, "Start the check")
    while "/problems/" in page.url:
        page.get_by_role("button", name="I can’t do this yet").click()
        expect(page.get_by_role("heading", name="Worked solution")).to_be_visible()
        press(page, "Next problem")
    expect(page.get_by_text("nothing to skip yet")).to_be_visible()
    press(page, "Continue")
    expect(page.get_by_role("button", name="Hint")).to_be_visible()


def test_the_map_can_be_walked_by_keyboard_and_its_labels_fit(new_page):
    page = new_page(**DESKTOP)
    page.goto("/progress")
    skills = page.locator(".skill-map a")
    expect(skills).to_have_count(len(builtin_syllabus().by_skill))
    room = """a => Math.min(...[...a.querySelectorAll("text")].map(
        text => a.querySelector("rect").getBBox().width - text.getBBox().width))"""
    assert min(skill.evaluate(room) for skill in skills.all()) > 0
    skills.first.focus()
    page.keyboard.press("Tab")
    expect(page.locator(".skill-map .skill").nth(1).locator(".lit").first).to_have_css("opacity", "1")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Practise this skill")).to_be_visible()


def test_the_command_finds_mastery_as_the_running_site_left_it(page, open_problem, server):
    check(open_problem(page), "22.1")
    assert server.run("rebuild-mastery").stdout.endswith("Changed: 0.\n")
    with Session(sa.create_engine(**engine_options(server.settings), poolclass=sa.NullPool)) as session:
        session.execute(sa.text("UPDATE learners SET state = '{}'"))
        session.commit()
    assert not server.run("rebuild-mastery").stdout.endswith("Changed: 0.\n")
    page.goto("/skills/log-y-slope")
    expect(page.locator(".standing").first).to_contain_text("Learning")
