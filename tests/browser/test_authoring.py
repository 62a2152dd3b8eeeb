"""The tutorial, as a teacher who does not program would follow it."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import DESKTOP, PHONE, assert_accessible
from tests.browser.steps import press
from tests.clients import PASSWORD
from tests.own_questions import rents


@pytest.fixture(autouse=True)
def _patience():
    """The verifier and the previews each start a process, which is slow on a busy machine."""
    expect.set_options(timeout=60_000)
    yield
    expect.set_options(timeout=None)


def check(page, name):
    for screen in (PHONE, DESKTOP):
        page.set_viewport_size(screen["viewport"])
        assert_accessible(page)
        for theme in ("dark", "light") if (folder := os.environ.get("SCREENSHOTS")) else ():
            page.emulate_media(color_scheme=theme)
            page.screenshot(path=f"{folder}/{name}-{screen['viewport']['width']}-{theme}.png", full_page=True)


def test_a_teacher_brings_data_and_writes_a_question(new_page, server, tmp_path):
    page = new_page(**DESKTOP)
    page.goto(re.search(r"\S+/first-admin/\S+", server.output)[0])
    page.get_by_label("Username").fill("ida")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Become the administrator")
    page.locator("[name=title]").fill("Regression")
    page.locator("[name=name]").fill("Ida")
    with page.expect_navigation():
        page.locator("main .button.primary").click()
    press(page, "Your questions", "link")
    press(page, "Add a data set", "link")

    (tmp_path / "rents.csv").write_bytes(rents() + b"\nA,3,,no")
    page.get_by_label("File", exact=True).set_input_files(tmp_path / "rents.csv")
    for label, column in (("Outcome", "rent"), ("Predictor", "km"), ("Group", "garden")):
        page.get_by_label(label, exact=True).select_option(column)
    page.get_by_label("Those with “yes” are").fill("flats with a garden")
    page.get_by_label("A row is one").fill("flat")
    page.get_by_label("Several are").fill("flats")
    page.get_by_role("button", name="Make the questions").click()
    expect(page.locator("#error")).to_contain_text("Agree to leave them out")
    page.get_by_label("Leave out 1 row").check()
    check(page, "data")
    press(page, "Make the questions")
    expect(page.locator("#status")).to_contain_text("suit these data")
    expect(page.locator("#preview")).to_contain_text("flats")
    check(page, "scenario")

    press(page, "Your questions", "link")
    page.get_by_label("Title").fill("Growing towns")
    press(page, "Start writing")
    page.get_by_label("Key", exact=True).fill("100*(factor^yeers - 1)")
    expect(page.locator("#preview")).to_contain_text("did you mean years")
    expect(page.get_by_label("Key", exact=True)).to_have_attribute("aria-invalid", "true")
    press(page, "Edit as TOML")
    page.get_by_role("button", name=re.compile("^Line")).click()
    assert "yeers" in page.evaluate("source.value.slice(source.selectionStart, source.selectionEnd)")
    check(page, "toml")
    page.keyboard.insert_text("key = '100*(factor^years - 1)'  # compounded")
    press(page, "Edit in the form")
    for name, value in (("name", "One year only"), ("formula", "rate"), ("feedback", "That is one year.")):
        page.locator(f"[name='parts.answer.mistakes.1.{name}']").fill(value)
    expect(page.locator("[name='parts.answer.mistakes.2.name']")).to_be_visible()
    expect(page.locator("#secrets")).to_contain_text("One year only")
    page.locator("#preview input[type=text]").fill(re.search(r"by ([\d.]+)%", page.inner_text("#preview"))[1])
    page.get_by_role("button", name="Try this answer").click()
    expect(page.locator("#preview")).to_contain_text("That is one year.")
    check(page, "form")
    press(page, "Publish")
    expect(page.locator("#status")).to_contain_text("Published")
    press(page, "Revisions", "link")
    expect(page.locator(".changes")).to_contain_text("# compounded")
    check(page, "history")

    press(page, "Your questions", "link")
    (tmp_path / "bank" / "questions").mkdir(parents=True)
    (tmp_path / "bank" / "questions" / "sent.toml").write_text("format = 1\ntitle = 'From a folder'")
    page.get_by_label("Or a folder").set_input_files(tmp_path / "bank")
    press(page, "Import")
    expect(page.locator("li", has_text="From a folder")).to_contain_text("Fails verification")
    check(page, "index")
