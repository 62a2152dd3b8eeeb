"""A simulated class that sits an exam over and over, through whatever a test does to its site."""

import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from itertools import count

import requests
import sqlalchemy as sa
from argon2 import PasswordHasher
from sqlalchemy.orm import Session

from tests.clients import PASSWORD, hidden_field
from tests.problems import give
from tests.quizzes import RIGHT, make_quiz, save, start
from tests.servers import wait_until
from tutor import models as m
from tutor.courses.people import add_member
from tutor.migrate import migrate, own_engine
from tutor.quizzes.dates import GRACE
from tutor.quizzes.sitting.answering import stamp_of

_PAUSE_SECONDS = 0.1
_BOX = re.compile(r'data-answer="(answer-(\d+)-0-(\w+))"')
_QUICK_HASHER = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)


class Exam:
    """A site with a timed exam whose answers are known. It reads the database, which no student could."""

    def __init__(self, settings):
        migrate(settings)
        self.settings, self._numbers = settings, count()
        with self.records() as session:
            session.add(course := m.Course(title="Simulated", time_zone="UTC", starts_on=m.now().date()))
            session.flush()
            quiz = make_quiz(session, course, sittings=10_000, marks=m.Reveal.HAND_IN)
            self.quiz_id, self.cover = quiz.id, f"/courses/{course.id}/quizzes/{quiz.id}/sit"

    def records(self):
        return Session(own_engine(self.settings), expire_on_commit=False)

    def enrol(self):
        """A new student, and a drill problem that is open for them."""
        with self.records() as session:
            name = f"simulated{next(self._numbers)}"
            session.add(user := m.User(username=name, password_hash=_QUICK_HASHER.hash(PASSWORD)))
            member = add_member(session, session.get(m.Quiz, self.quiz_id).course, user, name)
            return member, give(session, user_id=user.id)

    def abandon_sitting(self):
        """Someone saved one right answer and left. A job is to hand it in, a second from now."""
        member, _ = self.enrol()
        with self.records() as session:
            quiz = session.get(m.Quiz, self.quiz_id)
            began = m.now() - timedelta(minutes=quiz.minutes) - GRACE + timedelta(seconds=1)
            sitting = start(session, quiz, session.get(m.Membership, member.id), at=began)
            save(session, sitting, at=began, change=RIGHT)
            return sitting.id

    def assert_handed_in_by_a_job(self, sitting_ids):
        with self.records() as session:
            # A job that a fault cut short waits a minute for its lease to end. Let that minute be over.
            session.execute(sa.update(m.Job).values(leased_until=None))
            session.commit()
            scores = sa.select(m.Sitting.score).where(m.Sitting.id.in_(sitting_ids), m.Sitting.timed_out)
            wait_until(lambda: len(session.scalars(scores).all()) == len(sitting_ids), "jobs hand them in")
            assert set(session.scalars(scores)) == {1}

    @contextmanager
    def being_sat(self, server, size=4):
        """Afterwards, what the database holds must be what the students were told, and nothing more."""
        students = Students(self, server.url, size)
        with ThreadPoolExecutor(size) as threads:
            try:
                students.begin(threads)
                yield students
                students.finish()
            finally:
                students.gone.set()
        self._assert_stored_once(students.all)

    def _assert_stored_once(self, students):
        with self.records() as session:
            for student in students:
                theirs = m.Problem.user_id == student.member.user_id
                saves = sa.select(m.SavedAnswer.problem_id, m.SavedAnswer.part, m.SavedAnswer.response)
                saves = saves.join(m.Problem, m.Problem.id == m.SavedAnswer.problem_id).where(theirs)
                grades = sa.select(m.Attempt.problem_id, m.Attempt.part, m.Attempt.response)
                grades = grades.join(m.Grade).join(m.Problem).where(theirs)
                assert Counter(map(tuple, session.execute(saves))) == Counter(student.saved)
                assert Counter(map(tuple, session.execute(grades))) == Counter(
                    student.saved + student.drilled
                )
                scores = sa.select(m.Sitting.score).where(m.Sitting.membership_id == student.member.id)
                assert session.scalars(scores).all() == [2] * student.handed_in
            if session.bind.dialect.name == "sqlite":
                assert session.scalar(sa.text("PRAGMA integrity_check")) == "ok"


