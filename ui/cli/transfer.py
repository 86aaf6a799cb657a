"""`deskhand import` and `deskhand export`."""

import io
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from db.policies import InvalidPolicy, PolicyReport, import_policies
from db.transfer import (
    DateOrder,
    ImportOptions,
    ImportReport,
    InvalidFile,
    Kind,
    Stage,
    TooManyRows,
    export_csv,
    export_xlsx,
    import_file,
)
from ui.cli import BadInput
from ui.settings import load_settings

_SECONDS_BETWEEN_UPDATES = 2
_TABLES = [kind.value for kind in Kind]


def _mapping(ctx: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str | None]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as HEADING=COLUMN, or HEADING= to ignore a heading")
    return {heading: column.strip() or None for heading, column in (pair.rsplit("=", 1) for pair in pairs)}


@click.command("import")
@click.argument("kind", type=click.Choice([*_TABLES, "policies"]))
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--map",
    "mapping",
    multiple=True,
    callback=_mapping,
    metavar="HEADING=COLUMN",
    help="Read a heading as this column, or ignore it with HEADING=. May be repeated.",
)
@click.option("--dry-run", is_flag=True, help="Check the file and report, but change nothing.")
@click.option("--reassign", is_flag=True, help="Allow records to move to another customer.")
@click.option("--skip-orphans", is_flag=True, help="Leave out rows that name an unknown order or work order.")
@click.option(
    "--date-order", type=click.Choice(DateOrder, case_sensitive=False), help="How to read 03/04/2026."
)
@click.option("--decimal-mark", type=click.Choice([".", ","]), help="How to read 1.299.")
@click.option("--encoding", help="A text file's encoding, such as gb18030.  [default: detected]")
@click.option("--sheet", help="A workbook's sheet.  [default: the one whose headings fit]")
def import_command(kind: str, file: Path, **choices: Any) -> None:
    """Add or update records from a CSV, TSV or XLSX file.

    For policies, FILE is a Markdown or text file, or a folder of them.

    An invalid file changes nothing, and importing a file again is safe.
    """
    settings = load_settings()
    options = ImportOptions(**choices)
    if kind == "policies" and options != ImportOptions(dry_run=options.dry_run):
        raise click.UsageError("Policies take no option but --dry-run.")
    with closing(settings.open_database()) as database:
        try:
            if kind == "policies":
                lines = [_counts(kind, import_policies(database, file, dry_run=options.dry_run))]
            else:
                report = import_file(database, settings.shop, Kind(kind), file, options, _ProgressLines())
                lines = [_counts(kind, report), *_details(report)]
        except (InvalidFile, InvalidPolicy) as error:
            raise BadInput(f"Nothing was imported from {click.format_filename(file)}.\n{error}") from None
    if options.dry_run:
        lines.append("This was a dry run: nothing was written.")
    click.echo("\n".join(lines))


class _ProgressLines:
    """Silent for a short import, and readable in a log for a long one."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, stage: Stage, done: int, total: int | None) -> None:
        if time.monotonic() - self._last >= _SECONDS_BETWEEN_UPDATES:
            self._last = time.monotonic()
            click.echo(f"{stage.capitalize()}: {done:,}{f' of {total:,}' if total else ''} rows", err=True)


def _counts(kind: str, report: ImportReport | PolicyReport) -> str:
    return f"{kind}: {report.added:,} added, {report.changed:,} changed, {report.unchanged:,} unchanged."


def _details(report: ImportReport) -> list[str]:
    lines = [
        f"Rows: {report.rows:,} read, {report.ignored_rows:,} ignored.",
        report.kept and f"Records that kept a change made in Deskhand: {report.kept:,}.",
        report.unowned and f"With no owner, so in no customer's account: {report.unowned:,}.",
        report.ignored_headings
        and f"Ignored headings (--map reads one): {', '.join(map(repr, report.ignored_headings))}",
        *report.notes,
    ]
    return [line for line in lines if isinstance(line, str)]


@click.command("export")
@click.argument("kind", type=click.Choice(_TABLES))
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a file for Excel: a workbook if the name ends in .xlsx, else CSV with a byte-order mark.",
)
def export_command(kind: str, output: Path | None) -> None:
    """Write a table as UTF-8 CSV on standard output."""
    settings = load_settings()
    with closing(settings.open_database()) as database:
        table = database, settings.shop, Kind(kind)
        at_risk = 0
        try:
            if output is None:
                if isinstance(sys.stdout, io.TextIOWrapper):
                    sys.stdout.reconfigure(encoding="utf-8", newline="")
                at_risk = export_csv(*table, sys.stdout)
            elif output.suffix.lower() == ".xlsx":
                export_xlsx(*table, output)
            else:
                with output.open("w", encoding="utf-8-sig", newline="") as file:
                    at_risk = export_csv(*table, file)
        except TooManyRows as error:
            raise BadInput(str(error)) from None
        except OSError as error:
            if output is None:
                raise
            raise BadInput(f"{output} can't be written: {error.strerror}.") from None
    if at_risk:
        click.echo(
            f"Excel would alter the digits of {at_risk:,} cells. For Excel, use --output {kind}.xlsx.",
            err=True,
        )
