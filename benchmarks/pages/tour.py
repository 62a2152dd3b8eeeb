"""An address for every page of a simulated course, and somebody who may see it.

The pages come from the application's URL map, so a new one is visited if its arguments have values here.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from flask import Flask
from flask.testing import FlaskClient
from sqlalchemy.orm import Session
from werkzeug.routing import Rule

from question_bank.bank import builtin
from question_bank.generation import draw
from tutor import models as m
from tutor.accounts import links as account_links
from tutor.accounts import totp
from tutor.authoring import revisions
from tutor.corrections.regrading import stages
from tutor.corrections.regrading.changes import VoidQuestion
from tutor.corrections.regrading.reach import Reach
from tutor.courses import links as staff_links
from tutor.db import db
from tutor.drills.problems import next_problem
from tutor.handouts import making
from tutor.jobs.table import Lane, run_next
from tutor.lab.uploads import keep_upload
from tutor.mastery import tracking
from tutor.quizzes.building import editing
from tutor.quizzes.sitting import starting
from tutor.web.sessions import digest

PLOTTED = "read-a-residual-plot"
FORMULA = "log(y) ~ x"
# Files with a row for every student or attempt, which are read and sent a batch at a time.
CLASS_EXPORTS = tuple(
    f"exports.{name}" for name in ("gradebook", "skills", "questions", "attempts", "for_lms")
)

# These are visited by a student, or by someone who is not signed in. Others are by the instructor.
_FOR_STUDENTS = (
    "drills.",
    "progress.",
    "attempts.",
    "sittings.",
    "covers.",
    "grades.",
    "personal_data.own",
    "corrections.query",
    "corrections.mine",
)
_FOR_STRANGERS = ("joining.", "accounts.sign_", "accounts.forgot_", "accounts.reset_")
_FOR_BOTH = ("home.front", "courses.home", "courses.index")
_NEED_AN_LMS = ("lti.login", "lti.launch")  # they have no argument, but are steps of a launch


@dataclass(frozen=True)
class Visit:
    endpoint: str
    name: str
    path: str
    client: FlaskClient


def class_list(session: Session, course: m.Course) -> bytes:
    """The course's people, as Canvas's gradebook would give them."""
    people = sa.select(m.Membership).filter_by(course_id=course.id, role=m.Role.STUDENT)
    lines = [
        f"{each.name},{each.id},{each.student_id},{each.username},Lab 1," for each in session.scalars(people)
    ]
    return "\n".join(["Student,ID,SIS User ID,SIS Login ID,Section,Week 13 (1)", *lines]).encode()


def small_table() -> bytes:
    rng = random.Random(1)
    rows = (f"{1.01**x * rng.lognormvariate(0, 0.3):.3f},{x}" for x in range(400))
    return "\n".join(["y,x", *rows]).encode()


class Tour:
    """Adds to a `LargeCourse` whatever else its pages are about. It needs no application context."""

    def __init__(self, app: Flask, course_id: int) -> None:
        self._app = app
        with app.app_context():
            self._session, self._now = db.session, m.now()
            self._find(course_id)
            self.student = self._student.username
            self._values = self._course_pages() | self._student_work() | self._staff_work() | self._links()
            self._clients = {
                "instructor": self._signed_in(self._instructor),
                "student": self._signed_in(self._student),
                "stranger": app.test_client(),
            }
            self._stop_between_steps()
            self._session.commit()
            while run_next(self._session, Lane.LOCAL):
                pass
        pages = [rule for rule in app.url_map.iter_rules() if "GET" in (rule.methods or ())]
        plain = [rule for rule in pages if rule.endpoint not in _NEED_AN_LMS]
        self.visits = [visit for rule in plain for visit in self._visits(rule)]
        self.left_out = sorted({rule.endpoint for rule in pages} - {each.endpoint for each in self.visits})

    def _visits(self, rule: Rule) -> Iterator[Visit]:
        """None if one of its arguments has no value."""
        endpoint, urls = rule.endpoint, self._app.url_map
        known = self._values | self._values.get(endpoint, {})
        # Where two addresses share an endpoint, the argument that only one has tells them apart.
        shared = set.intersection(*(_arguments(each) for each in urls.iter_rules(endpoint)))
        for label, query in self._values.get(f"{endpoint}?", {"": {}}).items():
            values = {name: known.get(name) for name in _arguments(rule)} | query
            for who in _visitors(endpoint) if None not in values.values() else ():
                notes = [*sorted(_arguments(rule) - shared), label, who * (endpoint in _FOR_BOTH)]
                name = ", ".join([endpoint, *filter(None, notes)])
                yield Visit(endpoint, name, urls.bind("").build(endpoint, values), self._clients[who])

    def _find(self, course_id: int) -> None:
        session = self._session
        self._course = session.get_one(m.Course, course_id)
        places = sa.select(m.Membership).filter_by(course_id=course_id).order_by(m.Membership.id).limit(1)
        self._instructor = session.scalars(places.filter_by(role=m.Role.INSTRUCTOR)).one()
        self._student = session.scalars(places.filter_by(role=m.Role.STUDENT)).one()
        weekly = sa.select(m.Quiz).where(m.Quiz.course_id == course_id, m.Quiz.kind != m.QuizKind.MASTERY)
        self._homework, *_, self._exam, self._running = session.scalars(weekly.order_by(m.Quiz.id))
        # A kept site was built a while ago.
        still_open = sa.update(m.Sitting).filter_by(quiz_id=self._running.id)
        session.execute(still_open.values(ends_at=self._now + timedelta(hours=1)))
        self._running.due_at = self._now + timedelta(days=1)

    def _course_pages(self) -> dict[str, Any]:
        """A value stands under its argument's name, or under an endpoint if it is for that one alone.

        An endpoint with a question mark lists the queries that it is visited with.
        """
        exam, question = self._exam, self._exam.items[0].question
        spreadsheets = {format: {"format": format} for format in ("csv", "xlsx")}
        sorts = {"name": "name", "a quiz": f"q{exam.id}", "a category": "g0", "total": "-total"}
        return {
            "course_id": self._course.id,
            "membership_id": self._student.id,
            "user_id": self._student.user_id,
            "quiz_id": exam.id,
            "item_id": exam.items[0].id,
            "code": self._course.join_code,
            "question_id": PLOTTED,
            "seed": 1,
            "name": "plot",
            "file": "residuals",
            "scenario_id": "wages",
            "skill": "log-y-slope",
            "explorer": "axes",
            "diagnosis": "approximation-for-exact",
            "page": 2,
            "static": {"version": "any", "name": "base.css"},
            "covers.show": {"quiz_id": self._homework.id},
            "reports.live": {"quiz_id": self._running.id},
            "people.index?": {"": {}, "searched": {"q": "000"}},
            "personal_data.anyones?": {"": {"name": self._student.username}},
            "lab.table?": {"": {"formula": FORMULA}},
            "regrades.new?": {"": {}, "a question": {"quiz": exam.id, "question": question}},
            "reports.briefing?": {
                "": {},
                "28 days": {"days": 28},
                "one section": {"section": self._course.sections[0].id},
            },
            "reports.mistake?": {"28 days": {"days": 28}},
            "reports.gradebook?": {f"by {name}": {"sort": sort} for name, sort in sorts.items()},
            "reports.quiz?": {"exam": {}, "homework": {"quiz_id": self._homework.id}},
            "exports.gradebook?": spreadsheets,
            "exports.skills?": spreadsheets,
            "exports.questions?": spreadsheets,
            "exports.for_lms?": {
                system: {"system": system} for system in ("canvas", "moodle", "blackboard", "brightspace")
            },
        }

    def _student_work(self) -> dict[str, Any]:
        session, user = self._session, _account(self._student)
        tracking.rebuild(session, user.id)  # so that this one's standings and their history are real
        skill = builtin().questions[PLOTTED].skill
        problem = next_problem(session, user, skill, self._now, left=None, question=PLOTTED)
        assert problem is not None
        study = m.StudySession(
            user_id=user.id, is_placement=False, answered=10, ended=True, last_at=self._now
        )
        session.add(study)
        session.flush()
        drilled = sa.select(m.TutoredProblem).join(m.Problem).where(m.Problem.user_id == user.id)
        for position, tutored in enumerate(session.scalars(drilled.limit(10)).all(), 1):
            tutored.session, tutored.position = study, position
        quiz = editing.create_quiz(session, self._course, m.QuizKind.HOMEWORK, pool_size=2)
        editing.add_items(session, quiz, [m.QuizItem(question=PLOTTED)])
        editing.publish(session, quiz, self._now)
        plotted = starting.start(session, quiz, self._student, 1, m.now())
        shown = plotted.questions[0].problem
        return {
            "problem_id": self._sitting(self._exam).questions[0].problem_id,
            "sitting_id": self._sitting(self._running).id,
            "variant_id": problem.variant_id,
            "session_id": study.id,
            "drills.show": {"problem_id": problem.id},
            "corrections.problem": {"problem_id": problem.id},
            "sittings.exhibit_file": {"sitting_id": plotted.id, "variant_id": shown.variant_id},
            "corrections.exhibit_file": {"problem_id": shown.id},
            "corrections.query": {"sitting_id": self._sitting(self._exam).id, "position": 1},
        }

    def _staff_work(self) -> dict[str, Any]:
        session, course, exam, user = self._session, self._course, self._exam, _account(self._instructor)
        user.is_admin = True
        reach, void = Reach(course.id, exam.id, exam.items[0].question), VoidQuestion(full_marks=True)
        regrade = stages.draft(session, reach, void, "Voided.", "Simulated.", self._instructor, self._now)
        paper, moodle = (making.order(session, exam, format, 2) for format in ("paper", "moodle"))
        own = revisions.new_file(session, course, m.FileKind.QUESTION, "own")
        revisions.save(session, own, user.id, Path(builtin().questions[PLOTTED].file).read_text("utf-8"))
        listed = class_list(session, course)
        urls = dict.fromkeys(["issuer", "login_url", "token_url", "keys_url"], "https://lms.example")
        platform = m.Platform(name="Simulated", client_id=str(course.id), origins=[], **urls)
        unsaved = draw(builtin(), PLOTTED, 1).to_json()
        rows = [
            roster := m.RosterUpload(course_id=course.id, content=listed),
            grades := m.GradeUpload(membership_id=self._instructor.id, filename="a.csv", content=listed),
            draft := m.DraftVariant(membership_id=self._instructor.id, content=unsaved),
            practice := m.PracticeSet(course_id=course.id, questions={PLOTTED: "curve-or-fan"}),
            m.LmsCourse(platform=platform, context_id="1", course_id=course.id, title=course.title),
        ]
        session.add_all(rows)
        table = keep_upload(session, user, "table.csv", small_table())
        session.flush()
        return {
            "regrade_id": regrade.id,
            "file_id": own.id,
            "draft_id": draft.id,
            "set_id": practice.id,
            "platform_id": platform.id,
            "table_id": table.id,
            "part": self._fill_the_queue(),
            "handouts.pages": {"handout_id": paper.id, "section": "solutions"},
            "handouts.download": {"handout_id": moodle.id},
            "rosters.preview": {"upload_id": roster.id},
            "exports.fill": {"upload_id": grades.id},
        }

    def _fill_the_queue(self) -> str:
        """One part of the exam, which it returns, waits for a marker. One student in ten queries a mark."""
        session, first = self._session, self._sitting(self._exam).questions[0]
        part = session.scalars(sa.select(m.Attempt.part).filter_by(problem_id=first.problem_id)).first()
        assert part is not None
        asked = sa.select(m.SittingQuestion.problem_id).filter_by(item_id=first.item_id)
        answers = sa.select(m.Attempt.id).where(m.Attempt.problem_id.in_(asked), m.Attempt.part == part)
        unmarked = sa.update(m.Grade).where(m.Grade.attempt_id.in_(answers))
        session.execute(unmarked.values(verdict="undecided", score=None, diagnosis=None))
        session.execute(sa.update(m.SittingQuestion).filter_by(item_id=first.item_id).values(waiting=[part]))
        waiting = sa.update(m.Sitting).filter_by(quiz_id=self._exam.id).values(undecided=1)
        session.add_all(
            m.MarkQuery(sitting_id=id, position=2, text="Why?", asked_at=self._now)
            for id in session.scalars(waiting.returning(m.Sitting.id)).all()[::10]
        )
        return part

    def _links(self) -> dict[str, Any]:
        session, user = self._session, _account(self._instructor)
        listed = m.Membership(course=self._course, name="Listed", sort_name="Listed", sort_key="listed")
        listed.on_roster = True
        session.add(listed)
        session.flush()
        reset = account_links.Purpose.RESET_PASSWORD
        with self._app.test_request_context():
            links = {
                "accounts.reset_password": account_links.issue(session, reset, user),
                "joining.invitation": staff_links.invite(session, user, [listed])[0],
                "joining.teach": staff_links.invite_instructor(session, user),
                "joining.reset_password": staff_links.offer_reset(session, self._instructor, self._student),
            }
        return {endpoint: {"token": link.rpartition("/")[2]} for endpoint, link in links.items()}

    def _stop_between_steps(self) -> None:
        """The stranger has given the student's password, and the instructor is setting up an app."""
        user, secret, day = _account(self._student), totp.new_secret(), timedelta(days=1)
        self._session.add(m.Authenticator(user_id=user.id, secret=secret, last_step=0, recovery_hashes=[]))
        token = account_links.new_token(self._session, account_links.Purpose.SECOND_STEP, user, day)
        with self._clients["stranger"].session_transaction() as cookie:
            cookie["second_step"] = {"/sign-in/code": token}
        with self._clients["instructor"].session_transaction() as cookie:
            until = (self._now + day).timestamp()
            cookie["new_app"] = {"secret": secret, "for": digest(cookie["token"]), "until": until}

    def _sitting(self, quiz: m.Quiz) -> m.Sitting:
        return starting.sittings_of(self._session, quiz, self._student)[0]

    def _signed_in(self, person: m.Membership) -> FlaskClient:
        client, token, until = self._app.test_client(), f"tour-{person.id}", self._now + timedelta(days=1)
        self._session.add(
            m.BrowserSession(token_hash=digest(token), user_id=person.user_id, device="", expires_at=until)
        )
        with client.session_transaction() as cookie:
            cookie["token"] = token
        return client


def _arguments(rule: Rule) -> set[str]:
    return rule.arguments - set(rule.defaults or ())


def _visitors(endpoint: str) -> list[str]:
    if endpoint in _FOR_BOTH:
        return ["instructor", "student"]
    if endpoint.startswith(_FOR_STUDENTS):
        return ["student"]
    return ["stranger" if endpoint.startswith(_FOR_STRANGERS) else "instructor"]


def _account(person: m.Membership) -> m.User:
    assert person.user is not None
    return person.user
