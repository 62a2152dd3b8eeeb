"""Quizzes in a real browser: from the first start to a student's review, and through every kind of mishap."""

import re
from datetime import timedelta
from uuid import uuid4

import pytest
import sqlalchemy as sa
from playwright.sync_api import expect

from tests.browser.accessibility import PHONE, assert_accessible
from tests.browser.steps import press
from tests.clients import PASSWORD
from tests.quizzes import DAY, RIGHT
from tutor.courses.catalogue import new_join_code
from tutor.models import (
    BrowserSession,
    Course,
    Membership,
    Quiz,
    QuizItem,
    QuizKind,
    Reveal,
    Role,
    Sitting,
    now,
)
from tutor.quizzes import pools
from tutor.quizzes.building import editing

expect.set_options(timeout=30_000)


@pytest.fixture
def questions():
    return ["exact-change", "two-parts"]


@pytest.fixture
def exam(request, new_page, records, known_questions, questions):
    """A phone on which a new student has started an exam whose answers are known."""
    course = Course(title="Logs", time_zone="UTC", starts_on=now().date(), join_code=new_join_code())
    records.add(course)
    records.flush()
    marks = getattr(request, "param", Reveal.HAND_IN)
    settings = {"due_at": now() + DAY, "shuffle": False, "pool_size": 1, "marks": marks}
    quiz = editing.create_quiz(records, course, QuizKind.EXAM, **settings)
    editing.add_items(records, quiz, [QuizItem(question=question) for question in questions])
    pools.add_hands(records, quiz, quiz.items)  # here, since the server's bank lacks these questions
    editing.publish(records, quiz, now())
    records.commit()
    page = new_page(**PHONE)
    page.username = join(page, course.join_code)
    page.get_by_role("link", name="Open").click()
    page.get_by_role("button", name="Start").click()
    says(page, "All answers saved")
    return page


