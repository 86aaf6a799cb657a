"""Runs a contestant in a process of its own, on its own copy of the shop."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.contestants import MODULES, Sample, timed
from benchmarks.provider import Endpoint
from benchmarks.script import PER_ROUND, Turn, conversation_of
from benchmarks.shop import SMALL, scratch_home
from ui.logs import configure_logs

WARM_UP = range(PER_ROUND)  # these customers' turns are never measured

_contestant: Any = None  # in a player's process


@dataclass(frozen=True)
class Player:
    process: ProcessPoolExecutor
    endpoint: Endpoint

    def play(self, serials: range) -> list[Sample]:
        """These customers' conversations, one after another."""
        return [sample for serial in serials for sample in self.converse(serial, conversation_of(serial))]

    def converse(self, serial: int, turns: list[Turn]) -> list[Sample]:
        return self.run(_converse, self.endpoint, serial, turns).result()

    def run(self, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        """Calls `function(contestant, *arguments)` in the player's process."""
        return self.process.submit(_call, function, *arguments)


@contextmanager
def player(name: str, endpoint: Endpoint, orders: int = SMALL) -> Iterator[Player]:
    fresh = multiprocessing.get_context("spawn")
    with (
        scratch_home(orders) as home,
        ProcessPoolExecutor(1, fresh, _start, (name, home, endpoint)) as process,
    ):
        yield Player(process, endpoint)


def take_turns(players: dict[str, Player], serials: range) -> dict[str, list[Sample]]:
    """A conversation each in rotation, so that a busy moment on the machine falls on all alike."""
    samples: dict[str, list[Sample]] = {name: [] for name in players}
    for serial in serials:
        for name, each in players.items():
            samples[name] += each.converse(serial, conversation_of(serial))
    return samples


def rounds(count: int) -> range:
    """Customers who have every conversation `count` times between them."""
    return range(WARM_UP.stop, WARM_UP.stop + count * PER_ROUND)


def _start(name: str, home: Path, endpoint: Endpoint) -> None:
    global _contestant
    sys.stderr = (home / "log").open("w", encoding="utf-8")
    configure_logs("info")
    _contestant = import_module(f"benchmarks.contestants.{MODULES[name]}").Contestant(home, endpoint)


def _call(function: Callable[..., Any], *arguments: object) -> Any:
    return function(_contestant, *arguments)


def _converse(contestant: Any, endpoint: Endpoint, serial: int, turns: list[Turn]) -> list[Sample]:
    say, samples = contestant.open(serial), []
    for turn in turns:
        samples.append(timed(say, turn))
        samples[-1].sent = endpoint.take_tally()
    return samples
