"""`deskhand keys`: which back ends may use the API."""

import click

from db.access.keys import Permission, add_key, list_keys, revoke_key
from db.text import storable
from ui.settings import load_settings


@click.group()
def keys_command() -> None:
    """Add, list and revoke API keys."""


@keys_command.command()
@click.argument("name")
@click.option(
    "--allow",
    type=click.Choice(Permission, case_sensitive=False),
    multiple=True,
    help="What the key may use. May be repeated.  [default: everything]",
)
def add(name: str, allow: tuple[Permission, ...]) -> None:
    """Print a new key. It is shown only this once."""
    with load_settings().open_database().write() as session:
        key = add_key(session, name, allow or list(Permission))
    click.echo(key)


@keys_command.command("list")
def list_all() -> None:
    """Print each key's name, permissions and state."""
    with load_settings().open_database().read() as session:
        for key in list_keys(session):
            click.echo(
                f"{key.name}\t{','.join(key.permissions)}\t{'revoked' if key.revoked_at else 'active'}"
            )


@keys_command.command()
@click.argument("name", type=storable)
def revoke(name: str) -> None:
    """Stop a key working, at once."""
    with load_settings().open_database().write() as session:
        revoke_key(session, name)
    click.echo(f"Revoked {name}.")
