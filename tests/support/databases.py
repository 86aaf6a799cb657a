"""Throwaway databases: SQLite files, or PostgreSQL databases on the server at TEST_POSTGRES_URL."""

import os
import secrets
import shutil
from contextlib import closing, contextmanager

import sqlalchemy as sa

from db.database import Database

POSTGRES_URL = os.environ.get("TEST_POSTGRES_URL")


@contextmanager
def scratch_url(path, template=None):
    """The URL of an empty database, or of a copy of the one at the URL `template`. SQLite uses `path`."""
    source = template and sa.make_url(template).database
    if not POSTGRES_URL:
        if source:
            shutil.copy(source, path)
        yield sa.URL.create("sqlite", database=str(path)).render_as_string()
        return
    server = sa.create_engine(POSTGRES_URL, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    name = f"deskhand_test_{secrets.token_hex(6)}"
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {source or 'template0'}")
        try:
            yield server.url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def scratch_database(path, template=None):
    with scratch_url(path, template) as url, closing(Database(url)) as database:
        yield database


@contextmanager
def template_url(path, fill):
    """The URL of a database that `fill(database)` has filled, for other databases to start from."""
    with scratch_url(path) as url:
        with closing(Database(url)) as database:
            fill(database)
        yield url
