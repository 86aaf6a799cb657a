"""Copying a whole SQLite database into an empty one, which may be PostgreSQL."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from db.database import Database, Session, is_sqlite
from db.tables import Base

_ROWS_AT_ONCE = 200  # few, since a row may be a photo


class CannotRestore(Exception):
    """The message says why. Nothing was changed."""


def restore(file: Path, target: Database) -> dict[str, int]:
    """All or nothing, and `file` is only read. Returns the number of rows in each table."""
    with TemporaryDirectory() as folder:
        # A snapshot is consistent, and can be migrated if the file is from an earlier version.
        snapshot = Path(folder) / "snapshot.db"
        _take_snapshot(file, snapshot)
        with closing(Database.at(snapshot)) as source, source.read() as reader, target.write() as writer:
            tables = Base.metadata.sorted_tables
            if used := [table.name for table in tables if writer.execute(table.select().limit(1)).first()]:
                raise CannotRestore(f"The database isn't empty: it has {', '.join(used)}. Use a new one.")
            return {table.name: _copy(table, reader, writer) for table in tables}


def _take_snapshot(file: Path, snapshot: Path) -> None:
    try:
        with (
            closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as source,
            closing(sqlite3.connect(snapshot)) as copy,
        ):
            source.execute("SELECT * FROM alembic_version, work_orders LIMIT 0")
            source.backup(copy)
    except sqlite3.Error as error:
        raise CannotRestore(f"Can't read {file} as a Deskhand database: {error}.") from None


def _copy(table: sa.Table, reader: Session, writer: Session) -> int:
    count = 0
    for rows in reader.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)).partitions():
        writer.execute(table.insert(), [row._asdict() for row in rows])
        count += len(rows)
    serial = table.autoincrement_column
    if count and serial is not None and not is_sqlite(writer):
        sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
        writer.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    return count