def join(page, code):
    page.goto(f"/join/{code}")
    page.locator("[name=name]").fill("Sam Lee")
    page.get_by_label("Username").fill(username := f"s{uuid4().hex[:8]}")
    page.locator("[type=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    return username


def sign_in(page, username):
    page.get_by_label("Username").fill(username)
    page.locator("[type=password]").fill(PASSWORD)
    press(page, "Sign in")


def box(page, part):
    return page.locator(f"[data-preview][name$=-{part}]")


def says(page, status):
    expect(page.locator("#save-status")).to_contain_text(status)


def hand_in(page):
    page.get_by_role("button", name="Review and hand in").click()
    page.wait_for_url("**/hand-in")
    page.get_by_role("button", name="Hand in").click()
    return page.locator(".score")


def test_from_the_first_start_to_a_quiz_that_a_student_takes(server, new_page):
    page = new_page(timezone_id="America/Chicago")
    page.goto(re.search(r"\S+/first-admin/\S+", server.output)[0])
    page.get_by_label("Username").fill("ida")
    page.locator("[type=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_label("Course title").fill("STAT 301")
    page.get_by_label("Your name").fill("Ida Ito")
    page.keyboard.press("Enter")
    code = page.locator("[data-join-code]").inner_text()
    page.get_by_role("link", name="Make a quiz").click()
    assert_accessible(page)
    page.locator("[name=skills][value=log-y-slope]").check()
    page.get_by_label("Questions", exact=True).fill("2")
    page.get_by_role("button", name="Make the quiz").click()
    quiz = page.url
    page.get_by_label("for item 1").fill("3")
    page.get_by_role("link", name="Add from the bank").focus()
    expect(page.locator("#size")).to_have_text("2 questions, 4 points")
    held = []
    page.route("**/builder.js", lambda route: held.append(route), times=1)  # a slow connection
    page.get_by_role("link", name="Add from the bank").click()
    page.get_by_label("Words").fill("exact-change-from-output")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.locator("#found")).to_contain_text(re.compile("^1 question found"))
    page.locator("[data-sample] > summary").click()
    expect(page.locator(".prompt")).to_contain_text("exact")
    page.locator("[data-add] button").click()
    expect(page.locator("#found")).to_contain_text("3 questions, 5 points")
    assert_accessible(page)
    page.get_by_role("link", name="Done").click()
    page.get_by_role("button", name="Publish").click()

    phone = new_page(**PHONE)
    join(phone, code)
    for step in [phone.get_by_role("link", name="Open"), phone.get_by_role("button", name="Start")]:
        step.wait_for()
        assert_accessible(phone)
        step.click()
    last = phone.locator("#question-3")
    last.get_by_role("textbox").fill("-9999")
    last.get_by_role("button", name="Check").click()
    expect(last).to_contain_text("2 tries left")
    last.get_by_role("button", name="Hint").click()
    expect(last).to_contain_text("Hint 1")
    phone.get_by_text("Calculator").click()
    phone.get_by_label("Calculation").fill("100(e^0.2 - 1)")
    expect(phone.locator("#calculated")).to_contain_text("= 22.14027582")
    assert_accessible(phone)
    phone.get_by_text("Calculator").click()
    last.get_by_role("textbox").fill("3 +")
    phone.get_by_role("button", name="Review and hand in").click()
    expect(phone.get_by_text("1 answer cannot be read")).to_be_visible()
    assert_accessible(phone)
    phone.get_by_role("button", name="Hand in").click()
    expect(phone.locator(".score")).to_have_text("0 / 5")
    assert_accessible(phone)

    page.set_viewport_size(PHONE["viewport"])
    for path in ["", "/settings", "/dates", "/outage", "/students"]:
        page.goto(quiz + path)
        assert_accessible(page)
    page.get_by_role("link", name="Lee, Sam").click()
    assert_accessible(page)


def test_an_exam_survives_a_lost_connection_a_closed_tab_and_a_server_restart(exam, server):
    context, address = exam.context, exam.url
    context.set_offline(True)
    box(exam, "change").fill(RIGHT)
    says(exam, "No connection")
    exam.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(address)
    expect(box(page, "change")).to_have_value(RIGHT)
    says(page, "All answers saved")

    server.stop()
    box(page, "factor").fill("1.25")
    says(page, "No connection")
    box(page, "price").fill("100")
    page.get_by_role("button", name="Review and hand in").click()
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    server.start()
    says(page, "All answers saved")
    expect(hand_in(page)).to_have_text("2 / 2")


@pytest.mark.parametrize("exam", [Reveal.AT_ONCE], indirect=True)
def test_buttons_pressed_during_a_slow_check_each_take_their_turn(exam):
    held = []
    exam.route(exam.url, lambda route: held.append(route), times=1)
    box(exam, "change").fill(RIGHT)
    box(exam, "factor").fill("1.25")
    exam.get_by_role("button", name="Check , question 1").click()
    while not held:
        exam.wait_for_timeout(50)
    exam.get_by_role("button", name="Check , question 2").click()
    exam.get_by_role("button", name="Review and hand in").click()
    held[0].continue_()
    exam.get_by_role("link", name="Back to the questions").click(timeout=10_000)
    expect(exam.locator(".feedback.correct")).to_have_count(2)


def test_an_expired_sign_in_loses_nothing(exam, records):
    records.execute(sa.delete(BrowserSession))
    records.commit()
    exam.context.clear_cookies()
    box(exam, "change").fill(RIGHT)
    says(exam, "signed out")
    exam.locator("#save-status").get_by_role("link").click()
    sign_in(exam, exam.username)
    expect(box(exam, "change")).to_have_value(RIGHT)
    expect(hand_in(exam)).to_have_text("1 / 2")


@pytest.mark.parametrize("exam", [Reveal.AT_ONCE], indirect=True)
def test_checking_and_handing_in_go_on_after_signing_out_and_in_from_another_tab(exam):
    def try_while_signed_out_and_then_in(button):
        other.goto("/courses")
        press(other, "Sign out")
        button.click()
        expect(exam.get_by_role("alert")).to_contain_text("You are signed out")
        other.goto("/sign-in")
        sign_in(other, exam.username)
        button.click()

    other = exam.context.new_page()
    with exam.expect_response("**/answers"):
        box(exam, "change").fill(RIGHT)
    try_while_signed_out_and_then_in(exam.get_by_role("button", name="Check , question 1"))
    expect(exam.locator(".feedback.correct")).to_be_visible()
    press(exam, "Review and hand in")
    try_while_signed_out_and_then_in(exam.get_by_role("button", name="Hand in"))
    expect(exam.locator(".score")).to_have_text("1 / 2")


@pytest.mark.parametrize("questions", [["every-kind"]])
def test_going_back_shows_the_choices_that_are_saved_and_not_earlier_ones(exam):
    def choose_and_leave(index):
        exam.get_by_role("radio").nth(index).check()
        exam.get_by_role("checkbox").first.set_checked(not index)
        exam.locator("select[name$=-scale]").select_option(index=index + 1)
        chosen = shown()
        press(exam, "Review and hand in")
        return chosen

    def shown():
        return exam.locator("[data-answer] :checked").evaluate_all("all => all.map((each) => each.value)")

    choose_and_leave(0)
    press(exam, "Back to the questions", "link")
    latest = choose_and_leave(1)
    for _ in range(3):
        exam.go_back()
    says(exam, "All answers saved")
    assert shown() == latest


def test_the_builder_says_when_the_site_has_not_taken_a_change(exam, records):
    place = records.scalar(sa.select(Membership).order_by(Membership.id.desc()).limit(1))
    place.role = Role.INSTRUCTOR
    records.commit()
    quiz = records.scalar(sa.select(Quiz.id).where(Quiz.course_id == place.course_id))
    exam.goto(f"/courses/{place.course_id}/quizzes/{quiz}")
    points = exam.get_by_label("for item 1")
    exam.route("**/items", lambda route: route.fulfill(status=502), times=1)
    points.fill("3")
    points.blur()
    expect(exam.get_by_role("alert")).to_contain_text("The points are not saved")
    points.press("Enter")
    expect(exam.locator("#size")).to_have_text("2 questions, 4 points")

    press(exam, "Add from the bank", "link")
    exam.context.set_offline(True)
    exam.locator("[data-add] button").first.click()
    expect(exam.get_by_role("alert")).to_contain_text("may not have been added")


def test_a_device_that_was_offline_does_not_undo_later_work_on_another(exam, new_page):
    other = new_page(storage_state=exam.context.storage_state())
    other.clock.set_system_time(now() - DAY)  # its own clock has no say
    exam.context.set_offline(True)
    box(exam, "change").fill("5")
    box(exam, "factor").fill("1.25")
    says(exam, "No connection")
    other.goto(exam.url)
    says(other, "All answers saved")
    with other.expect_response("**/answers"):
        box(other, "change").fill(RIGHT)
    exam.context.set_offline(False)
    expect(box(exam, "change")).to_have_value(RIGHT)
    expect(hand_in(other)).to_have_text("1.5 / 2")


def test_when_time_ends_the_page_shows_what_was_saved_and_what_was_not(exam, records):
    with exam.expect_response("**/answers"):
        box(exam, "change").fill(RIGHT)
    exam.context.set_offline(True)
    box(exam, "factor").fill("1.25")
    sitting = records.scalar(sa.select(Sitting).order_by(Sitting.id.desc()).limit(1))
    sitting.ends_at = sitting.quiz.due_at = now() - timedelta(minutes=1)
    records.commit()
    exam.context.set_offline(False)
    expect(exam.get_by_role("heading", name="Time ran out")).to_be_visible()
    expect(exam.locator(".score")).to_have_text("1 / 2")
    expect(exam.locator("#unsent li")).to_have_text("Question 2: 1.25")


def test_an_exam_can_be_taken_without_javascript(exam, new_page, records):
    page = new_page(storage_state=exam.context.storage_state(), java_script_enabled=False)
    page.goto(exam.url)
    box(page, "change").fill(RIGHT)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    box(page, "factor").fill("1.25")
    expect(hand_in(page)).to_have_text("1.5 / 2")
