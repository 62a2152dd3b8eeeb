"""What every page must pass, in any theme and at any width."""

from axe_playwright_python.base import AXE_SCRIPT, AxeResults

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# The dark theme changes only colours, so only the rules about colour need to run again.
RULES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}
ONLY_VIOLATIONS = {"resultTypes": ["violations"]}  # describing what passes takes most of the time


def faults_of(page):
    page.evaluate("document.fonts.ready")
    page.evaluate(AXE_SCRIPT)
    faults = []
    for theme, rules in RULES.items():
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        violations = page.evaluate(
            "async (rules) => (await axe.run(rules)).violations", rules | ONLY_VIOLATIONS
        )
        if violations:
            faults.append(f"{page.url}, {theme}: {AxeResults({'violations': violations}).generate_report()}")
    if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
        faults.append(f"{page.url} is wider than the screen")
    return faults


def assert_accessible(page):
    faults = faults_of(page)
    assert not faults, "\n".join(faults)


def assert_accessible_at_both_widths(page):
    for device in (PHONE, DESKTOP):
        page.set_viewport_size(device["viewport"])
        assert_accessible(page)
