"""`deskhand staff`: who may sign in to the staff pages."""

import sys

import click

from db.access import staff
from db.vocabulary import Role
from ui.settings import load_settings


@click.group()
def staff_command() -> None:
    """Add, list and disable staff, and set their passwords."""


@staff_command.command()
@click.argument("name")
@click.option(
    "--role", type=click.Choice(Role, case_sensitive=False), default=Role.AGENT, help="Admins also import."
)
def add(name: str, role: Role) -> None:
    """Add someone. The password is asked for, or read from standard input."""
    database, password = load_settings().open_database(), _read_password()
    with database.write() as session:
        staff.add_staff(session, name, password, role)
    click.echo(f"Added {name} as {role}.")


@staff_command.command("list")
def list_all() -> None:
    """Print each person's name, role and state."""
    with load_settings().open_database().read() as session:
        for account in staff.list_staff(session):
            click.echo(f"{account.name}\t{account.role}\t{'disabled' if account.is_disabled else 'active'}")


@staff_command.command()
@click.argument("name")
def disable(name: str) -> None:
    """Stop someone signing in, and end their sessions."""
    with load_settings().open_database().write() as session:
        staff.disable_staff(session, name)
    click.echo(f"Disabled {name}.")


@staff_command.command()
@click.argument("name")
def password(name: str) -> None:
    """Set a new password. This ends their sessions, and enables a disabled account."""
    database = load_settings().open_database()
    with database.read() as session:
        staff.get_account(session, name)
    new_password = _read_password()
    with database.write() as session:
        staff.set_password(session, name, new_password)
    click.echo(f"Changed the password of {name}.")


def _read_password() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))
    return sys.stdin.readline().rstrip("\r\n")
