"""Copying the database while it is in use, and checking it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import func, select

from db.database import Database
from db.tables import Order, PolicySection, StaffAccount, WorkOrder


def back_up(database: Database, target: Path) -> None:
    """Writes one SQLite file that only its owner can read. Raises FileExistsError rather than overwrite."""
    target.touch(mode=0o600, exist_ok=False)
    try:
        with closing(database.engine.raw_connection()) as source, closing(sqlite3.connect(target)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
    except BaseException:
        target.unlink()  # half a backup must not pass for one
        raise


def count_records(database: Database) -> dict[str, int]:
    tables = {
        "orders": Order,
        "work orders": WorkOrder,
        "policy sections": PolicySection,
        "staff": StaffAccount,
    }
    with database.read() as session:
        return {
            name: session.scalar(select(func.count()).select_from(table)) or 0
            for name, table in tables.items()
        }
