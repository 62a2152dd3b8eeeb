"""The whole path, with nothing but a browser and the command. CI runs this on the installed wheel too."""

import math
import re

from playwright.sync_api import expect

from tests.clients import PASSWORD

QUESTION = "exact-change-from-output"


def test_a_guest_learns_the_exact_change_signs_up_and_finds_it_all_after_a_restart(page, server):
    page.goto(f"/practice?skill=log-y-slope&question={QUESTION}")
    output = page.locator(".exhibit-console").inner_text()
    slope = float(re.search(r"^\(Intercept\).*\n\S+ +(\S+)", output, re.MULTILINE)[1])
    rule_of_thumb, exact = f"{100 * slope:.3f}%", f"{100 * math.expm1(slope):.3f}%"

    box = page.get_by_role("textbox")
    box.fill(rule_of_thumb)
    box.press("Enter")
    expect(page.locator(".feedback")).to_contain_text(re.compile("rule of thumb", re.IGNORECASE))
    box.fill(exact)
    box.press("Enter")
    expect(page.locator(".feedback")).to_contain_text("Correct")

    page.get_by_role("link", name="Sign up", exact=True).click()
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    expect(page.get_by_role("link", name="ada")).to_be_visible()

    server.stop()
    server.start()

    page.get_by_role("link", name="Progress").click()
    expect(page.get_by_role("link", name="ada")).to_be_visible()
    page.locator('main a[href^="/problems/"]').first.click()
    expect(page.locator(".attempts .typed")).to_have_text([rule_of_thumb, exact])
    assert page.locator(".exhibit-console").inner_text() == output
