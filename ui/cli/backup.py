"""`deskhand backup`."""

import os
from datetime import datetime
from pathlib import Path

import click

from db.backup import back_up, count_records
from ui.cli import BadInput
from ui.settings import load_settings


@click.command()
@click.argument("path", metavar="[TARGET]", type=click.Path(), default=".")
def backup_command(path: str) -> None:
    """Copy the database to a new file, or into a folder. Safe while serving."""
    settings, target = load_settings(), Path(path)
    database = settings.open_database()
    if not database.is_sqlite:
        raise BadInput("This command copies SQLite databases. For PostgreSQL, use pg_dump.")
    if not any(count_records(database).values()):  # most likely a job that runs without the server's settings
        raise BadInput(
            f"{database.engine.url.database} is empty, so there is nothing to back up. Check DESKHAND_HOME."
        )
    if target.is_dir() or path.endswith(("/", os.sep)):
        target /= f"deskhand-{datetime.now(settings.timezone):%Y%m%d-%H%M%S}.db"
    try:
        back_up(database, target)
    except OSError as error:
        raise BadInput(f"Can't write {target}: {error.strerror}.") from None
    click.echo(target)
