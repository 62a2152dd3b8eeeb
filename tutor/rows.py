"""Short paths to rows, for the routes that a whole class uses at once.

The session builds a statement for each `get` and a plan for each flush, at several times the cost of running
them. These run statements that were built once, in the session's own transaction.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, cast

import sqlalchemy as sa
from sqlalchemy.orm import DeclarativeBase, Session
from sqlalchemy.orm.attributes import set_committed_value


def hold(session: Session, table: type[DeclarativeBase], id: int) -> bool:
    """Keeps other writers off a row until the transaction ends. False if there is no such row."""
    session.flush()
    return bool(session.connection().execute(_touch(table), {"row": id}).rowcount)


def hold_and_refresh(session: Session, row: DeclarativeBase) -> bool:
    """As `hold`, and the object becomes as the database has it now."""
    return update_and_refresh(session, row, _touch(type(row)), {})


def update_and_refresh(
    session: Session, row: DeclarativeBase, statement: sa.Update, values: Mapping[str, Any]
) -> bool:
    """`statement` is built once, and takes the id as "row". False if its conditions passed the row over."""
    session.flush()
    result = session.connection().execute(_returning(statement), {"row": id_of(row), **values})
    if (found := result.mappings().first()) is None:
        return False
    for name, value in found.items():
        set_committed_value(row, name, value)
    if related := [each.key for each in row.__mapper__.relationships if each.key in vars(row)]:
        session.expire(row, related)
    return True


def insert(session: Session, table: type[DeclarativeBase], rows: Sequence[Mapping[str, Any]]) -> None:
    """Keys that are no column are passed over: a row may be `vars(object)`."""
    session.flush()
    if rows:
        session.connection().execute(_insert(table), _columns_only(table, rows))


def insert_for_ids(
    session: Session, table: type[DeclarativeBase], rows: Sequence[Mapping[str, Any]]
) -> list[int]:
    """As `insert`, and it returns their ids in order, for which SQLite must take the rows one by one."""
    session.flush()
    if not rows:
        return []
    return list(session.connection().scalars(_insert_for_ids(table), _columns_only(table, rows)))


def update[Row: DeclarativeBase](session: Session, changes: Mapping[Row, Mapping[str, Any]]) -> None:
    """Sets the same columns in some rows of one table, and in their objects."""
    if not changes:
        return
    session.flush()
    update_ids(session, type(next(iter(changes))), {id_of(row): values for row, values in changes.items()})
    for row, values in changes.items():
        for name, value in values.items():
            set_committed_value(row, name, value)


def update_ids(
    session: Session, table: type[DeclarativeBase], changes: Mapping[int, Mapping[str, Any]]
) -> None:
    session.connection().execute(_update(table), [{"row": id, **values} for id, values in changes.items()])


def id_of(row: DeclarativeBase) -> int:
    identity = sa.inspect(row).identity
    assert identity is not None, "The row has yet to be stored."
    return cast(int, identity[0])


def _columns_only(table: type[DeclarativeBase], rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    columns = [name for name in rows[0] if name in table.__table__.columns]
    return [{name: row[name] for name in columns} for row in rows]


def _key(table: type[DeclarativeBase]) -> sa.ColumnElement[int]:
    (key,) = table.__table__.primary_key
    return key


@cache
def _insert(table: type[DeclarativeBase]) -> sa.Insert:
    return sa.insert(cast(sa.Table, table.__table__))


@cache
def _insert_for_ids(table: type[DeclarativeBase]) -> sa.Executable:
    return _insert(table).returning(_key(table), sort_by_parameter_order=True)


@cache
def _update(table: type[DeclarativeBase]) -> sa.Update:
    return sa.update(cast(sa.Table, table.__table__)).where(_key(table) == sa.bindparam("row"))


@cache
def _touch(table: type[DeclarativeBase]) -> sa.Update:
    # Both databases lock for an update that changes nothing; only one of them has SELECT FOR UPDATE.
    # It must not set the key, or SQLite visits every row that refers to this one.
    other = next(column for column in reversed(list(table.__table__.columns)) if column is not _key(table))
    return _update(table).values({other: other})


@cache
def _returning(statement: sa.Update) -> sa.Executable:
    return statement.returning(*statement.table.columns)
