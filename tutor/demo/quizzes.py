"""Setting the simulated class's quizzes, and having its students sit them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.variant import Variant
from tutor.demo.students import Student
from tutor.models import Course, PooledVariant, Quiz, QuizItem, QuizKind, Sitting, StoredVariant
from tutor.quizzes import pools
from tutor.quizzes.building import editing
from tutor.quizzes.sitting import answering, handing_in, starting

_POOL = 4


class Setter:
    def __init__(self, session: Session, course: Course) -> None:
        self._session, self._course = session, course
        self._as_meant: dict[UUID, Variant] = {}  # what students answer, whatever the key says

    def publish(self, kind: QuizKind, title: str, questions: Sequence[str], **settings: Any) -> Quiz:
        """A mastery goal takes skills for `questions`."""
        session = self._session
        quiz = editing.create_quiz(session, self._course, kind, title, pool_size=_POOL, **settings)
        items = [
            QuizItem(skills=[id]) if quiz.is_mastery else QuizItem(question=id, points=2) for id in questions
        ]
        editing.add_items(session, quiz, items)
        editing.publish(session, quiz, settings["opens_at"])
        for _ in range(0 if quiz.is_mastery else _POOL):
            pools.add_hands(session, quiz, items)
        self._as_meant |= {
            each.id: Variant.from_json(each.content) for item in items for each in self._pool(item)
        }
        return quiz

    def spoil_key(self, item: QuizItem) -> None:
        """As if its author had taken a common mistake for the answer."""
        for stored in self._pool(item):
            content = self._as_meant[stored.id].to_json()
            check = next(iter(content["parts"].values()))["check"]
            mistake = next(iter(check.pop("mistakes").values()))
            check["key"] = mistake if isinstance(mistake, str) else mistake[0]
            for alternative in ("also", "approximate", "accept"):
                check.pop(alternative, None)
            stored.content = content

    def sit(
        self, quiz: Quiz, student: Student, at: datetime, minutes: float, upto: int | None = None
    ) -> Sitting:
        """With `upto`, they have answered only that many questions, and are still at work."""
        session, end = self._session, at + timedelta(minutes=minutes)
        sitting = starting.start(session, quiz, student.place, 1, at)

        def save(positions: Sequence[int], when: datetime, help: float) -> None:
            saves = [
                answering.Save(question.problem_id, part, response, answering.stamp_of(when))
                for question in (sitting.questions[position] for position in positions)
                for part, response in student.answers(
                    self._as_meant[question.problem.variant_id], help
                ).items()
            ]
            answering.save(session, sitting, saves, when)

        halfway = at + (end - at) / 2
        save(range(len(sitting.questions))[:upto], halfway if sitting.checks else end, help=0)
        if sitting.checks and upto != 0:  # they check one answer, and have another go if it is wrong
            position = student.rng.randrange(upto or len(sitting.questions))
            answering.check(session, sitting, position + 1, "first", halfway)
            save([position], end, help=1)
        if upto is None:
            handing_in.hand_in(session, sitting, end)
        return sitting

    def _pool(self, item: QuizItem) -> Sequence[StoredVariant]:
        pooled = sa.select(StoredVariant).join(PooledVariant).where(PooledVariant.item_id == item.id)
        return self._session.scalars(pooled).all()
