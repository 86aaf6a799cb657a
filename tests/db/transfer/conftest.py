import io
from dataclasses import dataclass, replace
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import sqlalchemy as sa

from db.database import Database
from db.shop import Shop
from db.transfer import ImportOptions, InvalidFile, Kind, export_csv, import_file


@dataclass
class Desk:
    """A database, and short ways to put a table into it and see what came of it."""

    database: Database
    path: Path
    shop: Shop

    def load(self, kind, content, progress=None, **options):
        self.path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_file(
            self.database, self.shop, Kind(kind), self.path, ImportOptions(**options), progress
        )

    def problems(self, kind, content, **options):
        before = self.export(kind)
        with pytest.raises(InvalidFile) as refusal:
            self.load(kind, content, **options)
        assert self.export(kind) == before
        return refusal.value.problems

    def problem(self, kind, content, **options):
        [problem] = self.problems(kind, content, **options)
        return problem

    def export(self, kind):
        out = io.StringIO(newline="")
        export_csv(self.database, self.shop, Kind(kind), out)
        return out.getvalue()

    def all(self, model):
        with self.database.read() as session:
            return session.scalars(sa.select(model).order_by(model.id)).unique().all()

    def one(self, model):
        [record] = self.all(model)
        return record

    def add(self, record):
        with self.database.write() as session:
            session.add(record)
        return record

    def edit(self, model, **changes):
        with self.database.write() as session:
            session.execute(sa.update(model).values(**changes, edited=list(changes)))


@pytest.fixture
def desk(database, tmp_path):
    return Desk(database, tmp_path / "table.csv", Shop(zone=ZoneInfo("Asia/Shanghai")))


@pytest.fixture
def other_desk(desk, tmp_path):
    other = replace(desk, database=Database.at(tmp_path / "other.db"))
    yield other
    other.database.close()
