"""`python -m benchmarks [PART]...`: prints Markdown, and writes each part's figures as JSON."""

import json
import os
import time
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

import click

from benchmarks.provider import Endpoint
from benchmarks.report import Table, Target, machine_table, targets_table

# Each is a module in `parts/`, whose `run()` yields tables and targets.
_USUAL = ("peers", "scale", "load", "sessions", "start", "features", "importing")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice([*_USUAL, "real_server"]))
@click.option("--url", help="For real_server: an OpenAI-compatible base URL that needs no key.")
@click.option("--model", default="local", show_default=True, help="For real_server: the model's name.")
@click.option("--output", type=click.Path(path_type=Path), default="build/benchmarks", show_default=True)
def main(parts: tuple[str, ...], url: str | None, model: str, output: Path) -> None:
    """Run these parts, or else all but real_server."""
    if ("real_server" in parts) != bool(url):
        raise click.UsageError("real_server and --url go together.")
    _isolate()
    output.mkdir(parents=True, exist_ok=True)
    machine, targets = machine_table(), []
    click.echo(machine.markdown())
    for part in parts or _USUAL:
        started, found = time.monotonic(), []
        arguments = [Endpoint(url, model)] if part == "real_server" else []
        for each in import_module(f"benchmarks.parts.{part}").run(*arguments):
            found.append(each)
            if isinstance(each, Table):
                click.echo(each.markdown())
        targets += [each for each in found if isinstance(each, Target)]
        figures = json.dumps([asdict(each) for each in (machine, *found)], ensure_ascii=False, indent=1)
        (output / f"{part}.json").write_text(figures, encoding="utf-8")
        click.echo(f"{part} took {time.monotonic() - started:.0f} s", err=True)
    if targets:
        click.echo(targets_table(targets).markdown())


def _isolate() -> None:
    """No setting of the developer's may point a contestant at a real provider, database or tracer."""
    for name in list(os.environ):
        if name.startswith(("DESKHAND_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_", "LOGFIRE_", "OTEL_")):
            del os.environ[name]
    os.environ.update(no_proxy="127.0.0.1", OMP_NUM_THREADS="1")


if __name__ == "__main__":
    main()
