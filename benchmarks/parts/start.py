"""From typing the command to the first answer, with the classifier's cache and the database in place."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from statistics import median

from benchmarks.provider import running_provider
from benchmarks.report import Table, Target
from benchmarks.script import conversation_of
from benchmarks.served import Installation
from benchmarks.shop import customer_id, scratch_home

_RUNS = 9
# The owner's choices, less Streamlit, which the terminal doesn't need.
_IMPORTS = "import openai, sqlalchemy.orm, jsonschema, structlog; from pydantic import BaseModel"


def run() -> Iterator[Table | Target]:
    with running_provider() as provider, scratch_home() as home:
        commands: dict[str, Callable[[], object]] = {
            "Importing the dependencies": lambda: subprocess.run(
                [sys.executable, "-c", _IMPORTS], check=True
            ),
            "`deskhand chat`, with a model": lambda: _first_answer(Installation(home, provider.endpoint())),
            "`deskhand chat`, built-in": lambda: _first_answer(Installation(home)),
        }
        runs = [[_ms(command) for command in commands.values()] for _ in range(_RUNS + 1)][1:]
    medians = [median(times) for times in zip(*runs, strict=True)]
    yield Table("A warm start", ["", "ms"], [list(row) for row in zip(commands, medians, strict=True)])
    yield Target("A warm start to the first answer, ms", medians[1], "imports", medians[0], 1.5)


def _first_answer(installation: Installation) -> None:
    turn = next(each for each in conversation_of(0) if each.tool)
    installation.run("chat", "--customer", customer_id(0), "--json", stdin=turn.say)


def _ms(command: Callable[[], object]) -> float:
    started = time.perf_counter()
    command()
    return 1000 * (time.perf_counter() - started)