class Students:
    def __init__(self, exam, url, size):
        self.finishing, self.gone = threading.Event(), threading.Event()
        self.all = [Student(self, url, exam.cover, *exam.enrol(), loses_replies=n % 2) for n in range(size)]

    def begin(self, threads):
        self._work = [threads.submit(student.work) for student in self.all]
        self.carry_on()

    def carry_on(self):
        """Waits until each has had more work acknowledged."""
        before = {student: student.acknowledged for student in self.all}
        self._wait(lambda: all(each.acknowledged > n + 1 for each, n in before.items()), "they carry on")

    def are_told(self, cause):
        """Waits until each has been given a page that names it."""
        for student in self.all:
            student.refusal = ""
        self._wait(lambda: all(cause in each.refusal for each in self.all), f"they are told of the {cause}")

    def finish(self):
        self.finishing.set()
        self._wait(lambda: all(each.done() for each in self._work), "they have handed in")

    def _wait(self, condition, what):
        def has_come():
            is_met = condition()
            for work in self._work:
                if work.done():
                    work.result()  # a student's failure is the test's
            return is_met

        wait_until(has_come, what)


class Student:
    """Sends each request until it is acknowledged. One who `loses_replies` then sends it once more."""

    def __init__(self, students, url, cover, member, problem, loses_replies):
        self.member, self.saved, self.drilled = member, [], []
        self.acknowledged, self.handed_in, self.refusal = 0, 0, ""
        self._students, self._url, self._cover, self._problem = students, url, cover, problem
        self._loses_replies, self._http = loses_replies, requests.Session()
        self._http.trust_env = False

    def work(self):
        with self._http:
            self._csrf_token = hidden_field(self._request("/sign-in"), "csrf_token")
            self._send("/sign-in", username=self.member.user.username, password=PASSWORD)
            while not self._students.finishing.is_set():
                self._sit()
                self._drill()

    def _sit(self):
        sitting = self._send(self._cover, number=self.handed_in + 1).headers["Location"]
        for field, problem_id, part in _BOX.findall(self._request(sitting).text):
            response = {"change": RIGHT, "factor": "1.25", "price": "100"}[part]
            fields = {field: response, f"stamp-{field}": stamp_of(m.now())}
            assert self._send(f"{sitting}/answers", **fields).json()["open"]
            self.saved.append((int(problem_id), part, response))
        assert self._send(f"{sitting}/hand-in").headers["Location"] == sitting
        self.handed_in += 1

    def _drill(self):
        path, response = f"/problems/{self._problem.id}", str(1001 + len(self.drilled))
        fields = {f"answer-{self._problem.id}-0-change": response, "in_place": 1}
        self._send(path, token=hidden_field(self._request(path), "token"), **fields)
        self.drilled.append((self._problem.id, "change", response))

    def _send(self, path, **fields):
        for _ in range(1 + self._loses_replies):
            reply = self._request(path, fields | {"csrf_token": self._csrf_token})
        self.acknowledged += 1
        return reply

    def _request(self, path, form=None):
        while not self._students.gone.is_set():
            time.sleep(_PAUSE_SECONDS)
            try:
                reply = self._http.request(
                    "POST" if form else "GET", self._url + path, data=form, allow_redirects=False, timeout=60
                )
            except requests.ConnectionError, requests.exceptions.ChunkedEncodingError:
                continue
            if reply.status_code != 503:
                assert reply.status_code in (200, 303), f"{path}: {reply.status_code} {reply.text[-500:]}"
                return reply
            assert "Your earlier work is safe" in reply.text
            self.refusal = reply.text
        raise AssertionError("The test ended first.")
