"""Fixtures for any test: a site on each database, people who use it, a real server and a real browser.

app       the application on an empty database; the test runs once on SQLite and once on PostgreSQL
session   a database session of the test's own
client    a stranger's browser without JavaScript (see tests/clients.py); `new_client()` makes more
guest     a client that has a guest's row; tests/problems.py sets it problems with known answers
member    `member("ada")` is a client that has signed up
classroom a course with an instructor, a TA and two students (see tests/classroom.py)
server    `logtutor serve` in another process, shared by a module; `start_server` makes others
page      a Chromium page that fails the test on a script error, a policy violation or another host
"""

import os
import shutil
import threading
from uuid import uuid4

import pytest

# The tests' settings are their own, whatever the developer's shell or `make` has set.
for name in [name for name in os.environ if name.startswith("LOGTUTOR_") and "_TEST_" not in name]:
    del os.environ[name]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skip_in_ci((yield))


def _fail_skip_in_ci(report):
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _no_stray_job_threads():
    """They never end, and would now and then take a job from a later test on the same database."""
    before = set(threading.enumerate())
    yield
    strays = [each for each in set(threading.enumerate()) - before if each.name.endswith(" jobs")]
    assert not strays, "Set `testing` on an application that a test makes."


@pytest.fixture(scope="session")
def new_database(tmp_path_factory):
    """`new_database(kind)` gives the settings of a site whose database is empty and no other run's."""
    import psycopg
    import sqlalchemy as sa

    from tutor.settings import Settings

    server_url = os.environ.get("LOGTUTOR_TEST_POSTGRESQL", "postgresql:///postgres")
    made = []

    def make(kind):
        data = tmp_path_factory.mktemp("site") / "data"
        if kind == "sqlite":
            return Settings(data=data)
        name = f"logtutor_test_{uuid4().hex}"
        try:
            connection = psycopg.connect(server_url, autocommit=True, connect_timeout=5)
        except psycopg.OperationalError:
            pytest.skip("PostgreSQL is not running here")
        with connection:
            connection.execute(f"CREATE DATABASE {name}")
        made.append(name)
        url = sa.make_url(server_url).set(database=name).render_as_string(hide_password=False)
        return Settings(data=data, database_url=url)

    yield make
    for name in made:
        with psycopg.connect(server_url, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def _apps():
    return {}


@pytest.fixture(params=["sqlite", "postgresql"])
def database_kind(request):
    """A module that has no use for both overrides this fixture to return "sqlite"."""
    return request.param


@pytest.fixture
def app(database_kind, _apps, new_database, monkeypatch):
    from argon2 import PasswordHasher

    from tutor.accounts import passwords
    from tutor.app import create_app
    from tutor.db import db
    from tutor.migrate import migrate
    from tutor.models import Base

    monkeypatch.setattr(passwords, "HASHER", PasswordHasher(time_cost=1, memory_cost=8, parallelism=1))
    if database_kind not in _apps:
        settings = new_database(database_kind)
        migrate(settings)
        _apps[database_kind] = create_app(settings)
        _apps[database_kind].testing = True
    app = _apps[database_kind]
    with app.app_context():
        for table in reversed(Base.metadata.sorted_tables):
            if table.name != "site":
                db.session.execute(table.delete())
        db.session.commit()
    return app


@pytest.fixture
def session(app):
    from tutor.db import db

    with app.app_context():
        session = db.sessionmaker()
    with session:
        yield session


@pytest.fixture
def new_client(app):
    from tests.clients import Client

    return lambda: Client(app)


@pytest.fixture
def client(new_client):
    return new_client()


@pytest.fixture
def guest(new_client):
    client = new_client()
    client.send("/software", style="r")
    return client


@pytest.fixture
def member(new_client):
    return lambda username, **fields: new_client().sign_up(username, **fields)


@pytest.fixture
def classroom(session, member):
    from tests.classroom import Classroom

    return Classroom(session, member)


@pytest.fixture
def known_questions(monkeypatch):
    """Courses set their quizzes from tests/tutor/questions. See tests/quizzes.py."""
    from tests.quizzes import known_bank

    monkeypatch.setattr("tutor.courses.bank.builtin", known_bank)


@pytest.fixture(scope="module")
def start_server(new_database):
    from tests.servers import Server

    servers = []

    def start(settings=None, **options):
        servers.append(Server(settings or new_database("sqlite"), **options))
        return servers[-1].start()

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="module")
def server(start_server):
    return start_server()


@pytest.fixture(scope="module")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    return path or pytest.skip("Chromium is not installed")


@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser, server):
    """`new_page(**options)` takes Playwright's options for a context, such as viewport and color_scheme."""
    contexts, faults = [], []

    def make(**options):
        contexts.append(browser.new_context(base_url=server.url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(server.url) or faults.append(sent.url))
        return page

    yield make
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
