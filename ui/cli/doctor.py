"""`deskhand doctor`: checks the settings, the database and the model, and names each fix."""

import os
from collections.abc import Iterator

import click
from dotenv import dotenv_values

from assistant.models.provider import Finding, diagnose
from db.backup import count_records
from db.database import CannotOpen
from db.migrations import NewerDatabase
from db.outbox import count_failing
from tools.registry import TOOLS
from ui.settings import InvalidSettings, Settings, load_settings
from ui.wiring import load_tools, notification_targets


@click.command()
@click.option("--payload", is_flag=True, help="Print the exact requests sent to the provider.")
def doctor_command(payload: bool) -> None:
    """Check the settings and the database, and make one real tool round trip."""
    is_healthy = True
    for finding in _examine():
        is_healthy &= finding.ok
        mark = click.style("ok  ", fg="green") if finding.ok else click.style("FAIL", fg="red")
        click.echo(f"{mark} {finding.title}: {finding.detail}")
        for body in finding.payloads if payload else ():
            click.echo(body)
    if not is_healthy:
        raise SystemExit(1)


def _examine() -> Iterator[Finding]:
    try:
        settings = load_settings()
        provider = settings.provider()
        targets = notification_targets(settings)
        own_tools = [name for name, tool in load_tools(settings).items() if tool.is_outside]
    except InvalidSettings as error:
        yield Finding(False, "Settings", str(error))
        return
    yield _check_names(settings)
    yield from _check_database(settings, len(targets))
    if own_tools:
        unused = [] if provider else [name for name in own_tools if name not in TOOLS]
        warning = f" Only a real model can call {', '.join(unused)}." if unused else ""
        yield Finding(True, "Own tools", f"{', '.join(own_tools)}.{warning}")
    if provider:
        yield from diagnose(provider, settings.turn_seconds)
    else:
        yield Finding(True, "Model", "DESKHAND_MODEL is not set, so the built-in model answers.")


def _check_names(settings: Settings) -> Finding:
    known = {
        f"DESKHAND_{name.upper()}"
        for name, field in Settings.model_fields.items()
        if not field.validation_alias
    }
    given = {name.upper() for name in (*os.environ, *dotenv_values(".env", encoding="utf-8-sig"))}
    if unknown := sorted(name for name in given - known if name.startswith("DESKHAND_")):
        return Finding(False, "Settings", f"No such setting: {', '.join(unknown)}. Check the spelling.")
    return Finding(
        True, "Settings", f"The data folder is {settings.home}, and times are shown in {settings.timezone}."
    )


def _check_database(settings: Settings, targets: int) -> Iterator[Finding]:
    try:
        database = settings.open_database()
    except (CannotOpen, NewerDatabase, InvalidSettings) as error:
        yield Finding(False, "Database", str(error))
        return
    counts = count_records(database)
    detail = ", ".join(f"{count:,} {name}" for name, count in counts.items()) + "."
    if not counts["orders"]:
        detail += " Load orders with `deskhand import orders FILE`."
    if not counts["staff"]:
        detail += " Add staff with `deskhand staff add NAME --role admin`."
    yield Finding(True, "Database", detail)

    with database.read() as session:
        failing = count_failing(session)
    if failing:
        yield Finding(False, "Notifications", f"{failing} are being retried. Check DESKHAND_NOTIFY_URLS.")
    else:
        yield Finding(True, "Notifications", f"DESKHAND_NOTIFY_URLS names {targets} targets.")
