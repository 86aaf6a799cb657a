"""Many open conversations in one process, each on a thread as in `serve`."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.contestants import US, Sample, Screen, timed
from benchmarks.players import WARM_UP, player, rounds
from benchmarks.provider import running_provider
from benchmarks.report import Table, Target, percentile
from benchmarks.script import conversation_of

MODEL_MS = 1000
EVERY_SECONDS = 5
_CONVERSATIONS = 200
_ALONE = 4  # conversations, one after another


def run() -> Iterator[Table | Target]:
    with running_provider() as provider, player(US, provider.endpoint()) as us:
        us.play(WARM_UP)
        us.endpoint.set_delay(MODEL_MS)
        first = rounds(1).stop
        alone = us.play(rounds(1)[:_ALONE])
        crowd, busy = us.run(_crowd, range(first, first + _CONVERSATIONS)).result()

    def row(label: str, samples: list[Sample]) -> list[str | float]:
        times = [each.ms for each in samples]
        return [label, len(times), percentile(times, 50), max(times), sum(each.is_wrong for each in samples)]

    yield Table(
        f"Open conversations, with a {MODEL_MS:,} ms model",
        ["Conversations", "Turns", "Median, ms", "Slowest, ms", "Errors"],
        [row("1", alone), row(f"{_CONVERSATIONS}, using {busy:.0%} of a core", crowd)],
    )
    yield Target(
        f"p95 with {_CONVERSATIONS} open conversations, ms",
        percentile((each.ms for each in crowd), 95),
        "one",
        percentile((each.ms for each in alone), 95),
        1.5,
        sum(each.is_wrong for each in crowd),
    )


def _crowd(contestant: Any, serials: range) -> tuple[list[Sample], float]:
    """Time counts from when a message was due, so that falling behind can't lighten the load unseen."""
    conversations = [contestant.open(serial) for serial in serials]
    started, cpu = time.perf_counter(), time.process_time()

    def converse(place: int) -> list[Sample]:
        samples = []
        for count, turn in enumerate(conversation_of(serials[place])):
            due = started + (count + place / len(serials)) * EVERY_SECONDS
            time.sleep(max(0, due - time.perf_counter()))
            try:
                samples.append(timed(conversations[place], turn))
            except Exception:
                samples.append(Sample(turn, Screen(went_wrong=True), 0, 0, 0))
            samples[-1].ms = 1000 * (time.perf_counter() - due)
        return samples

    with ThreadPoolExecutor(len(serials)) as pool:
        samples = [each for found in pool.map(converse, range(len(serials))) for each in found]
    return samples, (time.process_time() - cpu) / (time.perf_counter() - started)
