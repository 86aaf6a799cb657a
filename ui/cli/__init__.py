"""The `deskhand` command."""

import gc
from importlib import import_module
from typing import Any

import click

from db.database import CannotOpen
from db.migrations import NewerDatabase
from db.refusal import Refusal
from ui.settings import InvalidSettings

# Each command is imported when it is run, so that `chat` doesn't wait for Streamlit.
_MODULES = {
    "demo": "web",
    "serve": "web",
    "chat": "chat",
    "import": "transfer",
    "export": "transfer",
    "staff": "staff",
    "doctor": "doctor",
    "eval": "evaluate",
    "backup": "backup",
    "restore": "restore",
    "keys": "keys",
    "mcp": "mcp",
}

# At Python's 700, loading the libraries and importing a file spend a tenth of their time looking for cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        command: click.Command = getattr(import_module(f"ui.cli.{_MODULES[cmd_name]}"), f"{cmd_name}_command")
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InvalidSettings, CannotOpen, NewerDatabase) as error:
            raise BadInput(str(error)) from None
        except Refusal as refusal:
            raise BadInput(refusal.sentence("en")) from None


@click.group(cls=_Commands)
@click.version_option(package_name="deskhand")
def main() -> None:
    """Deskhand, a work-order customer-service assistant."""
