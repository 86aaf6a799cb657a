"""Working space on disk, so that memory doesn't grow with the file."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

from db.transfer.kinds import Row

MAX_ROWS_OF_A_RECORD = 10_000


class Scratch:
    """A private SQLite file, which is deleted when closed. Only this class writes what it unpickles."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE staged (key TEXT, late INTEGER, number INTEGER, cells BLOB);
            CREATE TABLE batches (batch BLOB);
            CREATE TABLE marks (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
        """)

    def stage(self, rows: Iterable[tuple[str, bool, Row]]) -> None:
        """Takes each row with its record's key, and whether that record should wait for the others."""
        self._db.executemany(
            "INSERT INTO staged VALUES (?, ?, ?, ?)",
            ((key, late, row.number, pickle.dumps(row.cells)) for key, late, row in rows),
        )

    def records(self) -> Iterator[tuple[str, list[Row]]]:
        """Each key with its rows, in order of first appearance. Stops one row past the limit."""
        self._db.execute("CREATE INDEX by_key ON staged (key, number, late)")
        rows = self._db.execute("""
            SELECT key, number, cells
            FROM (SELECT key, max(late) AS late, min(number) AS first FROM staged GROUP BY key) AS record
            JOIN staged USING (key)
            ORDER BY record.late, first, key, number
        """)
        for key, group in groupby(rows, itemgetter(0)):
            allowed = islice(group, MAX_ROWS_OF_A_RECORD + 1)
            yield key, [Row(number, pickle.loads(cells)) for _, number, cells in allowed]

    def keep(self, batch: object) -> None:
        self._db.execute("INSERT INTO batches VALUES (?)", [pickle.dumps(batch)])

    def kept(self) -> Iterator[Any]:
        for (batch,) in self._db.execute("SELECT batch FROM batches ORDER BY rowid"):
            yield pickle.loads(batch)

    def mark(self, name: str, value: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO marks VALUES (?, ?)", [name, value])

    def marked(self, name: str, default: str) -> str:
        found = self._db.execute("SELECT value FROM marks WHERE name = ?", [name]).fetchone()
        return str(found[0]) if found else default

    def clear_marks(self) -> None:
        self._db.execute("DELETE FROM marks")

    def close(self) -> None:
        self._db.close()
