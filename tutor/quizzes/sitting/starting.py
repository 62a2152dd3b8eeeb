"""Starting a sitting, once however often it is asked for. It deals from the pools, and draws nothing."""

import random
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction
from uuid import UUID

import sqlalchemy as sa
from blinker import Signal
from sqlalchemy.orm import Session

from question_bank.language.errors import AuthorError
from tutor import rows
from tutor.courses import local_time
from tutor.models import Membership, PooledVariant, Problem, Quiz, QuizItem, Reveal, Sitting, SittingQuestion
from tutor.quizzes import pools
from tutor.quizzes.sitting.timing import watch
from tutor.quizzes.timetable import Timetable, timetable_of
from tutor.refusal import Refused

Dealt = tuple[QuizItem, int | None, UUID]  # an item, one of its hands, and a variant of that hand

_THEIRS = (
    sa.select(Sitting)
    .where(Sitting.quiz_id == sa.bindparam("quiz"), Sitting.membership_id == sa.bindparam("person"))
    .where(~Sitting.is_preview)
    .order_by(Sitting.number)
    .execution_options(populate_existing=True)
)
_IN_HANDS = (
    sa.select(PooledVariant.item_id, PooledVariant.hand, PooledVariant.variant_id)
    .where(PooledVariant.item_id.in_(sa.bindparam("items")), PooledVariant.hand.in_(sa.bindparam("hands")))
    .order_by(PooledVariant.place)
)

# Sent by the session, with `sitting`, so that it gets the keys that were mended before it began.
sitting_dealt = Signal()


def start(session: Session, quiz: Quiz, student: Membership, number: int, now: datetime) -> Sitting:
    """`number` is the sitting that the page offered, so that sending the page again starts no other.

    If the pools have yet to reach this student, their hands are drawn here. The caller commits.
    """
    if short := [item for item in quiz.items if pools.has_run_short(quiz, item)]:
        earlier = sittings_of(session, quiz, student)
        if not _already(earlier, number):
            _admit(timetable_of(session, quiz, student), student, earlier, now)
            _draw_for_the_first(session, quiz, short)
    items = pools.lock_items(session, quiz)
    earlier = sittings_of(session, quiz, student)
    if sitting := _already(earlier, number):
        return sitting
    table = timetable_of(session, quiz, student)
    _admit(table, student, earlier, now)
    if not items or not all(item.hands for item in items):
        raise Refused("This quiz is being changed. Try again in a moment.")
    dealt, times = (
        _deal(session, items, earlier),
        (table.window(student).due_at, table.sitting_end(student, now)),
    )
    sitting = new_sitting(session, quiz, student, dealt, now, len(earlier) + 1, *times)
    watch(session, sitting)
    return sitting


def sittings_of(session: Session, quiz: Quiz, person: Membership) -> Sequence[Sitting]:
    return session.scalars(_THEIRS, {"quiz": quiz.id, "person": person.id}).all()


def new_sitting(
    session: Session,
    quiz: Quiz,
    person: Membership,
    dealt: list[Dealt],
    now: datetime,
    number: int,
    due_at: datetime | None,
    ends_at: datetime | None,
) -> Sitting:
    """Number 0 is a preview."""
    if quiz.shuffle:
        random.shuffle(dealt)
    checks = quiz.marks is Reveal.AT_ONCE
    sitting = Sitting(
        quiz=quiz,
        membership=person,
        number=number,
        is_preview=not number,
        checks=checks,
        tries=quiz.tries if checks else None,
        hint_cost=quiz.hint_cost,
        late_credit=quiz.late_credit,
        time_factor=person.time_factor,
        started_at=now,
        worked_at=now,
        due_at=due_at,
        ends_at=ends_at,
        points=sum((item.points for item, _, _ in dealt), Fraction(0)),
    )
    session.add(sitting)
    problem = {"user_id": person.user_id, "created_at": now, "worked_at": now}
    ids = rows.insert_for_ids(session, Problem, [problem | {"variant_id": id} for _, _, id in dealt])
    questions = [
        {"problem_id": id, "sitting_id": sitting.id, "position": position}
        | {"item_id": item.id, "hand": hand, "points": item.points}
        for position, (id, (item, hand, _)) in enumerate(zip(ids, dealt, strict=True), 1)
    ]
    rows.insert(session, SittingQuestion, questions)
    sitting_dealt.send(session, sitting=sitting)
    return sitting


def _already(earlier: Sequence[Sitting], number: int) -> Sitting | None:
    return earlier[-1] if earlier and (earlier[-1].is_open or earlier[-1].number >= number) else None


def _admit(table: Timetable, student: Membership, earlier: Sequence[Sitting], now: datetime) -> None:
    quiz, window = table.quiz, table.window(student)
    if quiz.published_at is None or quiz.is_mastery or quiz.course.archived:
        raise Refused("This quiz cannot be started.")
    if window.opens_at and not window.has_opened(now):
        raise Refused(f"This quiz opens on {local_time.show(window.opens_at, quiz.course.zone)}.")
    if window.closes_at and window.has_closed(now):
        raise Refused(f"This quiz closed on {local_time.show(window.closes_at, quiz.course.zone)}.")
    if len(earlier) >= table.sittings_allowed(student):
        raise Refused("You have used all your sittings of this quiz.")


def _draw_for_the_first(session: Session, quiz: Quiz, items: list[QuizItem]) -> None:
    try:
        pools.add_hands(session, quiz, items)
    except AuthorError as error:
        if not all(item.hands for item in items):  # otherwise, sharing a hand is better than no quiz
            raise Refused("A question in this quiz cannot be made. Tell your instructor.") from error


def _deal(session: Session, items: Sequence[QuizItem], earlier: Sequence[Sitting]) -> list[Dealt]:
    had: dict[int, set[int | None]] = defaultdict(set)
    for sitting in earlier:
        for question in sitting.questions:
            had[question.item_id].add(question.hand)
    hands = pools.deal(session, items, had)
    asked = {"items": list(hands), "hands": list(set(hands.values()))}
    variants = defaultdict(list)
    for item_id, hand, variant_id in session.connection().execute(_IN_HANDS, asked):
        variants[item_id, hand].append(variant_id)
    return [(item, hands[item.id], id) for item in items for id in variants[item.id, hands[item.id]]]
