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

_RUNS = 11
# Only the libraries that this command loads: not Streamlit, FastAPI or scikit-learn.
_IMPORTS = (
    "import babel.numbers, click, jinja2, jsonschema, markdown_it, numpy, openai, opencc, platformdirs, "
    "pydantic_settings, snowballstemmer, sqlalchemy.dialects.postgresql, sqlalchemy.dialects.sqlite, "
    "sqlalchemy.orm, structlog, tzlocal; print(flush=True)"
)

Start = Callable[[], subprocess.Popen[str]]


def run() -> Iterator[Table | Target]:
    with running_provider() as provider, scratch_home() as home:
        with_model = Installation(home, provider.endpoint())
        commands: dict[str, Start] = {
            "Importing the libraries": _import_libraries,
            "`deskhand chat`, with a model": lambda: _ask(with_model),
            "`deskhand chat`, built-in": lambda: _ask(Installation(home)),
        }
        runs = [[_ms_to_first_line(start) for start in commands.values()] for _ in range(_RUNS + 1)][1:]
    medians = [median(times) for times in zip(*runs, strict=True)]
    yield Table("A warm start", ["", "ms"], [list(row) for row in zip(commands, medians, strict=True)])
    yield Target("A warm start to the first answer, ms", medians[1], "imports", medians[0], 1.5)


def _import_libraries() -> subprocess.Popen[str]:
    return subprocess.Popen([sys.executable, "-c", _IMPORTS], stdout=subprocess.PIPE, text=True)


def _ask(installation: Installation) -> subprocess.Popen[str]:
    process = installation.start("chat", "--customer", customer_id(0), "--json")
    print(next(each.say for each in conversation_of(0) if each.tool), file=process.stdin, flush=True)
    return process


def _ms_to_first_line(start: Start) -> float:
    started = time.perf_counter()
    with start() as process:
        if not process.stdout.readline():
            raise RuntimeError(f"{process.args} printed nothing")
        return 1000 * (time.perf_counter() - started)
