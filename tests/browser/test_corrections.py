"""A student queries a mark, a TA marks by keyboard and proposes a regrade, and the instructor applies it."""

import sqlalchemy as sa
from playwright.sync_api import expect

from tests import quizzes
from tests.browser.accessibility import DESKTOP, assert_accessible_at_both_widths
from tests.clients import PASSWORD
from tutor.courses.catalogue import new_join_code
from tutor.models import Course, Membership, Role, now
from tutor.quizzes.paper import load_paper

expect.set_options(timeout=30_000)


def test_a_query_a_written_mark_and_a_regrade(new_page, records):
    course = Course(title="Logs", time_zone="UTC", starts_on=now().date(), join_code=new_join_code())
    records.add(course)
    records.commit()

    def join(name, role):
        page = new_page(**DESKTOP)
        page.goto(f"/join/{course.join_code}")
        page.locator("[name=name]").fill(name)
        page.get_by_label("Username").fill(name.split()[0].lower())
        page.locator("[type=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(f"**/courses/{course.id}")
        place = records.scalars(sa.select(Membership).where(Membership.name == name)).one()
        place.role, place.all_sections = role, role is Role.TA
        records.commit()
        return page, place

    (instructor, _), (ta, _) = join("Ida Instructor", Role.INSTRUCTOR), join("Tam Assistant", Role.TA)
    student, place = join("Sam Lee", Role.STUDENT)
    quiz = quizzes.make_quiz(records, course, "homework", ["write-up-a-slope"], fill=False, pool_size=1)
    sitting = quizzes.start(records, quiz, place)
    parts = load_paper(records, sitting)[0].work.variant.parts
    home = f"/courses/{course.id}"

    student.goto(f"{home}/sittings/{sitting.id}")
    student.get_by_label("Exact percent change").fill(parts["change"].wrong_answers()["ratio-for-change"])
    student.get_by_label("Your report").fill(f"{parts['sentence'].answer()} So the one causes the other.")
    student.get_by_role("button", name="Check").click()
    expect(student.locator(".feedback").get_by_text("To be marked", exact=True)).to_be_visible()
    assert_accessible_at_both_widths(student)
    student.get_by_role("link", name="Query this mark").click()
    student.get_by_label("Why do you think").fill("The lecture gave it as a percent of the old value.")
    assert_accessible_at_both_widths(student)
    student.get_by_role("button", name="Send the query").click()
    expect(student.get_by_text("Waiting for a reply")).to_be_visible()

    ta.goto(home)
    ta.get_by_role("link", name="2 things wait in your queue").click()
    assert_accessible_at_both_widths(ta)
    ta.get_by_role("link", name="Mark 1 answer").click()
    expect(ta.locator("#tally")).to_have_text("0 of 5")
    assert "Sam" not in ta.content()
    ta.keyboard.type("a5kcMind the word causes.")
    expect(ta.locator("#tally")).to_have_text("4 of 5")
    assert_accessible_at_both_widths(ta)
    ta.keyboard.press("Control+Enter")
    ta.get_by_role("link", name="Sam Lee").click()
    assert_accessible_at_both_widths(ta)
    ta.get_by_label("Reply").fill("It did. I will ask for a regrade.")
    ta.get_by_role("button", name="Send the reply").click()
    expect(ta.get_by_text("Nothing waits for you")).to_be_visible()

    ta.goto(f"{home}/problems/{sitting.questions[0].problem_id}")
    ta.get_by_role("link", name="Propose a regrade").click()
    ta.get_by_label("Type a new key").check()
    ta.get_by_label("Formula", exact=True).fill("100*exp(x.step*fit.x.coef)")
    ta.get_by_label("Reason").fill("The lecture used the other convention.")
    assert_accessible_at_both_widths(ta)
    ta.get_by_role("button", name="Preview who gains").click()
    expect(ta.get_by_text("1 would gain")).to_be_visible()
    ta.get_by_role("button", name="Propose it").click()
    expect(ta.get_by_text("in the instructors' queue")).to_be_visible()

    instructor.goto(f"{home}/marking")
    instructor.get_by_role("link", name="Write up a slope").click()
    assert_accessible_at_both_widths(instructor)
    instructor.get_by_role("button", name="Apply the regrade").click()
    expect(instructor.get_by_text("1 gained")).to_be_visible()
    instructor.get_by_role("link", name="Lee, Sam").click()
    instructor.get_by_text("Override or excuse question 1").click()
    assert_accessible_at_both_widths(instructor)

    student.goto(home)
    student.locator(".notice", has_text="news about your mark").get_by_role("link").click()
    expect(student.get_by_text("Regraded by Ida Instructor: 0.4 to 0.9 of 1")).to_be_visible()
    expect(student.get_by_text("I will ask for a regrade.")).to_be_visible()
    assert_accessible_at_both_widths(student)
    student.get_by_role("link", name="See the question").first.click()
    expect(student.get_by_text("Mind the word causes.")).to_be_visible()
    assert_accessible_at_both_widths(student)
