"""What a person does on any page."""


def press(page, name, role="button"):
    """Returns once the next page has loaded."""
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()
