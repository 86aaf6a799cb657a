import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from db.database import Database
from db.migrations import NewerDatabase
from db.tables import Base
from tests.support.records import contents


def test_the_migrations_build_the_tables_that_the_models_describe(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_database_from_a_newer_version_is_refused_unchanged(build, database):
    build.order()
    with database.write() as session:
        session.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    before = contents(database)
    with pytest.raises(NewerDatabase, match="9999"):
        Database(database.engine.url.render_as_string(hide_password=False))
    with database.read() as session:
        assert session.scalar(sa.text("SELECT version_num FROM alembic_version")) == "9999"
    assert contents(database) == before
