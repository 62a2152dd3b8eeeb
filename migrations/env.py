"""Alembic's entry point: for `tutor.migrate`, which lends its connection, and for `make migration`."""

from contextlib import nullcontext
from typing import Any, Literal

import sqlalchemy as sa
from alembic import context

from tutor.migrate import exclusive_connection
from tutor.models import Base
from tutor.settings import load_settings


def render_plain_type(kind: str, item: Any, _context: object) -> str | Literal[False]:
    """A migration names the type that the database sees, so that it never imports the models."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, sa.TypeDecorator) else False


lent = context.config.attributes.get("connection")
with nullcontext(lent) if lent else exclusive_connection(load_settings()) as connection:
    context.configure(
        connection=connection,
        target_metadata=Base.metadata,
        render_as_batch=True,
        render_item=render_plain_type,
    )
    context.run_migrations()
