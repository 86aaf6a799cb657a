"""The English conversations against a real model, whose answers may be wrong: this only times them."""

import time
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from benchmarks.contestants import US, Screen
from benchmarks.players import player
from benchmarks.provider import Endpoint
from benchmarks.report import Table, Target
from benchmarks.script import KINDS, PER_ROUND, conversation_of
from benchmarks.shop import language_of

_SERIALS = [serial for serial in range(PER_ROUND) if language_of(serial) == "en"]
_RIVAL = "Plain loop"  # the frameworks send the same requests, and add their own time


def run(endpoint: Endpoint) -> Iterator[Table | Target]:
    seconds: dict[str, list[tuple[str, float]]] = {}
    for name in (US, _RIVAL):  # one after the other, so that each keeps the server's prompt cache to itself
        with player(name, endpoint) as each:
            each.run(_converse, _SERIALS[0] + PER_ROUND, 2).result()
            seconds[name] = [turn for serial in _SERIALS for turn in each.run(_converse, serial).result()]

    def row(label: str, kinds: set[str]) -> list[str | float]:
        return [label, *(fmean(time for kind, time in turns if kind in kinds) for turns in seconds.values())]

    mix = row("**The mix**", set(KINDS))
    rows = [row(label, {kind}) for kind, label in KINDS.items()]
    yield Table("Whole turn on a real server, s", ["Turn", *seconds], [*rows, mix])
    yield Target("Whole turn on a real server, s", mix[1], _RIVAL, mix[2], 0.5)


def _converse(contestant: Any, serial: int, count: int | None = None) -> list[tuple[str, float]]:
    say, seconds = contestant.open(serial), []
    for turn in conversation_of(serial)[:count]:
        started = time.perf_counter()
        say(turn, Screen())
        seconds.append((turn.kind, time.perf_counter() - started))
    return seconds
