"""Each item's pool of variants: filled in the background at publishing, and dealt from at each start."""

import random
import time
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor import rows
from tutor.attempts.files import make_files
from tutor.attempts.variants import store_variant
from tutor.courses.bank import bank_of
from tutor.db import lock
from tutor.jobs.table import job
from tutor.models import (
    Handout,
    HandoutPiece,
    PooledVariant,
    Problem,
    Quiz,
    QuizItem,
    SittingQuestion,
    StoredVariant,
    now,
)
from tutor.quizzes.drawing import Recipe, draw_hand

_SLICE_SECONDS = 0.5  # then other jobs have their turn
_ITEMS = (
    sa.select(QuizItem)
    .where(QuizItem.quiz_id == sa.bindparam("quiz"), ~QuizItem.removed)
    .order_by(QuizItem.position)
    .execution_options(populate_existing=True)
)


@job("fill-pools")
def fill_pools(session: Session, quiz_id: int) -> datetime | None:
    """All pools grow together, so that the first students to start each find a whole quiz ready."""
    began = time.monotonic()
    while time.monotonic() - began < _SLICE_SECONDS:
        session.expire_all()
        quiz = session.get(Quiz, quiz_id)
        if quiz is None or quiz.published_at is None or quiz.is_mastery or not quiz.items:
            return None
        if variant_id := session.scalar(_in_pools(quiz, PooledVariant.variant_id, False).limit(1)):
            _add_files(session, variant_id)
        elif (item := min(quiz.items, key=lambda item: item.hands)).hands < quiz.pool_size:
            add_hands(session, quiz, [item])
        else:
            return None
        session.commit()
    return now()


def add_hands(session: Session, quiz: Quiz, items: Sequence[QuizItem]) -> None:
    """Draws one more hand for each. The quiz is locked only once that is done, and stays locked."""
    bank = bank_of(quiz.course)
    printed = sa.select(HandoutPiece.fingerprint).join(Handout).where(Handout.quiz_id == quiz.id)
    unlike = set(session.scalars(printed))
    drawn = [(item, Recipe.of(quiz, item), draw_hand(bank, quiz, item, unlike)) for item in items]
    current = lock_items(session, quiz)
    if bank_of(quiz.course) is not bank:  # a revision was published meanwhile, perhaps to mend a key
        add_hands(session, quiz, items)
        return
    for item, recipe, variants in drawn:
        if item in current and Recipe.of(quiz, item) == recipe:
            for place, variant in enumerate(variants):
                stored = store_variant(session, variant)
                pooled = PooledVariant(item_id=item.id, hand=item.hands, place=place, stored_variant=stored)
                pooled.has_files = not variant.exhibits
                session.add(pooled)
            item.hands += 1


def lock_items(session: Session, quiz: Quiz) -> list[QuizItem]:
    """Whoever changes a quiz's items or pools holds the lock on the quiz."""
    lock(session, quiz)
    return list(session.scalars(_ITEMS, {"quiz": quiz.id}))


def has_run_short(quiz: Quiz, item: QuizItem) -> bool:
    """Whether the next student would share a hand only because the pool is not yet full."""
    return item.hands <= item.dealt and item.hands < quiz.pool_size


def deal(
    session: Session, items: Sequence[QuizItem], had: Mapping[int, Collection[int | None]]
) -> dict[int, int]:
    """A hand for each item, by its id, and if possible none that the student has had."""
    hands = {item.id: _next_hand(item, had.get(item.id, ())) for item in items}
    rows.update(session, {item: {"dealt": item.dealt + 1} for item in items})
    return hands


def _next_hand(item: QuizItem, had: Collection[int | None]) -> int:
    """In turn while they last, so that none is shared. Then at random, so that whole papers differ."""
    if item.dealt < item.hands and item.dealt not in had:
        return item.dealt
    return random.choice([hand for hand in range(item.hands) if hand not in had] or range(item.hands))


def empty_pools(session: Session, items: Sequence[QuizItem]) -> None:
    """A variant that has been dealt stays with its sitting."""
    in_pools = sa.delete(PooledVariant).where(PooledVariant.item_id.in_([item.id for item in items]))
    discard_variants(session, session.scalars(in_pools.returning(PooledVariant.variant_id)).all())
    for item in items:
        item.hands = item.dealt = 0


def discard_variants(session: Session, ids: Sequence[UUID]) -> None:
    unused = ~sa.exists().where(Problem.variant_id == StoredVariant.id)
    unused &= ~sa.exists().where(SittingQuestion.drawn_variant_id == StoredVariant.id)
    for start in range(0, len(ids), 1000):
        batch = StoredVariant.id.in_(ids[start : start + 1000])
        session.execute(
            sa.delete(StoredVariant).where(batch, unused).execution_options(synchronize_session=False)
        )


def readiness(session: Session, quiz: Quiz) -> tuple[int, int]:
    """How many variants are ready, of how many."""
    wanted = quiz.question_count * quiz.pool_size
    return min(wanted, session.scalars(_in_pools(quiz, sa.func.count(), True)).one()), wanted


def _in_pools[T](quiz: Quiz, column: sa.SQLColumnExpression[T], has_files: bool) -> sa.Select[T]:
    own = PooledVariant.item_id.in_([item.id for item in quiz.items])
    return sa.select(column).where(own, PooledVariant.has_files == has_files)


def _add_files(session: Session, variant_id: UUID) -> None:
    files = make_files(session, variant_id)  # the slow part, during which its pool may be emptied
    waiting = sa.update(PooledVariant).where(PooledVariant.variant_id == variant_id, ~PooledVariant.has_files)
    if session.scalar(waiting.values(has_files=True).returning(PooledVariant.hand)) is not None:
        session.add_all(files)
