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
from tutor.courses import local_time
from tutor.models import Membership, PooledVariant, Problem, Quiz, QuizItem, Reveal, Sitting, SittingQuestion
from tutor.quizzes import pools
from tutor.quizzes.sitting.timing import watch
from tutor.quizzes.timetable import Timetable, timetable_of
from tutor.refusal import Refused

Dealt = tuple[QuizItem, int | None, UUID]  # an item, one of its hands, and a variant of that hand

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
    sitting = new_sitting(session, quiz, student, _deal(session, items, earlier), now, len(earlier) + 1)
    sitting.due_at, sitting.ends_at = table.window(student).due_at, table.sitting_end(student, now)
    watch(session, sitting)
    return sitting


def sittings_of(session: Session, quiz: Quiz, person: Membership) -> Sequence[Sitting]:
    theirs = sa.select(Sitting).where(Sitting.quiz_id == quiz.id, Sitting.membership_id == person.id)
    in_order = theirs.where(~Sitting.is_preview).order_by(Sitting.number)
    return session.scalars(in_order, execution_options={"populate_existing": True}).all()


def new_sitting(
    session: Session, quiz: Quiz, person: Membership, dealt: list[Dealt], now: datetime, number: int
) -> Sitting:
    """Number 0 is a preview."""
    if quiz.shuffle:
        random.shuffle(dealt)
    checks = quiz.marks is Reveal.AT_ONCE
    questions = [
        SittingQuestion(
            problem=Problem(user_id=person.user_id, variant_id=variant_id, created_at=now, worked_at=now),
            item_id=item.id,
            hand=hand,
            position=position,
            points=item.points,
        )
        for position, (item, hand, variant_id) in enumerate(dealt, 1)
    ]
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
        points=sum((question.points for question in questions), Fraction(0)),
        questions=questions,
    )
    session.add(sitting)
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
    hands = {item.id: pools.deal(item, had[item.id]) for item in items}
    rows = session.execute(
        sa.select(PooledVariant.item_id, PooledVariant.variant_id)
        .where(PooledVariant.item_id.in_(hands), PooledVariant.hand.in_(set(hands.values())))
        .where(sa.tuple_(PooledVariant.item_id, PooledVariant.hand).in_(list(hands.items())))
        .order_by(PooledVariant.place)
    ).all()
    return [
        (item, hands[item.id], row.variant_id) for item in items for row in rows if row.item_id == item.id
    ]
