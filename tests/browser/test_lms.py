"""From an LMS's frame to its gradebook, over HTTP, with Open edX's code as the platform."""

import re
import time
from urllib.parse import urlencode

import pytest
import sqlalchemy as sa
from playwright.sync_api import expect

from tests import quizzes
from tests.browser.accessibility import DESKTOP, assert_accessible_at_both_widths
from tests.clients import PASSWORD
from tests.lms import Lms
from tutor.models import Course, PracticeSet, Site, Sitting
from tutor.quizzes.paper import load_paper

expect.set_options(timeout=30_000)


@pytest.fixture
def lms(server):
    """It is at localhost and the site at 127.0.0.1, which to a browser are different sites."""
    yield (lms := Lms(server.url))
    lms.stop()


def eventually(is_so):
    deadline = time.monotonic() + 90
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_launch_deep_link_sit_and_regrade_through_an_outage(chromium, browser, server, lms, records):
    def new_page():
        return browser.new_context(base_url=server.url, **DESKTOP).new_page()

    def framed(page, *arguments, **options):
        page.goto(f"{lms.url}/course?{urlencode({'url': lms.begin(*arguments, **options)})}")
        return page.frame_locator("iframe")

    admin = new_page()
    admin.goto(re.search(r"/first-admin/\S+", server.output)[0])
    admin.get_by_label("Username").fill("admin")
    admin.locator("[type=password]").fill(PASSWORD)
    admin.keyboard.press("Enter")
    admin.wait_for_url("**/courses/new")
    admin.goto("/admin/lms/new")
    for name, value in lms.details.items():
        admin.locator(f"[name={name}]").fill(value)
    assert_accessible_at_both_widths(admin)
    admin.get_by_role("button", name="Save").click()
    expect(admin.get_by_text("Test LMS is registered")).to_be_visible()
    assert_accessible_at_both_widths(admin)

    other = Lms(server.url)
    admin.get_by_label("Name of the LMS").fill("Another LMS")
    admin.get_by_label("Its addresses").fill(other.url)
    admin.keyboard.press("Enter")
    link = admin.locator("[value*='/lti/register/']").input_value()
    admin.goto(f"{link}?registration_token=leave&openid_configuration={other.url}/configuration")
    assert_accessible_at_both_widths(admin)
    admin.get_by_role("button", name="Register").click()
    expect(admin.get_by_role("heading", name="Registered")).to_be_visible()
    assert_accessible_at_both_widths(admin)
    other.stop()

    lms.enrol("ida_bell", "#Instructor")
    lms.enrol("sam_lee")
    lms.enrol("jo_wu")
    teacher = new_page()
    teacher.goto(lms.begin("ida_bell", "instructor"))
    expect(teacher.get_by_text("Welcome, Ida Bell")).to_be_visible()
    assert_accessible_at_both_widths(teacher)
    teacher.get_by_role("button", name="Start with a new account").click()
    teacher.get_by_label("Time zone").select_option("UTC")
    assert_accessible_at_both_widths(teacher)
    teacher.get_by_role("button", name="Make the course").click()
    teacher.wait_for_url("**/courses/*")
    home, course = teacher.url, records.scalars(sa.select(Course)).one()
    quiz = quizzes.make_quiz(
        records, course, "homework", ["exact-change-from-output"], False, pool_size=1, title="Week 1"
    )

    dialog = teacher.context.new_page()
    frame = framed(dialog, "ida_bell", "instructor", pick=True)
    frame.get_by_label("Week 1").check()
    frame.get_by_role("button", name="Add to the LMS").click()
    expect(frame.get_by_text("Link added")).to_be_visible()

    records.add(PracticeSet(course_id=course.id, questions={"exact-change-from-output": "ratio-for-change"}))
    records.commit()
    frame = framed(dialog, "ida_bell", "instructor", pick=True)
    frame.get_by_label("Practice: ").check()
    frame.get_by_role("button", name="Add to the LMS").click()
    expect(frame.get_by_text("Link added")).to_be_visible()
    teacher.goto(lms.begin("ida_bell", "instructor", link=1))
    expect(teacher.get_by_role("heading", name="Practice set")).to_be_visible()
    assert_accessible_at_both_widths(teacher)
    teacher.get_by_role("button", name="Practise").click()
    teacher.wait_for_url("**/problems/*")

    frame = framed(new_page(), "sam_lee", link=0)
    frame.get_by_role("button", name="Start with a new account").click()
    frame.get_by_role("button", name="Start", exact=True).click()
    expect(frame.get_by_role("button", name="Check")).to_be_visible()
    (sheet,) = load_paper(records, records.scalars(sa.select(Sitting)).one())
    (part,) = sheet.work.variant.parts.values()
    frame.get_by_role("textbox").first.fill(part.wrong_answers()["ratio-for-change"])
    frame.get_by_role("button", name="Check").click()
    eventually(lambda: lms.scores)  # homework is marked as it goes
    frame.get_by_role("button", name="Review and hand in").click()
    frame.get_by_role("button", name="Hand in", exact=True).click()
    eventually(lambda: lms.scores and lms.scores[-1]["activityProgress"] == "Completed")
    assert lms.marks("sam_lee")[-1] == 0

    lms.stop()
    teacher.goto(f"{home}/problems/{sheet.question.problem_id}")
    teacher.get_by_role("link", name=re.compile("Mend this key|regrade")).first.click()
    teacher.get_by_label("Type a new key").check()
    teacher.get_by_label("Formula", exact=True).fill("100*exp(fit.x.coef)")
    teacher.get_by_label("Reason").fill("The lecture used the other convention.")
    teacher.get_by_role("button", name="Preview who gains").click()
    teacher.get_by_role("button", name="Apply the regrade").click()
    expect(teacher.get_by_text("1 gained")).to_be_visible()
    eventually(lambda: "did not answer" in teacher.goto(f"{home}/lms").text())
    expect(teacher.get_by_text("Sam Lee, Week 1: waiting")).to_be_visible()
    expect(teacher.get_by_text("3 listed")).to_be_visible()
    server.stop()
    lms.start()
    server.start()
    assert_accessible_at_both_widths(teacher)
    eventually(lambda: lms.marks("sam_lee")[-1] == quiz.points)

    # Under this name for loopback, over plain http, Chromium drops every cookie in a frame, as Safari may.
    lms.tool_url = f"http://logtutor.test:{server.port}"
    records.execute(sa.update(Site).values(address=lms.tool_url))
    records.commit()
    flags = ["--host-resolver-rules=MAP logtutor.test 127.0.0.1", "--no-proxy-server"]
    with browser.browser_type.launch(executable_path=chromium, args=flags) as strict:
        page = strict.new_page()
        frame = framed(page, "ida_bell", "instructor", pick=True)
        with page.context.expect_page() as opened:
            frame.get_by_role("link", name="Open in a new window").click()
        opened.value.get_by_label("Week 1").check()
        assert_accessible_at_both_widths(opened.value)
        opened.value.get_by_role("button", name="Add to the LMS").click()
        expect(frame.get_by_text("Link added")).to_be_visible()
        assert_accessible_at_both_widths(opened.value)

        page = strict.new_page()
        framed(page, "jo_wu", link=0).get_by_role("link").wait_for()
        for url in (page.frames[1].url, f"{lms.tool_url}/lti/launch"):  # the offer, and a refusal
            page.goto(url)
            assert_accessible_at_both_widths(page)
        with page.context.expect_page() as opened:
            framed(page, "jo_wu", link=0).get_by_role("link", name="Open in a new window").click()
        opened.value.get_by_role("button", name="Start with a new account").click()
        opened.value.get_by_role("button", name="Start", exact=True).click()
        expect(opened.value.get_by_role("button", name="Check")).to_be_visible()
