"""Column types and naming shared by all tables."""

from datetime import UTC, datetime
from enum import Enum, StrEnum
from typing import Annotated, Any

import sqlalchemy as sa
from sqlalchemy.orm import DeclarativeBase, mapped_column

MinorUnits = Annotated[int, mapped_column(sa.BigInteger)]
Json = dict[str, Any]


def now() -> datetime:
    return datetime.now(UTC)


class UtcDateTime(sa.TypeDecorator[datetime]):
    """Aware in Python, naive UTC in the database, because SQLite keeps no zone."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _values(members: type[Enum]) -> list[str]:
    return [member.value for member in members]


class Base(DeclarativeBase):
    # Named constraints let later migrations alter them on SQLite.
    metadata = sa.MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012
        str: sa.Text,
        datetime: UtcDateTime,
        StrEnum: sa.Enum(StrEnum, native_enum=False, length=32, values_callable=_values),
        Json: sa.JSON,
        list[Json]: sa.JSON,
        list[str]: sa.JSON,
    }


def unique_while(name: str, column: str, condition: str) -> sa.Index:
    """An index that allows one row per `column` among the rows that meet `condition`."""
    where = sa.text(condition)
    return sa.Index(name, column, unique=True, sqlite_where=where, postgresql_where=where)
