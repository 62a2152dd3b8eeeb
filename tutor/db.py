"""Connections to SQLite or PostgreSQL, set up so that both behave alike.

On both, a read sees all that has been committed so far and blocks nobody, and a transaction begins at its
first write. Code that decides what to write from what it has read calls `lock` first. The route or command
owns the transaction, and commits it.
"""

import re
import sqlite3
from inspect import iscoroutinefunction
from typing import Any

import sqlalchemy as sa
from flask import Flask
from flask_sqlalchemy_lite import SQLAlchemy
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import DeclarativeBase, Session

from tutor import rows
from tutor.settings import Settings, SiteError

LOCK_WAIT_SECONDS = 30
_ROW_LOCK = re.compile(r" FOR (?:NO KEY |KEY )?(?:UPDATE|SHARE)")

db = SQLAlchemy(session_options={"expire_on_commit": False})


def init_app(app: Flask, settings: Settings) -> None:
    app.config["SQLALCHEMY_ENGINES"] = {"default": engine_options(settings)}
    db.init_app(app)
    # The extension closes async sessions too. We have none, and it costs each request a thread and a loop.
    app.teardown_appcontext_funcs = [f for f in app.teardown_appcontext_funcs if not iscoroutinefunction(f)]
    with app.app_context():
        if db.engine.dialect.name == "sqlite":
            sa.event.listen(db.engine, "connect", _configure_sqlite)
        else:
            sa.event.listen(db.engine, "before_cursor_execute", _begin_at_first_write, named=True)


def engine_options(settings: Settings) -> dict[str, Any]:
    url = database_url(settings)
    # Parameters hold answers and password hashes, which must stay out of logged errors.
    options: dict[str, Any] = {"url": url, "hide_parameters": True}
    if url.get_backend_name() == "postgresql":
        return options | {"pool_pre_ping": True}
    # A transaction begins at the first write, with the write lock in hand. SQLite would otherwise fail,
    # rather than wait, when a reader turns writer after someone else has committed.
    return options | {"connect_args": {"isolation_level": "IMMEDIATE", "timeout": LOCK_WAIT_SECONDS}}


def database_url(settings: Settings) -> sa.URL:
    if not settings.database_url:
        return sa.URL.create("sqlite", database=str(settings.data / "logtutor.sqlite"))
    try:
        url = sa.make_url(settings.database_url)
    except sa.exc.ArgumentError, ValueError:
        raise SiteError("DATABASE_URL must look like postgresql://user:password@host/database.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return url.set(database=str(settings.data / url.database))
    raise SiteError("DATABASE_URL must name a PostgreSQL database or an SQLite file.")


def lock(session: Session, row: DeclarativeBase) -> None:
    """Keep other writers off `row` until the transaction ends, and bring its columns up to date."""
    if not rows.hold_and_refresh(session, row):
        raise sa.exc.NoResultFound("The row to be locked has been deleted.")


def upsert(session: Session, table: type[DeclarativeBase]) -> postgresql.Insert | sqlite.Insert:
    """An insert that has `on_conflict_do_update` and `on_conflict_do_nothing`, which both databases take."""
    return upsert_for(session.get_bind().dialect.name, table)


def upsert_for(dialect: str, table: type[DeclarativeBase]) -> postgresql.Insert | sqlite.Insert:
    return (sqlite if dialect == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")


def _begin_at_first_write(cursor: Any, statement: str, context: Any, **_: object) -> None:
    """Or a request that only reads would end in a rollback, at which psycopg drops every prepared plan."""
    connection = cursor.connection
    if connection.info.transaction_status.name == "IDLE":
        is_streamed = context.execution_options.get("stream_results")
        connection.autocommit = statement.startswith("SELECT") and not (
            is_streamed or _ROW_LOCK.search(statement)
        )
