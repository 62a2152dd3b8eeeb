"""What every table shares: the naming of constraints, times in UTC and exact scores."""

from datetime import UTC, datetime
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import DeclarativeBase


def now() -> datetime:
    return datetime.now(UTC)


class UtcTime(sa.TypeDecorator[datetime]):
    """Stored without a zone, since SQLite has none, and always aware in Python."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        if value is not None and value.tzinfo is None:
            raise ValueError("A stored time needs a time zone.")
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


# A class has few distinct scores, and parsing one costs more than reading its row.
_fraction = lru_cache(maxsize=4096)(Fraction)


class Exact(sa.TypeDecorator[Fraction]):
    """A fraction in lowest terms, such as 1/3. SQL can group by it; arithmetic is done in Python."""

    impl = sa.String
    cache_ok = True

    def process_bind_param(self, value: Fraction | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else str(Fraction(value))

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Fraction | None:
        return None if value is None else _fraction(value)


def one_of(kind: type[StrEnum]) -> sa.Enum:
    """Stored as its value, in plain text, so that a new member needs no migration."""
    return sa.Enum(
        kind, native_enum=False, length=16, values_callable=lambda _: [each.value for each in kind]
    )


class Base(DeclarativeBase):
    # SQLite can only alter a constraint that has a name.
    metadata = sa.MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map = {
        datetime: UtcTime,
        Fraction: Exact,
        dict[str, Any]: sa.JSON,
        dict[str, str]: sa.JSON,
    }
