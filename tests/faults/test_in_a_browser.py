"""What students see on a phone while the site is in trouble, and that their answers arrive afterwards."""

from datetime import timedelta

import pytest
import sqlalchemy as sa
from playwright.sync_api import expect

from tests.browser.accessibility import PHONE, assert_accessible
from tests.clients import PASSWORD
from tests.quizzes import RIGHT
from tutor.models import Attempt, Quiz, Sitting, now
from tutor.quizzes.sitting.timing import reopen

expect.set_options(timeout=60_000)


@pytest.fixture
def exam(disk, new_exam):
    return new_exam(disk.settings)


@pytest.fixture
def server(exam, new_server):
    return new_server(exam.settings).start()


@pytest.fixture
def arrive(exam, new_page):
    """Signs a new student in, on their drill problem or on a sitting that they have started."""

    def sign_in(*, sitting, **options):
        member, problem = exam.enrol()
        page = new_page(**PHONE, **options)
        page.goto(f"/sign-in?next={exam.cover if sitting else f'/problems/{problem.id}'}")
        page.get_by_label("Username").fill(member.user.username)
        page.locator("[type=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        if sitting:
            press(page, "Start")
        box(page, "change").wait_for()
        page.wait_for_load_state()
        return page

    return sign_in


def box(page, part):
    return page.locator(f"[data-preview][name$=-{part}]")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def says(page, text, where="#save-status"):
    expect(page.locator(where)).to_contain_text(text)


def test_the_disk_fills(arrive, disk, server):
    sitting, drill, finisher = arrive(sitting=True), arrive(sitting=False), arrive(sitting=True)
    scriptless = arrive(sitting=True, java_script_enabled=False)
    press(finisher, "Review and hand in")
    finisher.wait_for_url("**/hand-in")
    with disk.full(server):
        for page in (sitting, drill, scriptless):
            box(page, "change").fill(RIGHT)
        says(sitting, "disk")
        press(drill, "Check")
        says(drill, "disk", "#answer-notice")
        press(finisher, "Hand in")
        says(finisher, "disk", "[data-complaint]")
        press(scriptless, "Review and hand in")
        says(scriptless, "disk", "main")
        outage_page = drill.context.new_page()
        outage_page.goto("/skills")
        outage_page.locator("main form button").first.click()
        says(outage_page, "disk", "main")
        assert_accessible(outage_page)

    says(sitting, "All answers saved")
    press(sitting, "Review and hand in")
    press(scriptless, "Send it again")
    for page, score in ((sitting, "1 / 2"), (scriptless, "1 / 2"), (finisher, "0 / 2")):
        press(page, "Hand in")
        says(page, score, ".score")
    press(drill, "Check")
    says(drill, "Correct", ".feedback")


def test_the_server_is_down_until_after_the_bell(arrive, exam, server):
    sitting, drill = arrive(sitting=True), arrive(sitting=False)
    server.kill()
    press(sitting, "Review and hand in")
    says(sitting, "could not be reached", "[data-complaint]")
    for page in (sitting, drill):
        box(page, "change").fill(RIGHT)
    says(sitting, "No connection to the site")
    press(drill, "Check")
    says(drill, "could not be reached", "#answer-notice")

    with exam.records() as session:
        bell = now() - timedelta(minutes=1)
        session.execute(sa.update(Sitting).values(ends_at=bell))
        session.execute(sa.update(Quiz).values(due_at=bell))  # which releases the solutions
        session.commit()
        server.start()
        press(drill, "Check")
        says(drill, "Correct", ".feedback")
        says(sitting, "tell your instructor")
        assert_accessible(sitting)

        reopen(session, session.scalars(sa.select(Sitting)).one(), now() + timedelta(minutes=10), now())
        session.commit()
        says(sitting, "All answers saved")
        press(sitting, "Review and hand in")
        press(sitting, "Hand in")
        says(sitting, "1 / 2", ".score")
        assert session.scalars(sa.select(Attempt.response)).all() == [RIGHT, RIGHT]
