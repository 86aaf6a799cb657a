import os

import pytest

from db.database import Database


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """No test reaches a real model or the developer's data by accident."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "DESKHAND_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def database(tmp_path):
    database = Database.at(tmp_path / "test.db")
    yield database
    database.close()
