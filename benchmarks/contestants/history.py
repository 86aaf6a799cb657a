"""Stored history for the peers that leave it to the application."""

import sqlite3
from pathlib import Path


class History:
    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(path, isolation_level=None)
        self._connection.executescript(
            "PRAGMA journal_mode = WAL;"
            "CREATE TABLE turns (conversation TEXT, messages TEXT);"
            "CREATE INDEX by_conversation ON turns (conversation);"
        )

    def add(self, conversation_id: str, messages_json: str | bytes) -> None:
        self._connection.execute("INSERT INTO turns VALUES (?, ?)", (conversation_id, messages_json))

    def turns(self, conversation_id: str) -> list[str | bytes]:
        query = "SELECT messages FROM turns WHERE conversation = ? ORDER BY rowid"
        return [messages for (messages,) in self._connection.execute(query, (conversation_id,))]
