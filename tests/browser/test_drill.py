import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import DESKTOP, PHONE, assert_accessible


def test_a_drill_by_keyboard_alone(page, open_problem):
    open_problem(page)
    expect(page.get_by_role("textbox")).to_be_focused()
    page.keyboard.type("100(e^0.2)")
    expect(page.locator(".preview math")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("#announcer")).to_contain_text("Not right")

    for stop in ("Read the lesson", "Check", "Hint"):
        page.keyboard.press("Tab")
        expect(page.locator(":focus")).to_contain_text(stop)
    page.keyboard.press("Enter")
    expect(page.locator("#hint-1")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Control+a")
    page.keyboard.type("22.1\n")
    expect(page.get_by_role("button", name="Next problem")).to_be_focused()
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Check")).to_be_visible()


def test_after_a_right_answer_the_focus_is_in_view(new_page, open_problem):
    page = open_problem(new_page(viewport={"width": 1280, "height": 300}))
    page.get_by_role("textbox").fill("22.1")
    page.keyboard.press("Enter")
    expect(page.locator("#next:focus")).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize("scripts", [True, False])
def test_reloading_going_back_and_double_clicking_count_once(new_page, open_problem, scripts):
    page = open_problem(new_page(java_script_enabled=scripts))
    page.get_by_role("textbox").fill("20")
    page.get_by_role("button", name="Check").dblclick()
    expect(page.locator(".feedback")).to_contain_text("Nearly")
    page.reload()
    page.go_back()
    page.go_forward()
    page.get_by_role("textbox").fill("22.1")
    page.get_by_role("textbox").press("Enter")
    expect(page.locator(".attempts .typed")).to_have_text(["20", "22.1"])


def test_a_lost_connection_loses_nothing(page, open_problem):
    open_problem(page)
    page.context.set_offline(True)
    page.keyboard.type("22.1\n")
    expect(page.locator("#answer-notice")).to_contain_text("could not be reached")
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    expect(page.locator(".feedback")).to_contain_text("Correct")


def test_a_phone_has_keys_for_maths(new_page, open_problem):
    page = open_problem(new_page(**PHONE))
    page.get_by_role("textbox").tap()
    for key in ("−", "exp", "ln"):
        page.get_by_role("button", name=key, exact=True).tap()
    page.keyboard.type("2")
    page.get_by_role("button", name="^").tap()
    page.keyboard.type("3")
    expect(page.get_by_role("textbox")).to_have_value("-exp(ln(2^3))")
    expect(page.locator(".preview math")).to_be_visible()


def test_each_line_of_working_has_its_own_preview(page, open_problem):
    open_problem(page, "every-kind")
    page.get_by_role("textbox", name="Working").fill("ln(u^2) + ln(v)\n= ln(v) + ln(u^2)\n2 In(u) + ln(v)")
    first, second = (page.locator(".reading").nth(index) for index in (0, 1))
    expect(first.locator("mtr")).to_have_count(2)
    expect(second).to_contain_text("Line 3")
    expect(second.locator("mark")).to_have_text("I")


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_problem_is_accessible_in_every_state(new_page, open_problem, device):
    page = open_problem(new_page(**device), "every-kind")
    page.get_by_role("textbox", name="Factor").fill("1.22")
    page.get_by_role("textbox", name="lower end").fill("10.5")
    page.get_by_role("textbox", name="upper end").fill("30")
    page.get_by_role("textbox", name="Expanded").fill("ln(u) +")
    page.get_by_role("checkbox").nth(1).check()
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".feedback")).to_have_count(3)
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#hint-1")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Show solution").click()
    expect(page.locator("#solution")).to_be_focused()
    assert_accessible(page)


def test_the_other_pages_are_accessible(new_page, open_problem):
    page = open_problem(new_page(**PHONE))
    page.get_by_role("textbox").fill("20")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".feedback")).to_be_visible()
    for path in ("/", "/skills", "/progress", "/history", "/absent", "/sign-in", "/sign-up"):
        page.goto(path)
        assert_accessible(page)
    page.get_by_label("Username").fill("not a username")
    page.get_by_label("Password").fill("plum kettle orbit")
    page.get_by_role("button", name="Sign up").click()
    expect(page.get_by_role("alert")).to_be_visible()
    assert_accessible(page)
