"""`deskhand eval`: scores the configured model on a scratch copy of the sample shop."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

import seed_data
from assistant.evaluation.messages import mark_messages, read_messages, summarize_marks
from assistant.evaluation.report import summarize
from assistant.evaluation.running import run_trials
from assistant.evaluation.scenarios import SHIPPED, InvalidEvaluation, choose, read_scenarios
from assistant.evaluation.scratch_shop import ScratchShop, scratch_shop
from assistant.evaluation.tables import message_table, scenario_tables
from assistant.setup import Setup
from prompts import LANGUAGES
from ui.cli import BadInput
from ui.logs import configure_logs
from ui.settings import Settings, load_settings
from ui.wiring import build_manager

T = TypeVar("T")


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--language", type=click.Choice(LANGUAGES), help="Only this language.")
@click.option(
    "--only", metavar="TEXT", multiple=True, help="Only scenarios whose id contains this. Repeatable."
)
@click.option("--sample", metavar="N", type=click.IntRange(1), help="N scenarios, evenly spaced by id.")
@click.option("--repeat", "-k", metavar="K", type=click.IntRange(1), help="Run each K times, for pass^k.")
@click.option("--plain-loop", is_flag=True, help="Score a plain tool loop with the same model and tools.")
@click.option("--list", "only_list", is_flag=True, help="Print the chosen scenarios' ids, and run nothing.")
@click.option(
    "--messages",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Score this file of labelled messages instead of scenarios.",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    help="Exit 1 if pass^k, or a language's share of hits, is below this.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON, with every conversation.")
def eval_command(
    paths: tuple[Path, ...],
    language: str | None,
    only: tuple[str, ...],
    sample: int | None,
    repeat: int | None,
    plain_loop: bool,
    only_list: bool,
    messages: Path | None,
    threshold: float | None,
    as_json: bool,
) -> None:
    """Score the model on scenario files or folders (by default, Deskhand's own).

    It works on a scratch copy of the sample shop, and never opens your database.
    """
    if messages and any((paths, only, sample, repeat, plain_loop, only_list)):
        raise click.UsageError("--messages goes only with --language, --threshold and --json.")
    settings = load_settings()
    configure_logs(settings.log_level or "warning")
    try:
        if messages:
            report = _score_messages(settings, messages, language)
            score = min(each["hit_rate"] for each in report["languages"].values())
        else:
            scenarios = choose(read_scenarios(paths or [SHIPPED]), language, only, sample)
            if only_list:
                click.echo("\n".join(each.id for each in scenarios))
                return
            with scratch_shop() as shop:
                runs = repeat or 1
                trials = run_trials(
                    shop, _setup(settings, shop), scenarios, repeat=runs, plain_loop=plain_loop
                )
                report = summarize(_with_progress(trials, len(scenarios) * runs))
            score = report["pass_k"]
    except InvalidEvaluation as error:
        raise BadInput(str(error)) from None

    _print({"model": settings.model or "built-in", "plain_loop": plain_loop, **report}, as_json=as_json)
    if settings.model and not messages:
        _require_model_answers(report["cost"])
    if threshold is not None and score < threshold:
        raise click.ClickException(f"The score, {score:.1%}, is below the threshold of {threshold:.1%}.")


def _score_messages(settings: Settings, file: Path, language: str | None) -> dict[str, Any]:
    messages = read_messages(file, language)
    with scratch_shop() as shop:
        marks = mark_messages(shop, _setup(settings, shop), messages)
        return summarize_marks(_with_progress(marks, len(messages)))


def _setup(settings: Settings, shop: ScratchShop) -> Setup:
    """Without the operator's own tools, which would reach the shop's real systems."""
    return build_manager(settings.model_copy(update={"tools": None}), shop.database, seed_data.SHOP).setup


def _with_progress(results: Iterable[T], count: int) -> list[T]:
    with click.progressbar(results, count, show_pos=True, file=sys.stderr) as bar:
        return list(bar)


def _print(report: dict[str, Any], *, as_json: bool) -> None:
    if as_json:
        text = json.dumps(report, ensure_ascii=False, indent=2)
    else:
        tables = scenario_tables(report) if "trials" in report else message_table(report)
        text = f"Model: {report['model']}{', in a plain loop' if report['plain_loop'] else ''}\n\n{tables}"
    click.echo(text.encode("utf-8", errors="replace"))  # as bytes, whatever the locale


def _require_model_answers(cost: dict[str, Any]) -> None:
    """The fallback would otherwise earn a wrong key or a dead server a good score."""
    if cost["model_failures"] and not cost["turns_by_model"]:
        causes = ", ".join(cost["model_failures"])
        raise click.ClickException(
            f"The model finished no turn ({causes}), so these are not its scores. Try `deskhand doctor`."
        )
