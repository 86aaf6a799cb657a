"""Opening the database, and its two kinds of transaction."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.orm import Session

from db.migrations import migrate

__all__ = ["CannotOpen", "Database", "Session", "Unavailable", "is_sqlite", "take_turns"]

_BUSY_SECONDS = 30

Unavailable = sa.exc.OperationalError  # out of reach, busy or deadlocked: worth trying again


class CannotOpen(Exception):
    """The message says why, and holds no password."""


class Database:
    """Opens the database at `url`, creating or migrating it as needed."""

    def __init__(self, url: str) -> None:
        try:
            self._open(url)
        except sa.exc.DBAPIError as error:
            raise CannotOpen(f"Can't open the database {self.engine.url}: {error.orig}") from None
        except (sa.exc.ArgumentError, ValueError):
            raise CannotOpen(
                "The database URL should look like sqlite:///path or postgresql://host/name."
            ) from None
        except ModuleNotFoundError as error:
            raise CannotOpen(f"This database needs the Python package {error.name}. Install it.") from None

    def _open(self, url: str) -> None:
        self.engine = sa.create_engine(
            url,
            json_serializer=partial(json.dumps, ensure_ascii=False),
            hide_parameters=True,
            max_overflow=40,
            pool_pre_ping=not url.startswith("sqlite"),  # a server may have restarted
        )
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        # SQLite has one writer, and its own waiting is a sleep loop: threads queue on a lock instead.
        self._one_writer: AbstractContextManager[object] = (
            threading.Lock() if self.is_sqlite else nullcontext()
        )
        if self.is_sqlite:
            sa.event.listen(self.engine, "connect", _configure_sqlite)
        migrate(self)

    @classmethod
    def at(cls, path: Path) -> "Database":
        return cls(sa.URL.create("sqlite", database=str(path)).render_as_string())

    @contextmanager
    def read(self) -> Iterator[Session]:
        with Session(self.engine, autoflush=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Commits when the block ends, and rolls back if it raises."""
        with self._one_writer, Session(self.engine, expire_on_commit=False) as session, session.begin():
            if self.is_sqlite:
                # Lock before the first read, so that what a rule checked still holds at the write.
                session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session

    def close(self) -> None:
        self.engine.dispose()


def is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"


def take_turns(session: Session, name: str) -> None:
    """Writers that give the same name run one after another, as all writers do on SQLite."""
    if not is_sqlite(session):
        session.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext(name))))


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `write` issues its own BEGIN
    connection.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")
