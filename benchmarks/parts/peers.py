"""Deskhand beside its peers: model calls, request bytes, time with a slow model, and time with none."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import fmean

from benchmarks.contestants import FRAMEWORKS, MODULES, US, Sample
from benchmarks.players import WARM_UP, player, rounds, take_turns
from benchmarks.provider import running_provider
from benchmarks.report import Table, Target
from benchmarks.script import ASK_FOR_A_FACT, KINDS, PER_ROUND

_SLOW_MS = 800
_INSTANT_ROUNDS = 3
_PEERS = [name for name in MODULES if name != US]

Results = dict[str, list[Sample]]
Figure = Callable[[Sample], float]


def run() -> Iterator[Table | Target]:
    with running_provider() as provider, ExitStack() as stack:
        players = {name: stack.enter_context(player(name, provider.endpoint())) for name in MODULES}
        take_turns(players, WARM_UP)
        instant = take_turns(players, rounds(_INSTANT_ROUNDS))
        for each in players.values():
            each.endpoint.set_delay(_SLOW_MS)
        serials = rounds(_INSTANT_ROUNDS + 1)[-PER_ROUND:]
        with ThreadPoolExecutor(len(players)) as pool:  # all at once, since they mostly wait
            slow = dict(
                zip(players, pool.map(lambda each: each.play(serials), players.values()), strict=True)
            )

    facts = {name: [each for each in slow[name] if each.turn.kind in ASK_FOR_A_FACT] for name in slow}
    wrong = {name: sum(each.is_wrong for each in (*instant[name], *slow[name])) for name in slow}
    turns_each = len(slow[US]) / PER_ROUND

    def compare(
        title: str, results: Results, figure: Figure, at_most: float, rivals: list[str] = _PEERS
    ) -> Iterator[Table | Target]:
        means = {name: fmean(map(figure, samples)) for name, samples in results.items()}
        best = min(rivals, key=means.__getitem__)
        yield _by_kind(title, results, figure)
        yield Target(title, means[US], best, means[best], at_most, sum(wrong.values()))

    yield from compare("Model calls per turn", slow, lambda each: each.sent["calls"], 0.5)
    yield from compare(
        f"Request bytes per conversation of {turns_each:g} turns",
        slow,
        lambda each: each.sent["bytes"] * turns_each,
        0.35,
    )
    yield from compare(f"Whole turn with an {_SLOW_MS} ms model, ms", slow, lambda each: each.ms, 0.5)
    yield from compare("Until the first fact, ms", facts, lambda each: each.first_fact_ms, 0.1)
    yield from compare(
        "Whole turn with an instant model, ms", instant, lambda each: each.ms, 1, [*FRAMEWORKS]
    )
    yield _by_kind("Processor time per turn with an instant model, ms", instant, lambda each: each.cpu_ms)
    yield Table(
        "Checks on the comparison",
        ["", *MODULES],
        [
            ["Turns that went wrong", *wrong.values()],
            [
                "Calls to a tool that wasn't offered",
                *(sum(each.sent["not_offered"] for each in samples) for samples in slow.values()),
            ],
            [
                f"Of {len(facts[US])} first facts, those that waited for the model",
                *(sum(each.first_fact_ms >= _SLOW_MS for each in samples) for samples in facts.values()),
            ],
        ],
    )


def _by_kind(title: str, results: Results, figure: Figure) -> Table:
    def row(label: str, kinds: set[str]) -> list[str | float]:
        picked = ([each for each in samples if each.turn.kind in kinds] for samples in results.values())
        return [label, *(fmean(map(figure, samples)) for samples in picked)]

    present = {each.turn.kind for each in results[US]}
    rows = [row(label, {kind}) for kind, label in KINDS.items() if kind in present]
    return Table(title, ["Turn", *results], [*rows, row("**The mix**", present)])
