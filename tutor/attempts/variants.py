"""Storing variants, and reading each from the database only once in a process."""

from collections import OrderedDict
from threading import Lock
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.variant import Variant
from tutor.db import upsert
from tutor.models import StoredVariant

# Room for the pools of two ten-question quizzes, at some tens of kilobytes each.
_CAPACITY = 1024
_recent: OrderedDict[UUID, Variant] = OrderedDict()
_guard = Lock()


def store_variant(session: Session, variant: Variant) -> StoredVariant:
    stored = StoredVariant(**_columns(variant))
    session.add(stored)
    return stored


def store_variant_as(session: Session, id: UUID, variant: Variant) -> None:
    """For a variant whose id follows from its content, and which another process may be storing too."""
    session.execute(upsert(session, StoredVariant).on_conflict_do_nothing(), {"id": id, **_columns(variant)})


def _columns(variant: Variant) -> dict[str, object]:
    about = {name: getattr(variant, name) for name in ("question", "revision", "skill", "title", "scenario")}
    return about | {"content": variant.to_json()}


def load_variant(session: Session, id: UUID) -> Variant:
    with _guard:
        if id in _recent:
            _recent.move_to_end(id)
            return _recent[id]
    content = session.scalars(sa.select(StoredVariant.content).where(StoredVariant.id == id)).one()
    variant = Variant.from_json(content)
    with _guard:
        _recent[id] = variant
        if len(_recent) > _CAPACITY:
            _recent.popitem(last=False)
    return variant
