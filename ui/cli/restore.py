"""`deskhand restore`."""

from contextlib import closing
from pathlib import Path

import click

from db.restore import CannotRestore, restore
from ui.cli import BadInput
from ui.settings import load_settings


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore_command(file: Path) -> None:
    """Copy a backup into an empty database, SQLite or PostgreSQL."""
    with closing(load_settings().open_database()) as database:
        try:
            counts = restore(file, database)
        except CannotRestore as error:
            raise BadInput(str(error)) from None
    click.echo("\n".join(f"{table}: {count:,}" for table, count in sorted(counts.items()) if count))
