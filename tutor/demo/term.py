"""The story of the simulated term, with something in it for every report to show."""

from collections.abc import Callable
from datetime import datetime, timedelta
from fractions import Fraction
from random import Random

from sqlalchemy.orm import Session

from tutor.accounts.passwords import set_password
from tutor.corrections import overrides, queries
from tutor.courses.catalogue import create_course
from tutor.courses.people import add_member
from tutor.demo.practice import SKILLS, simulate_practice
from tutor.demo.quizzes import Setter
from tutor.demo.students import Student, names
from tutor.models import Category, Course, Instructor, Membership, QuizKind, Reveal, Role, Section, User

SIGN_INS = {
    "ta": "looks after Section A: open the course, then Reports",
    "instructor": "sees both sections, and can mend the midterm's wrong key",
    "student": "has grades, homework that is due, and a quiz to sit now",
    "admin": "runs the site",
}
CLASS_SIZE = 40
_DAY, _MINUTE = timedelta(days=1), timedelta(minutes=1)

_HOMEWORK = {
    "Homework 1": ("log-of-a-whole-power", "landmark-values", "logs-from-known-logs", "expand-log-quotient"),
    "Homework 2": ("times-and-percent", "rise-or-fall", "points-and-percent", "find-the-starting-value"),
    "Homework 3": ("percent-from-log-difference", "doubling-time", "compound-a-rate", "log-in-any-base"),
    "Homework 4": ("exact-change-from-output", "slope-in-a-sentence", "change-over-several-units"),
}
_MIDTERM = (
    *("logs-from-known-logs", "condense-logs", "find-the-starting-value", "rate-after-a-change"),
    *(
        "percent-from-log-difference",
        "find-the-yearly-rate",
        "exact-change-from-output",
        "slope-in-a-sentence",
    ),
)
_WRONG_KEY = 2  # its place in the midterm
_IN_CLASS = (
    "slope-behind-a-percent",
    "group-gap-as-percent",
    "change-in-another-base",
    "back-transform-a-prediction",
)


def simulate_term(session: Session, password: str, now: datetime, tell: Callable[[str], None]) -> None:
    """The caller commits."""
    now = now.replace(second=0, microsecond=0)
    tell("a class")
    instructor, students = _enrol(session, password, now)
    setter = Setter(session, instructor.course)
    tell("six weeks of practice")
    simulate_practice(session, students, now)
    tell("homework")
    _homework(session, setter, instructor, students, now)
    tell("the midterm")
    _midterm(session, setter, instructor, students, now)
    tell("a write-up that waits to be marked")
    _write_up(setter, students, now)
    tell("a quiz that is running now")
    _in_class(setter, students, now)


def _enrol(session: Session, password: str, now: datetime) -> tuple[Membership, list[Student]]:
    admin, rng = User(username="admin", is_admin=True), Random(7)
    session.add(admin)
    set_password(session, admin, password)

    def account(username: str) -> User:
        return User(username=username, password_hash=admin.password_hash)

    course = Course(title="Regression with Logs", term="simulated class", time_zone="UTC")
    course.starts_on, course.sections = (now - 42 * _DAY).date(), [Section(name=f"Section {x}") for x in "AB"]
    instructor = create_course(session, course, account("instructor"), "Simulated Instructor")
    session.add(Instructor(user_id=instructor.user_id))
    add_member(session, course, account("ta"), "Simulated TA", Role.TA).sections = course.sections[:1]
    for name, weight, drop, kind in (
        ("Homework", 30, 1, QuizKind.HOMEWORK),
        ("Exams", 60, 0, QuizKind.EXAM),
        ("Mastery", 10, 0, QuizKind.MASTERY),
    ):
        session.add(
            Category(course_id=course.id, name=name, weight=Fraction(weight), drop_lowest=drop, takes=kind)
        )

    students = []
    for n, name in enumerate(names(CLASS_SIZE)):
        username = f"student{n or ''}"
        place = add_member(session, course, account(username), name)
        place.sections, place.on_roster = [course.sections[n % 2]], True
        place.joined_at = now - 43 * _DAY
        place.username, place.student_id, place.email = username, f"{1001 + n:08}", f"{username}@example.edu"
        keenness = 0.6 if n % 13 == 8 else rng.uniform(0.85, 1) if n else 1
        stuck_on = {4: "log-y-slope", 10: "log-differences", 15: "log-y-slope"}.get(n)
        students.append(Student(place, rng.gauss(0.8, 1.3), keenness, n % 5 < 2, Random(n), stuck_on))
    return instructor, students


