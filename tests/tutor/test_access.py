"""Every route, tried as every kind of person.

A new route needs a row in ROUTES. A new role needs a name in EVERYONE and a client in `people`. A new
argument in an address needs a value in `arguments`.
"""

import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from flask import Flask

from question_bank.generation import draw
from tests import corrections, quizzes
from tests.classroom import Classroom, handed_out
from tests.problems import give
from tutor.accounts import links
from tutor.accounts.users import find_user
from tutor.authoring import revisions
from tutor.db import database_url
from tutor.handouts import making
from tutor.lab.uploads import keep_upload
from tutor.models import (
    DraftVariant,
    FileKind,
    LmsCourse,
    MarkQuery,
    Platform,
    PracticeSet,
    SavedComment,
    StudySession,
    now,
)
from tutor.web import access

# The owner is the member whose things the addresses name.
# In a course, they name a student of the TA's section. Only the first instructor may also make courses.
INSTRUCTORS = {"instructor", "co_instructor"}
STAFF = INSTRUCTORS | {"ta", "other_ta"}
IN_COURSE = STAFF | {"student", "other_student"}
DROPPED = {"dropped_student", "dropped_instructor"}
ELSEWHERE = {"instructor_elsewhere", "student_elsewhere"}
EVERYONE = {"stranger", "guest", "member", "owner", "admin"} | IN_COURSE | DROPPED | ELSEWHERE
KNOWN = EVERYONE - {"stranger"}
MEMBERS = KNOWN - {"guest"}
OWNER = {"owner"}
ADMIN = {"admin"}
THEIR_STAFF = STAFF - {"other_ta"}

