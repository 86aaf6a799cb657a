"""Brings a database up to this version's schema. `versions/` holds the steps."""

from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

if TYPE_CHECKING:
    from alembic.config import Config

    from db.database import Database

_FOLDER = Path(__file__).parent
_POSTGRESQL_LOCK = 0x4445534B


class NewerDatabase(Exception):
    """The database was written by a later version of Deskhand."""


def migrate(database: "Database") -> None:
    # File names start with the revision, so the usual start needn't import Alembic.
    known = sorted(path.name.split("_")[0] for path in (_FOLDER / "versions").glob("[0-9]*.py"))
    with database.read() as session:
        current = _revision(session.connection())
    if current == known[-1]:
        return
    if current is not None and current not in known:
        raise NewerDatabase(
            f"This database is in format {current}, from a newer Deskhand; this one reads up to "
            f"{known[-1]}. Nothing was changed. Upgrade Deskhand, or restore an older backup."
        )
    from alembic import command

    with database.write() as session:
        if not database.is_sqlite:
            session.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRESQL_LOCK)))
        command.upgrade(alembic_config(session.connection()), "head")


def alembic_config(connection: sa.Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    return config


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision
