"""Axe on every route that answers a GET with a page, so that a new page is checked without being listed."""

from threading import Thread
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests import quizzes
from tests.browser.accessibility import PHONE, faults_of
from tests.tutor.test_access import ROUTES, arguments, database_kind, path_of, people  # noqa: F401

# A page is opened by the first of these to whom it is shown.
READERS = ("stranger", "student", "owner", "instructor", "admin")
# The routes that have nothing to show on this site, each with the test that reaches it.
CHECKED_ELSEWHERE = {
    "accounts.first_admin": "test_course.py",
    "accounts.sign_in_code": "test_two_step.py",
    "two_step.add_app": "test_two_step.py",
    "corrections.problem": "test_reports.py",
    "exports.fill": "test_reports.py",
    "marking.mark": "test_corrections.py",
    **dict.fromkeys(
        ["arriving.arrive", "lti.check_cookie", "lti.launch", "lti.login", "lti.register"], "test_lms.py"
    ),
}


@pytest.fixture
def server(app):
    """In this process, so that it serves the site that the access test builds."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=server.serve_forever).start()
    yield SimpleNamespace(url=f"http://127.0.0.1:{server.port}")
    server.shutdown()


def is_a_page(response):
    return response.mimetype == "text/html" and "attachment" not in response.headers.get(
        "Content-Disposition", ""
    )


@pytest.fixture
def pages(app, session, people, arguments):  # noqa: F811
    """Each page's path, with its reader's cookie."""
    quizzes.run_jobs(session)
    pages, unopened = {}, set()
    for rule in (rule for rule in app.url_map.iter_rules() if "GET" in rule.methods):
        path = path_of(app, rule, arguments)
        for reader in (people[name] for name in READERS if name in ROUTES[rule.endpoint]):
            (response := reader.get(path)).close()  # a download that is left unread keeps its request open
            if response.status_code == 200:
                if is_a_page(response):
                    pages[path] = cookie.value if (cookie := reader.get_cookie("logtutor")) else ""
                break
        else:
            unopened.add(rule.endpoint)
    assert unopened == set(CHECKED_ELSEWHERE), "Give a new route's arguments values that open its page."
    return pages


def test_no_page_has_a_violation_or_overflows_a_phone(pages, new_page, server):
    page, faults = new_page(**PHONE), []
    # The way into a drill sends its own form. Refused, its page stays to be checked.
    page.route(
        "**/practice",
        lambda route: route.fulfill(status=503) if route.request.post_data else route.fallback(),
    )
    for path, cookie in pages.items():
        page.context.add_cookies([{"name": "logtutor", "value": cookie, "url": server.url}])
        assert page.goto(path).ok and page.url == server.url + path
        faults += faults_of(page)
    assert not faults, "\n".join(faults)


def test_on_a_phone_each_tab_is_in_view_when_it_is_current_or_has_the_focus(pages, new_page, server):
    path, cookie = next((path, cookie) for path, cookie in pages.items() if "/students" in path)
    page = new_page(**PHONE)
    page.context.add_cookies([{"name": "logtutor", "value": cookie, "url": server.url}])
    page.goto(path)
    expect(page.locator(".sub-tabs > [aria-current]")).to_be_in_viewport(ratio=0.99)
    page.locator(".course-name a").focus()
    for tab in page.locator(".course-tabs > a").all():
        page.keyboard.press("Tab")
        expect(tab).to_be_focused()
        expect(tab).to_be_in_viewport(ratio=0.99)