ROUTES = {
    "static": EVERYONE,
    "home.front": EVERYONE,
    "home.health": EVERYONE,
    "accounts.sign_up": EVERYONE,
    "accounts.sign_in": EVERYONE,
    "accounts.sign_in_code": set(),  # only a browser that has just given a password
    "accounts.sign_out": EVERYONE,
    "accounts.account": MEMBERS,
    "accounts.change_email": MEMBERS,
    "accounts.forgot_password": EVERYONE,
    "accounts.reset_password": EVERYONE,
    "accounts.first_admin": set(),  # not even with a link, once the site has an administrator
    "devices.index": MEMBERS,
    "two_step.index": MEMBERS,
    "two_step.add_app": MEMBERS,
    "personal_data.own": KNOWN,
    "personal_data.anyones": ADMIN,
    "upkeep.end_sessions": ADMIN,
    "upkeep.change_job": ADMIN,
    "admin.index": ADMIN,
    "admin.set_rights": ADMIN,
    "admin.password_link": ADMIN,
    "admin.turn_off_two_step": ADMIN,
    "admin.instructor_link": ADMIN,
    "admin.join_course": ADMIN,
    "courses.index": MEMBERS,
    "courses.new": {"admin", "instructor", "instructor_elsewhere"},
    "courses.home": IN_COURSE,
    "courses.copy": {"instructor"},
    "course_settings.details": INSTRUCTORS,
    "course_settings.marking": INSTRUCTORS,
    "course_settings.join_code": INSTRUCTORS,
    "course_settings.save_section": INSTRUCTORS,
    "course_settings.delete_section": INSTRUCTORS,
    "course_settings.archive": INSTRUCTORS,
    "course_settings.delete": INSTRUCTORS,
    "people.index": STAFF,
    "people.invite_all": STAFF,
    "people.person": THEIR_STAFF,
    "people.invite_one": THEIR_STAFF,
    "people.password_link": THEIR_STAFF,
    "people.add": INSTRUCTORS,
    "people.edit": INSTRUCTORS,
    "people.change_several": INSTRUCTORS,
    "people.change_standing": INSTRUCTORS,
    "rosters.upload": INSTRUCTORS,
    "rosters.preview": INSTRUCTORS,
    "rosters.matches": INSTRUCTORS,
    "joining.by_code": EVERYONE - DROPPED,
    "joining.enter_code": EVERYONE,
    "joining.invitation": EVERYONE,
    "joining.teach": EVERYONE,
    "joining.reset_password": EVERYONE,
    "bank.index": STAFF,
    "bank.sample": STAFF,
    "bank.sample_file": STAFF,
    "bank.add": INSTRUCTORS,
    "quizzes.index": STAFF,
    "quizzes.show": IN_COURSE,
    "quizzes.preview": STAFF,
    "quizzes.new": INSTRUCTORS,
    "quizzes.arrange": INSTRUCTORS,
    "quizzes.add_from_skills": INSTRUCTORS,
    "quizzes.change": INSTRUCTORS,
    "quiz_settings.settings": INSTRUCTORS,
    "quiz_settings.dates": INSTRUCTORS,
    "quiz_settings.outage": INSTRUCTORS,
    "handouts.index": INSTRUCTORS,
    "handouts.pages": INSTRUCTORS,
    "handouts.download": INSTRUCTORS,
    "handouts.delete": INSTRUCTORS,
    "quiz_students.index": STAFF,
    "quiz_students.student": THEIR_STAFF,
    "quiz_students.extend": INSTRUCTORS,
    "quiz_students.reopen": INSTRUCTORS,
    "quiz_students.release": INSTRUCTORS,
    "authoring.index": INSTRUCTORS,
    "authoring.new_question": INSTRUCTORS,
    "authoring.change": INSTRUCTORS,
    "authoring.new_quiz": INSTRUCTORS,
    "authoring.export": INSTRUCTORS,
    "authoring.import_files": INSTRUCTORS,
    "authoring_data.describe": INSTRUCTORS,
    "authoring_editor.edit": INSTRUCTORS,
    "authoring_editor.send": INSTRUCTORS,
    "authoring_editor.history": INSTRUCTORS,
    "authoring_editor.restore": INSTRUCTORS,
    "authoring_previews.draw": INSTRUCTORS,
    "authoring_previews.try_answers": {"instructor"},
    "authoring_previews.reading": {"instructor"},
    "authoring_previews.exhibit_file": {"instructor"},
    "covers.show": IN_COURSE,
    "covers.start": IN_COURSE - STAFF,
    "sittings.show": {"student"},
    "sittings.send": {"student"},
    "sittings.save": {"student"},
    "sittings.hand_in": {"student"},
    "sittings.calculator": {"student"},
    "sittings.preview": {"student"},
    "sittings.exhibit_file": {"student"},
    "corrections.student": THEIR_STAFF,
    "corrections.problem": THEIR_STAFF,
    "corrections.exhibit_file": THEIR_STAFF,
    "corrections.override_quiz": THEIR_STAFF,
    "corrections.override_question": THEIR_STAFF,
    "corrections.reply": THEIR_STAFF,
    "corrections.query": {"student"},
    "corrections.mine": IN_COURSE,
    "marking.queue": STAFF,
    "marking.mark": THEIR_STAFF,
    "marking.forget_comment": STAFF,
    "regrades.index": STAFF,
    "regrades.new": STAFF,
    "regrades.show": STAFF,
    "regrades.advance": THEIR_STAFF,  # a TA's own draft
    "regrades.apply": INSTRUCTORS,
    "regrades.undo": INSTRUCTORS,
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
    "drills.open_steps": OWNER,
    "drills.answer_step": OWNER,
    "lessons.index": EVERYONE,
    "lessons.show": EVERYONE,
    "lessons.explore": EVERYONE,
    "drills.end_session": OWNER,
    "progress.summary": OWNER,
    "progress.skill": EVERYONE,
    "progress.mistakes": KNOWN,
    "lti.jwks": EVERYONE,
    "lti.login": EVERYONE,
    "lti.check_cookie": EVERYONE,
    "lti.launch": EVERYONE,
    "lti.register": EVERYONE,
    "arriving.arrive": EVERYONE,
    "platforms.index": ADMIN,
    "platforms.edit": ADMIN,
    "platforms.accept_deployment": ADMIN,
    "platforms.remove": ADMIN,
    "platforms.rotate_keys": ADMIN,
    "lms.index": STAFF,
    "lms.resend": STAFF,
    "lms.sync": INSTRUCTORS,
    "lms.change_columns": INSTRUCTORS,
    "lms.settle": INSTRUCTORS,
    "lms.unlink": INSTRUCTORS,
    "lms.practice_set": IN_COURSE,
    "lab.front": EVERYONE,
    "lab.scenario": EVERYONE,
    "lab.upload": EVERYONE,
    "lab.table": OWNER,
    "lab.delete": OWNER,
    "progress.overview": EVERYONE,
    "progress.history": KNOWN,
    "grades.own": IN_COURSE,
    "reports.briefing": STAFF,
    "reports.mistake": STAFF,
    "reports.heat_map": STAFF,
    "reports.set_practice": STAFF,
    "reports.withdraw_practice": THEIR_STAFF,
    "reports.gradebook": STAFF,
    "reports.student": THEIR_STAFF,
    "reports.weights": INSTRUCTORS,
    "reports.place_quizzes": INSTRUCTORS,
    "reports.quizzes": STAFF,
    "reports.quiz": STAFF,
    "reports.live": STAFF,
    "reports.question": STAFF,
    "reports.question_answers": STAFF,
    "exports.index": STAFF,
    "exports.gradebook": STAFF,
    "exports.skills": STAFF,
    "exports.questions": STAFF,
    "exports.attempts": STAFF,
    "exports.for_lms": STAFF,
    "exports.upload": STAFF,
    "exports.fill": STAFF,  # anyone but its uploader is sent back to upload their own
}
# For a route that has nothing to show without a query.
QUERIES = {"personal_data.anyones": {"name": "owner"}, "lab.table": {"formula": "y ~ x"}}


