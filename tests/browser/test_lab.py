import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import DESKTOP, PHONE, assert_accessible

CSV = "pay,years at work\n" + "".join(f"{10 * 1.1**i + i % 3:.2f},{i}\n" for i in range(40))


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_scenario_is_accessible_and_its_plots_follow_the_theme(new_page, device):
    page = new_page(**device, color_scheme="dark")
    page.goto("/")
    page.get_by_role("link", name="Lab", exact=True).click()
    assert_accessible(page)
    with page.expect_navigation(url="**/scenarios/*"):
        page.get_by_role("button", name="Open the scenario").click()
    plots = page.locator("img").evaluate_all("all => all.map(plot => [plot.naturalWidth, plot.currentSrc])")
    assert len(plots) == 12
    assert all(width and address.endswith("theme=dark") for width, address in plots)
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    assert_accessible(page)


def test_an_upload_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/lab")
    file = {"name": "pay.csv", "mimeType": "text/csv", "buffer": CSV.encode()}
    page.get_by_label("CSV, Excel or Stata file").set_input_files(file)
    page.get_by_role("button", name="Upload").click()
    page.get_by_label("Outcome", exact=True).select_option("pay")
    page.get_by_label("Predictor", exact=True).select_option("years at work")
    page.get_by_role("button", name="Fit the models").click()
    expect(page.locator("#results")).to_contain_text("is zero on line 2")

    page.get_by_label("Leave out unusable rows").check()
    page.get_by_label("Standard errors").select_option("robust")
    page.get_by_role("button", name="Fit the models").click()
    expect(page.locator("#results")).to_contain_text("Left out 1 of 40 rows")

    page.get_by_role("link", name="Type a formula instead").click()
    page.get_by_label("Formula").fill("log2(pay) ~ years at work")
    page.keyboard.press("Enter")
    expect(page.locator("section", has_text="As typed").locator("pre")).to_contain_text("vcovHC")
