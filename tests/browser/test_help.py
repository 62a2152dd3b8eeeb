"""Lessons, explorers and graded steps, by keyboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import PHONE, assert_accessible


@pytest.mark.parametrize(
    ("explorer", "keys", "reading"),
    [
        ("approximation", {"slope": ["ArrowLeft"] * 25}, "exact change of 28.4%. The rule of thumb says 25%"),
        ("distribution", {"spread": ["End"]}, "$82,177, which is 105.4% above the median"),
        ("axes", {"across": ["End"], "up": ["End"]}, "log-log model. As drawn, the correlation is 0.9"),
    ],
)
def test_an_explorer_follows_its_sliders(new_page, explorer, keys, reading):
    page = new_page(**PHONE)
    page.goto(f"/explore/{explorer}")
    before = page.locator(".live-chart").first.inner_html()
    for slider, presses in keys.items():
        for key in presses:
            page.locator(f"#{slider}").press(key)
    expect(page.get_by_role("status")).to_contain_text(reading)
    after = page.locator(".live-chart").first.inner_html()
    assert after != before and "NaN" not in before + after
    assert_accessible(page)


def test_without_scripts_an_explorer_shows_no_dead_controls(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/explore/approximation")
    expect(page.locator("#slope")).to_have_count(1)
    expect(page.locator("#slope")).to_be_hidden()


def test_a_stuck_student_takes_the_steps_and_reads_the_lesson(new_page):
    page = new_page(**PHONE)
    page.goto("/practice?skill=log-y-slope&question=exact-change-from-output")
    output = page.locator(".exhibit-console").inner_text()
    slope = re.search(r"^\(Intercept\).*\n\S+ +(\S+)", output, re.MULTILINE)[1]
    page.get_by_role("button", name="Break into steps").press("Enter")
    expect(page.locator("#current-step input")).to_be_focused()
    page.get_by_label("Exact percent change").fill("100(e^")
    page.locator("#current-step input").fill(slope)
    page.keyboard.press("Enter")
    expect(page.locator("#current-step")).to_contain_text("Step 2 of 2")
    page.keyboard.type(f"e^({slope})\n")
    expect(page.locator("#current-step")).to_contain_text("finish the question")
    expect(page.get_by_label("Exact percent change")).to_have_value("100(e^")
    assert_accessible(page)

    page.goto(page.locator(".read-up a").get_attribute("href"))
    expect(page.get_by_role("heading", name="Worked example")).to_be_visible()
    assert_accessible(page)