@pytest.fixture
def database_kind():
    return "sqlite"


@pytest.fixture
def people(client, guest, member, session, classroom):
    people = {"stranger": client, "guest": guest} | {
        name: member(name) for name in ("member", "owner", "admin")
    }
    find_user(session, "admin").is_admin = True
    session.commit()
    people |= {name: getattr(classroom, name) for name in ("instructor", "ta", "student", "other_student")}
    people["co_instructor"] = classroom.enrol("co_instructor", "instructor")
    people["other_ta"] = classroom.enrol("other_ta", "ta", "B")
    for name in DROPPED:
        people[name] = classroom.enrol(name, name.removeprefix("dropped_"))
        classroom.place(name).dropped = True
        session.commit()
    elsewhere = Classroom(session, member, "x")
    return people | {"instructor_elsewhere": elsewhere.instructor, "student_elsewhere": elsewhere.student}


@pytest.fixture
def arguments(app, people, session, known_questions, classroom):
    """Values for the arguments in addresses: by name, or by endpoint and name where that is not enough."""
    owner = find_user(session, "owner")
    problem = give(session, "every-kind", owner.id)
    study = StudySession(user_id=owner.id, is_placement=False, answered=0, ended=False, last_at=now())
    practice_set = PracticeSet(course_id=classroom.id, section_id=classroom.sections["A"], questions={})
    session.add_all([study, practice_set])
    table = keep_upload(session, owner, "table.csv", b"y,x\n1,1\n3,2\n4,3\n8,4\n")
    with app.app_context():
        tokens = {
            (purpose, "token"): links.issue(session, purpose, owner).rpartition("/")[2]
            for purpose in links.Purpose
        }
    session.commit()
    classroom.import_roster("Name,Username,Section\nJo Smith,jo,A")
    handed = {
        "joining.invitation": classroom.invitation("jo"),
        "joining.teach": handed_out(people["admin"].send("/admin/instructor-links")),
        "joining.reset_password": handed_out(
            classroom.ta.send(f"{classroom.person_url('student')}/password-link")
        ),
    }
    tokens |= {(endpoint, "token"): link.rpartition("/")[2] for endpoint, link in handed.items()}
    preview = classroom.instructor.send(f"{classroom.url}/roster", text="al@example.edu", follow=False)
    quiz = quizzes.make_quiz(session, classroom.course, questions=["every-kind"], fill=False)
    handout = making.order(session, quiz, "paper", 1)
    sitting = quizzes.start(session, quiz, classroom.place("student"))
    for endpoint, name in [("sittings.preview", "factor"), ("sittings.exhibit_file", "data")]:
        tokens |= {
            (endpoint, "name"): name,
            (endpoint, "variant_id"): sitting.questions[0].problem.variant_id,
        }
    query = MarkQuery(sitting=sitting, position=1, text="Why?", asked_at=now())
    comment = SavedComment(course_id=classroom.id, question="every-kind", text="Say which way.")
    session.add_all([query, comment])
    regrade = corrections.draft(session, classroom.place("ta"), quiz)
    for endpoint in ("problem", "exhibit_file", "override_question"):
        tokens[f"corrections.{endpoint}", "problem_id"] = sitting.questions[0].problem_id
    own = revisions.new_file(session, classroom.course, FileKind.QUESTION, "own")
    revisions.save(session, own, None, "format = 1")
    content = draw(quizzes.known_bank(), "every-kind", 1).to_json()
    unsaved = DraftVariant(membership_id=classroom.place("instructor").id, content=content)
    session.add(unsaved)
    session.commit()
    urls = dict.fromkeys(["issuer", "login_url", "token_url", "keys_url"], "http://localhost")
    platform = Platform(name="LMS", client_id="1", origins=[], **urls)
    linked = LmsCourse(platform=platform, context_id="1", course_id=classroom.id, title="Regression")
    session.add_all([linked, linked_set := PracticeSet(course_id=classroom.id, questions={})])
    session.commit()
    return tokens | {
        "platform_id": platform.id,
        "link_id": linked.id,
        "state": "any",
        "ticket": "any",
        ("lti.register", "token"): "any",
        ("lms.practice_set", "set_id"): linked_set.id,
        "file_id": own.id,
        "draft_id": unsaved.id,
        ("authoring.change", "change"): "drills",
        ("authoring_previews.reading", "name"): "factor",
        ("authoring_previews.exhibit_file", "name"): "data",
        ("marking.mark", "problem_id"): sitting.questions[0].problem_id,
        ("corrections.exhibit_file", "name"): "data",
        ("regrades.advance", "step"): "propose",
        "part": "factor",
        "position": 1,
        "query_id": query.id,
        "comment_id": comment.id,
        "regrade_id": regrade.id,
        "quiz_id": quiz.id,
        "handout_id": handout.id,
        ("handouts.pages", "section"): "keys",
        "sitting_id": sitting.id,
        "question_id": "every-kind",
        "seed": 1,
        ("bank.sample_file", "name"): "data",
        ("quizzes.change", "change"): "duplicate",
        ("quiz_students.release", "what"): "marks",
        "course_id": classroom.id,
        "code": classroom.course.join_code,
        "section_id": classroom.sections["A"],
        "membership_id": classroom.place("student").id,
        "upload_id": preview.location.rpartition("/")[2],
        "user_id": owner.id,
        "version": "any",
        "set_id": practice_set.id,
        "item_id": 1,
        "diagnosis": "wrong-sign",
        "format": "csv",
        "table_id": table.id,
        "scenario_id": "wages",
        ("lab.scenario", "file"): "data",
        ("lab.table", "file"): "residuals",
        ("static", "name"): "base.css",
        "problem_id": problem.id,
        "variant_id": problem.variant_id,
        "session_id": study.id,
        "skill": "log-y-slope",
        "explorer": "axes",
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


@pytest.fixture
def rewind(app, arguments):
    """Puts the database back as it was, so that no request depends on what another deleted or used up."""
    file = database_url(app.config["SETTINGS"]).database
    with closing(sqlite3.connect(file)) as live, closing(sqlite3.connect(":memory:")) as saved:
        live.execute("PRAGMA synchronous = OFF")
        live.backup(saved)
        yield lambda: saved.backup(live)


def path_of(app, rule, arguments):
    names = rule.arguments - set(rule.defaults or ())
    values = {name: arguments.get((rule.endpoint, name), arguments.get(name)) for name in names}
    return app.url_map.bind("").build(rule.endpoint, values | QUERIES.get(rule.endpoint, {}))


def is_let_in(person, method, path, rewind):
    """Afterwards the person has the cookie that they began with."""
    cookie = person.get_cookie("logtutor")
    response = person.get(path) if method == "GET" else person.send(path, follow=False)
    person.set_cookie("logtutor", cookie.value if cookie else "")
    if method != "GET":
        rewind()
    return response.status_code not in (403, 404) and urlsplit(response.location or "").path != "/sign-in"


def test_each_route_lets_in_just_those_whom_it_should(app, people, arguments, rewind):
    wrong = []
    for rule in app.url_map.iter_rules():
        path = path_of(app, rule, arguments)
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            let_in = {role for role, person in people.items() if is_let_in(person, method, path, rewind)}
            if let_in != ROUTES[rule.endpoint]:
                wrong.append(f"{method} {rule} lets in {sorted(let_in)}")
    assert wrong == []
