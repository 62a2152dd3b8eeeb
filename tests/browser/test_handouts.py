"""An instructor prints a quiz, in a real browser."""

import re

import pytest
import sqlalchemy as sa
from playwright.sync_api import expect
from sqlalchemy.orm import Session

from tests.browser.accessibility import DESKTOP, PHONE, assert_accessible
from tests.clients import PASSWORD
from tutor.courses.catalogue import new_join_code
from tutor.db import engine_options
from tutor.models import Course, Membership, QuizItem, QuizKind, Role, now
from tutor.quizzes.building import editing

QUESTIONS = (
    "exact-change-from-output",
    "read-a-residual-plot",
    "expand-log-quotient",
    "report-with-an-interval",
)


@pytest.fixture
def exports_page(server, new_page):
    engine = sa.create_engine(**engine_options(server.settings), poolclass=sa.NullPool)
    with Session(engine) as records:
        course = Course(title="Logs", time_zone="UTC", starts_on=now().date(), join_code=new_join_code())
        records.add(course)
        records.flush()
        quiz = editing.create_quiz(records, course, QuizKind.EXAM, style="stata")
        editing.add_items(records, quiz, [QuizItem(question=id) for id in QUESTIONS])
        records.commit()
        page = new_page(**PHONE)
        page.goto(f"/join/{course.join_code}")
        page.locator("[name=name]").fill("Sam Lee")
        page.get_by_label("Username").fill("sam")
        page.locator("[type=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url("**/courses/**")
        records.execute(sa.update(Membership).values(role=Role.INSTRUCTOR))
        records.commit()
        page.goto(f"/courses/{course.id}/quizzes/{quiz.id}")
    page.get_by_role("link", name="Print and export").click()
    return page


def test_exports_become_ready_by_themselves_and_a_paper_fits_its_page(exports_page):
    page = exports_page
    for format in ("qti", "paper"):
        page.get_by_label("For", exact=True).select_option(format)
        page.get_by_label("Versions").fill("2")
        page.get_by_role("button", name="Make the versions").click()
        expect(page.locator("article").first).to_contain_text("Download", timeout=60_000)
    expect(page.locator("article").last).to_contain_text("The file has 3 of 4 questions")
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size["viewport"])
        assert_accessible(page)
    page.set_viewport_size(PHONE["viewport"])
    for name in ("Answer keys", "Worked solutions", "Questions"):
        page.goto(page.locator("article").get_by_role("link", name=name).get_attribute("href"))
        assert_accessible(page)
        if name != "Questions":
            page.go_back()
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)").count(True) >= 2
    page.emulate_media(media="print")
    assert page.evaluate("[...document.querySelectorAll('pre')].every(p => p.scrollWidth <= p.clientWidth)")
    assert 4 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 8
