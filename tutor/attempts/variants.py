"""Storing variants, and reading each from the database only once in a process."""

from threading import Lock
from uuid import UUID

import sqlalchemy as sa
from cachetools import LRUCache, cached
from sqlalchemy.orm import Session

from question_bank.variant import Variant
from tutor.db import upsert
from tutor.models import StoredVariant

# Room for the pools of two ten-question quizzes, at some tens of kilobytes each.
_CAPACITY = 1024
# As text: read by pydantic, variants share their short strings, and take less memory.
_CONTENT = sa.select(sa.cast(StoredVariant.content, sa.Text)).where(StoredVariant.id == sa.bindparam("id"))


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


@cached(LRUCache(_CAPACITY), key=lambda session, id: id, lock=Lock())
def load_variant(session: Session, id: UUID) -> Variant:
    return Variant.model_validate_json(session.scalars(_CONTENT, {"id": id}).one())
