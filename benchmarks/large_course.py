"""A simulated course of any size, put straight into the tables.

Its variants are real, and so is the marking of each distinct answer. The stored standings are made up.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from question_bank.bank import builtin
from question_bank.generation import draw
from tutor import models as m
from tutor.attempts.variants import store_variant
from tutor.courses.catalogue import create_course
from tutor.mastery.evidence import Evidence
from tutor.mastery.fits import load_model
from tutor.mastery.from_attempts import QUESTION
from tutor.mastery.from_bank import builtin_syllabus
from tutor.mastery.learner import Learner, observe
from tutor.mastery.policy import Why
from tutor.models.courses import membership_sections

DAY = timedelta(days=1)
WEEKS = 14
_Answer = dict[str, Any]  # a response, and the columns of its grade


@dataclass(frozen=True)
class Size:
    students: int = 2000
    attempts_each: int = 500
    quizzes: int = 14
    questions: int = 10
    pool: int = 50  # in the exam whose reports are timed; other quizzes need no more than a few


@dataclass(frozen=True)
class Drawn:
    id: UUID
    skill: str
    question: dict[str, Any]  # as the tutor records it
    parts: dict[str, tuple[_Answer, list[_Answer]]]  # the right answer, and some wrong ones


@dataclass
class Rows:
    """Collects rows, numbers them, and writes them in the order of their foreign keys."""

    session: Session
    first_id: int  # clear of those that the database gives out
    waiting: dict[Any, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    counts: Counter[Any] = field(default_factory=Counter)

    def add(self, model: Any, /, **values: Any) -> int:
        table = getattr(model, "__table__", model)
        self.counts[table] += 1
        id = self.first_id + self.counts[table]
        self.waiting[table].append({"id": id, **values} if "id" in table.columns else values)
        return id

    def write(self) -> None:
        for table in m.Base.metadata.sorted_tables:
            if rows := self.waiting.pop(table, None):
                self.session.connection().execute(sa.insert(table), rows)
        self.session.commit()


class LargeCourse:
    """A quiz each week. The last is running, and `exam` is the one before it."""

    def __init__(self, session: Session, instructor: m.User, size: Size, now: datetime) -> None:
        self._session, self._size, self._now = session, size, now
        self.course = m.Course(title="Simulated", time_zone="UTC", starts_on=(now - 7 * WEEKS * DAY).date())
        self.course.sections = [m.Section(name=f"Lab {n + 1}") for n in range(max(2, size.students // 50))]
        create_course(session, self.course, instructor, "Simulated Instructor")
        self._rng, self._rows = random.Random(1), Rows(session, 10_000 + 10_000_000 * (self.course.id % 200))
        for kind, drop in zip(m.QuizKind, (2, 0, 0), strict=True):
            session.add(
                m.Category(course_id=self.course.id, name=kind.label, weight=1, drop_lowest=drop, takes=kind)
            )
        bank = builtin()
        self._questions = [q.id for q in builtin_syllabus().questions if len(bank.questions[q.id].parts) <= 2]
        self._practice = [self._draw(id, 0) for id in self._rng.sample(self._questions, 4 * size.questions)]
        self._pools: dict[int, list[Drawn]] = {}
        self.quizzes = [self._quiz(weeks_ago) for weeks_ago in reversed(range(size.quizzes))]
        self.exam, self.running = self.quizzes[-2:]
        self._goal_skills = list(bank.skills)[:5]
        self._add_goal()
        self._learners = [self._learner() for _ in range(min(20, size.students))]
        self.students = [self._student(number) for number in range(size.students)]
        self._rows.write()

    def _draw(self, question: str, seed: int) -> Drawn:
        variant = draw(builtin(), question, seed)
        stored = store_variant(self._session, variant)
        self._session.flush()

        def marked(name: str, response: str) -> _Answer:
            result = variant.parts[name].mark(response)
            grade = {
                column: getattr(result, column)
                for column in ("verdict", "score", "matched", "diagnosis", "message")
            }
            return {
                "response": response,
                "grade": grade | {"revision": variant.revision, "feedback": result.message},
            }

        parts = {
            name: (
                marked(name, part.answer()),
                [marked(name, each) for each in part.wrong_answers().values()],
            )
            for name, part in variant.parts.items()
        }
        known = next(each for each in builtin_syllabus().questions if each.id == question)
        return Drawn(stored.id, variant.skill, QUESTION.dump_python(known, mode="json"), parts)

    def _quiz(self, weeks_ago: int) -> m.Quiz:
        due, is_exam = self._now + (1 - 7 * weeks_ago) * DAY, weeks_ago in (0, 1, 7)
        quiz = m.Quiz(
            course=self.course, title=f"Week {WEEKS - weeks_ago}", opens_at=due - 7 * DAY, due_at=due
        )
        quiz.kind, quiz.marks = (
            (m.QuizKind.EXAM, m.Reveal.CLOSE) if is_exam else (m.QuizKind.HOMEWORK, m.Reveal.AT_ONCE)
        )
        quiz.solutions, quiz.published_at, quiz.minutes = (
            m.Reveal.CLOSE,
            quiz.opens_at,
            90 if is_exam else None,
        )
        self._session.add(quiz)
        self._session.flush()
        for position, question in enumerate(self._rng.sample(self._questions, self._size.questions), 1):
            self._session.add(item := m.QuizItem(quiz_id=quiz.id, position=position, question=question))
            pool = [self._draw(question, seed) for seed in range(self._size.pool if weeks_ago == 1 else 2)]
            self._pools[item.id] = pool
        return quiz

    def _add_goal(self) -> None:
        goal = m.Quiz(
            course=self.course, kind=m.QuizKind.MASTERY, title="Basics", due_at=self._now - 50 * DAY
        )
        goal.marks, goal.solutions, goal.published_at = m.Reveal.AT_ONCE, m.Reveal.CLOSE, self._now - 90 * DAY
        self._session.add(goal)
        self._session.flush()
        self._session.add_all(
            m.QuizItem(quiz_id=goal.id, position=n, skills=[skill])
            for n, skill in enumerate(self._goal_skills, 1)
        )

    def _learner(self) -> dict[str, Any]:
        model, learner = load_model(self._session, None), Learner()
        for question in builtin_syllabus().questions:
            learner = observe(model, learner, Evidence(question, self._now - DAY, self._rng.random() < 0.8))
        state: dict[str, Any] = TypeAdapter(Learner).dump_python(learner, mode="json")
        return state

    def _student(self, number: int) -> int:
        rows, rng, now = self._rows, self._rng, self._now
        name, username = f"Student {number:04}", f"s{number}-{self.course.id}"
        user = rows.add(m.User, username=username)
        names = {"name": name, "sort_name": name, "sort_key": name.lower(), "username": username}
        joined = {"user_id": user, "joined_at": now - 7 * (WEEKS + 1) * DAY}
        place = rows.add(
            m.Membership, course_id=self.course.id, student_id=f"{number + 1:08}", **joined, **names
        )
        section = self.course.sections[number % len(self.course.sections)]
        rows.add(membership_sections, membership_id=place, section_id=section.id)
        rows.add(
            m.StoredLearner,
            user_id=user,
            state=rng.choice(self._learners),
            last_at=now - rng.uniform(0, 9) * DAY,
        )
        for skill in self._goal_skills:
            for step, progress in enumerate((0.4, 0.8, 1.0)[: rng.randint(2, 3)]):
                rows.add(
                    m.Milestone, user_id=user, skill=skill, progress=progress, at=now - (70 - step) * DAY
                )
        chance, attempts = rng.betavariate(5, 2), m.Attempt.__table__
        goal = rows.counts[attempts] + self._size.attempts_each
        for quiz in self.quizzes:
            if number == 0 or rng.random() < 0.95:
                self._sit(quiz, user, place, chance)
        while rows.counts[attempts] < goal:
            drawn = rng.choice(self._practice)
            at = now - rng.uniform(0, 7 * WEEKS) * DAY
            problem, _ = self._problem(drawn, user, chance, at, 3, drawn.skill)
            told = {"question": drawn.question, "parts": len(drawn.parts), "vouches_for": []}
            rows.add(m.TutoredProblem, problem_id=problem, why=Why.LEARN, **told)
        if number % 50 == 49:
            rows.write()
        return place

    def _sit(self, quiz: m.Quiz, user: int, place: int, chance: float) -> None:
        assert quiz.due_at is not None
        rows, rng, is_open, checks = (
            self._rows,
            self._rng,
            quiz is self.running,
            quiz.marks is m.Reveal.AT_ONCE,
        )
        at = self._now - timedelta(minutes=30) if is_open else quiz.due_at - rng.uniform(0.1, 3) * DAY
        worked = at + timedelta(minutes=rng.uniform(15, 30))
        asked: list[dict[str, Any]] = []
        for item in quiz.items:
            drawn = (pool := self._pools[item.id])[hand := rng.randrange(len(pool))]
            problem, score = self._problem(
                drawn, user, chance, worked, 0 if is_open else 3 if checks else 1, None
            )
            asked.append(
                {
                    "problem_id": problem,
                    "item_id": item.id,
                    "hand": hand,
                    "position": item.position,
                    "score": score,
                }
            )
            for name, (right, _) in drawn.parts.items() if is_open and rng.random() < 0.6 else ():
                rows.add(
                    m.SavedAnswer,
                    problem_id=problem,
                    part=name,
                    response=right["response"],
                    stamp=0,
                    saved_at=worked,
                )
        sitting = rows.add(
            m.Sitting,
            **{
                "quiz_id": quiz.id,
                "membership_id": place,
                "number": 1,
                "is_preview": False,
                "checks": checks,
            },
            **{
                "due_at": quiz.due_at,
                "ends_at": at + timedelta(minutes=90),
                "late_credit": 1,
                "time_factor": 1,
            },
            **{"started_at": at, "worked_at": worked, "ended_at": None if is_open else worked, "changes": 1},
            **{"score": sum(each["score"] for each in asked), "points": len(asked)},
        )
        for each in asked:
            rows.add(m.SittingQuestion, sitting_id=sitting, points=1, **each)
        if not checks and not is_open:
            self._save_what_was_handed_in([each["problem_id"] for each in asked], worked)

    def _save_what_was_handed_in(self, problems: Sequence[int], at: datetime) -> None:
        for attempt in self._rows.waiting[m.Attempt.__table__][-2 * len(problems) :]:
            if attempt["problem_id"] in problems:
                saved = {column: attempt[column] for column in ("problem_id", "part", "response")}
                self._rows.add(m.SavedAnswer, stamp=0, saved_at=at, **saved)

    def _problem(
        self, drawn: Drawn, user: int, chance: float, at: datetime, tries: int, drill: str | None
    ) -> tuple[int, Fraction]:
        rows, rng, score = self._rows, self._rng, Fraction(0)
        status = m.Status.SOLVED if drill else m.Status.TRIED
        problem = rows.add(
            m.Problem,
            user_id=user,
            variant_id=drawn.id,
            drill=drill,
            status=status,
            created_at=at,
            worked_at=at,
        )
        for name, (right, wrong) in drawn.parts.items():
            best = Fraction(0)
            for number in range(tries):
                answer = rng.choice(wrong) if wrong and rng.random() > chance else right
                made = {"problem_id": problem, "step": 0, "part": name, "token": str(number), "hints_used": 0}
                attempt = rows.add(m.Attempt, response=answer["response"], created_at=at, **made)
                rows.add(m.Grade, attempt_id=attempt, reason="submitted", created_at=at, **answer["grade"])
                best = max(best, answer["grade"]["score"] or best)
                if answer is right:
                    break
            score += best
        return problem, score / len(drawn.parts)
