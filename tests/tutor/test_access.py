"""Every route, tried as every kind of person.

A new route needs a row in ROUTES. A new role needs a name in EVERYONE and a client in `people`. A new
argument in an address needs a value in `arguments`.
"""

from urllib.parse import urlsplit

import pytest
from flask import Flask

from tests.problems import give
from tutor.accounts import links
from tutor.accounts.users import find_user
from tutor.web import access

# The owner is the member whose things the addresses name.
EVERYONE = {"stranger", "guest", "member", "owner", "admin"}
KNOWN = EVERYONE - {"stranger"}
MEMBERS = KNOWN - {"guest"}
OWNER = {"owner"}

ROUTES = {
    "static": EVERYONE,
    "home.front": EVERYONE,
    "home.health": EVERYONE,
    "accounts.sign_up": EVERYONE,
    "accounts.sign_in": EVERYONE,
    "accounts.sign_out": EVERYONE,
    "accounts.account": MEMBERS,
    "accounts.reset_password": EVERYONE,
    "accounts.first_admin": set(),  # not even with a link, once the site has an administrator
    "attempts.preview": OWNER,
    "attempts.exhibit_file": OWNER,
    "drills.skills": EVERYONE,
    "drills.enter": EVERYONE,
    "drills.start": EVERYONE,
    "drills.choose_software": EVERYONE,
    "drills.show": OWNER,
    "drills.answer": OWNER,
    "drills.hint": OWNER,
    "drills.solution": OWNER,
    "progress.overview": EVERYONE,
    "progress.history": KNOWN,
}


@pytest.fixture
def database_kind():
    return "sqlite"


@pytest.fixture
def people(client, guest, member, session):
    people = {"stranger": client, "guest": guest} | {
        name: member(name) for name in ("member", "owner", "admin")
    }
    find_user(session, "admin").is_admin = True
    session.commit()
    return people


@pytest.fixture
def arguments(app, people, session):
    """Values for the arguments in addresses: by name, or by endpoint and name where that is not enough."""
    owner = find_user(session, "owner")
    problem = give(session, "every-kind", owner.id)
    with app.app_context():
        tokens = {
            (purpose, "token"): links.issue(session, purpose, owner).rpartition("/")[2]
            for purpose in links.Purpose
        }
    session.commit()
    return tokens | {
        "version": "any",
        ("static", "name"): "base.css",
        "problem_id": problem.id,
        "variant_id": problem.variant_id,
        "step": 0,
        "number": 1,
        "page": 2,
        ("attempts.preview", "name"): "factor",
        ("attempts.exhibit_file", "name"): "data",
    }


def test_every_route_says_who_may_use_it_and_is_in_the_table(app):
    assert {name for name, view in app.view_functions.items() if hasattr(view, "access")} == set(
        app.view_functions
    )
    assert set(ROUTES) == set(app.view_functions)


def test_a_route_that_does_not_say_is_open_to_nobody():
    app = Flask(__name__)
    access.init_app(app)
    app.add_url_rule("/", "forgetful", lambda: "private")
    assert app.test_client().get("/").status_code == 500


def is_let_in(person, method, path):
    """Afterwards the person has the cookie that they began with. Only signing out makes it useless."""
    cookie = person.get_cookie("logtutor")
    response = person.get(path) if method == "GET" else person.send(path, follow=False)
    person.set_cookie("logtutor", cookie.value if cookie else "")
    return response.status_code not in (403, 404) and urlsplit(response.location or "").path != "/sign-in"


def test_each_route_lets_in_just_those_whom_it_should(app, people, arguments):
    wrong = []
    for rule in sorted(app.url_map.iter_rules(), key=lambda rule: rule.endpoint == "accounts.sign_out"):
        names = rule.arguments - set(rule.defaults or ())
        values = {name: arguments.get((rule.endpoint, name), arguments.get(name)) for name in names}
        path = app.url_map.bind("").build(rule.endpoint, values)
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            let_in = {role for role, person in people.items() if is_let_in(person, method, path)}
            if let_in != ROUTES[rule.endpoint]:
                wrong.append(f"{method} {rule} lets in {sorted(let_in)}")
    assert wrong == []