def _homework(
    session: Session, setter: Setter, instructor: Membership, students: list[Student], now: datetime
) -> None:
    for days, (title, questions) in zip((-30, -20, -10, 2), _HOMEWORK.items(), strict=True):
        due = now.replace(hour=18, minute=0) + days * _DAY
        dates = {"opens_at": due - 7 * _DAY, "due_at": due, "closes_at": due + 2 * _DAY}
        quiz = setter.publish(QuizKind.HOMEWORK, title, questions, **dates)
        for student in students:
            rng, is_open = student.rng, due > now
            if rng.random() > student.keenness - 0.3 * is_open or (is_open and student is students[0]):
                continue
            is_late = not is_open and rng.random() < 0.1
            at = due + _DAY if is_late else min(due, now) - rng.uniform(0.1, 4) * _DAY
            setter.sit(quiz, student, at, rng.uniform(10, 55), 2 if is_open and rng.random() < 0.4 else None)
        if title == "Homework 2":
            overrides.override_quiz(
                session, quiz, students[2].place, "excused", "Ill that week.", instructor, due
            )
    dates = {"opens_at": now - 40 * _DAY, "due_at": now - 14 * _DAY}
    setter.publish(QuizKind.MASTERY, "Master the basics", SKILLS[:5], **dates)


def _midterm(
    session: Session, setter: Setter, instructor: Membership, students: list[Student], now: datetime
) -> None:
    opens = now.replace(hour=10, minute=0) - 4 * _DAY
    quiz = setter.publish(
        QuizKind.EXAM, "Midterm", _MIDTERM, opens_at=opens, due_at=opens + 60 * _MINUTE, shuffle=False
    )
    setter.spoil_key(quiz.items[_WRONG_KEY])
    sittings = [
        setter.sit(
            quiz, student, opens + student.rng.uniform(0, 5) * _MINUTE, student.rng.triangular(18, 49, 40)
        )
        for student in students[:-2]
    ]
    best = max(sittings[::2], key=lambda sitting: sitting.score)
    text = "Working forwards from my answer gives the figure in the question. Is the key right?"
    queries.ask(session, best, _WRONG_KEY + 1, text, now - 2 * _DAY)
    reason = "The fire alarm cost them ten minutes."
    raised = min(quiz.points, sittings[6].score + 2)
    overrides.override_quiz(session, quiz, students[6].place, raised, reason, instructor, now - 3 * _DAY)


def _write_up(setter: Setter, students: list[Student], now: datetime) -> None:
    due = now.replace(hour=18, minute=0) - 2 * _DAY
    quiz = setter.publish(
        QuizKind.HOMEWORK, "Write-up", ["write-up-a-slope"], opens_at=due - 7 * _DAY, due_at=due
    )
    for student in students:
        if student.rng.random() < student.keenness:
            setter.sit(quiz, student, due - student.rng.uniform(0.1, 2) * _DAY, student.rng.uniform(5, 20))


def _in_class(setter: Setter, students: list[Student], now: datetime) -> None:
    dates = {"opens_at": now - 30 * _MINUTE, "due_at": now + _DAY}
    quiz = setter.publish(
        QuizKind.EXAM, "Quiz in class", _IN_CLASS, minutes=120, marks=Reveal.BY_HAND, **dates
    )
    for student in students[1:]:
        rng = student.rng
        if rng.random() < student.keenness - 0.1:
            worked = 6 if rng.random() < 0.12 else rng.uniform(21, 25)
            setter.sit(quiz, student, now - 25 * _MINUTE, worked, rng.choice([1, 2, 2, 3, 3, None]))
