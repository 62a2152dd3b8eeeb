"""Regrades a simulated class of 2,000 on a real server, while a student goes on checking answers.

The student's waits are wall-clock times, so they are given beside the same requests with no regrade running.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.cookiejar import CookieJar
from itertools import count
from os import environ
from pathlib import Path
from statistics import quantiles
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import click
import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.mending import NewKey
from tutor import models as m
from tutor.app import create_app
from tutor.corrections.regrading import stages
from tutor.corrections.regrading.changes import EditPart
from tutor.corrections.regrading.reach import Reach
from tutor.courses.bank import bank_of
from tutor.courses.catalogue import create_course
from tutor.courses.people import add_member
from tutor.db import db
from tutor.jobs.table import run_next
from tutor.migrate import migrate
from tutor.quizzes.building import editing
from tutor.quizzes.paper import load_paper
from tutor.quizzes.sitting import answering, starting
from tutor.settings import Settings

QUESTION, PART, PASSWORD = "exact-change-from-output", "change", "plum kettle orbit"
# The mended key is what the simulated students answered, so every one of their scores changes.
MISTAKE, NEW_KEY = "ratio-for-change", "100*exp(fit.x.coef)"
_THINKING_SECONDS = 0.03


def build(session: Session, students: int, questions: int) -> tuple[m.Membership, m.Sitting]:
    """Returns the instructor, and the sitting of the one student who has a password."""
    course = m.Course(title="Simulated", time_zone="UTC", starts_on=m.now().date())
    people = [m.User(username=f"simulated{number}") for number in range(students)]
    session.add_all(people)
    instructor = create_course(session, course, people.pop(), "Simulated Instructor")
    quiz = editing.create_quiz(session, course, m.QuizKind.HOMEWORK, shuffle=False, tries=None)
    others = [id for id, each in bank_of(course).questions.items() if not each.exhibits][: questions - 1]
    editing.add_items(session, quiz, [m.QuizItem(question=id) for id in [QUESTION, *others]])
    editing.publish(session, quiz, m.now())
    session.commit()
    while run_next(session):
        pass
    people.append(session.scalars(sa.select(m.User).where(m.User.username == "student")).one())
    for user in people:
        sitting = starting.start(session, quiz, add_member(session, course, user, "Simulated"), 1, m.now())
        sheet = load_paper(session, sitting)[0]
        for number, response in enumerate(["1234", sheet.work.variant.parts[PART].wrong_answers()[MISTAKE]]):
            saved = answering.Save(sheet.question.problem_id, PART, response, number)
            answering.save(session, sitting, [saved], m.now())
            answering.check(session, sitting, 1, str(number), m.now())
            if user is people[-1]:
                break  # this one must stay wrong, to go on trying
    session.commit()
    return instructor, sitting


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    command = [str(Path(sys.executable).with_name("logtutor")), "serve", "--port", "0", "--workers", "1"]
    settings = {"LOGTUTOR_DATA": str(folder), "LOGTUTOR_DATABASE_URL": ""}
    with subprocess.Popen(command, env={**environ, **settings}, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(
                found[0] for line in server.stdout or () if (found := re.search(r"http://[\d.:]+", line))
            )
        finally:
            server.terminate()


def student_at(site: str, sitting: m.Sitting) -> Callable[[], float]:
    """A function that checks a new answer, and says how many milliseconds that took."""
    browser, numbers = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar())), count(5000)

    def send(path: str, fields: dict[str, object] | None = None) -> str:
        with browser.open(site + path, urlencode(fields).encode() if fields else None) as reply:
            return str(reply.read().decode())

    def token(path: str) -> str:
        return str(re.findall(r'name="csrf_token" value="([^"]*)"', send(path))[0])

    send("/sign-in", {"csrf_token": token("/sign-in"), "username": "student", "password": PASSWORD})
    page = f"/courses/{sitting.quiz.course_id}/sittings/{sitting.id}"
    box = f"answer-{sitting.questions[0].problem_id}-0-{PART}"
    form = {"csrf_token": token(page), "action": "check-1", "in_place": 1, f"was-{box}": ""}

    def check() -> float:
        # Two answers in turn, so that each check writes, and the list of tries stays short.
        began, number = time.perf_counter(), next(numbers)
        assert "Not right" in send(page, form | {box: 5000 + number % 2, "token-1": number, "stamp": number})
        return 1000 * (time.perf_counter() - began)

    return check


def watch(check: Callable[[], float], is_going: Callable[[int], bool]) -> dict[str, float]:
    began, waits = time.perf_counter(), list[float]()
    while len(waits) < 2 or is_going(len(waits)):
        waits.append(check())
        time.sleep(_THINKING_SECONDS)
    cuts = quantiles(waits, n=20, method="inclusive")
    times = {
        "seconds": time.perf_counter() - began,
        "median_ms": cuts[9],
        "p95_ms": cuts[18],
        "worst_ms": max(waits),
    }
    return {name: round(value, 1) for name, value in times.items()} | {"checks": len(waits)}


@click.command()
@click.option("--students", default=2000, show_default=True)
@click.option("--questions", default=10, show_default=True)
def main(students: int, questions: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        migrate(settings := Settings(data=Path(folder)))
        app = create_app(settings)
        app.config.update(WTF_CSRF_ENABLED=False, TESTING=True)
        app.test_client().post("/sign-up", data={"username": "student", "password": PASSWORD})
        with app.app_context():
            session = db.session
            instructor, sitting = build(session, students, questions)
            revision = bank_of(instructor.course).questions[QUESTION].revision
            change = EditPart(edit=NewKey(part=PART, formulas=(NEW_KEY,)), revisions=(revision,))

            def is_busy(_checks: int) -> bool:
                session.refresh(regrade)
                return regrade.is_busy

            with serving(Path(folder)) as site:
                check = student_at(site, sitting)
                watch(check, lambda checks: checks < 10)
                found = {"idle": watch(check, lambda checks: checks < 100)}
                reach = Reach(instructor.course_id, sitting.quiz_id, QUESTION)
                regrade = stages.draft(
                    session, reach, change, "A new key.", "Simulated.", instructor, m.now()
                )
                session.commit()
                found["preview"] = watch(check, is_busy)
                stages.apply(session, regrade, instructor, m.now())
                session.commit()
                found["apply"] = watch(check, is_busy)
            changed = session.scalar(sa.select(sa.func.count(m.ScoreChange.id)))
    slowdown = round(found["apply"]["p95_ms"] / found["idle"]["p95_ms"], 2)
    click.echo(json.dumps({"students": students, "scores_changed": changed, "p95_ratio": slowdown, **found}))


if __name__ == "__main__":
    main()
