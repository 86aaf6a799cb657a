"""Whether a turn slows down as the shop grows, or as the conversation does."""

from collections.abc import Iterator
from statistics import fmean

from benchmarks.contestants import US, Sample
from benchmarks.players import WARM_UP, Player, player, rounds, take_turns
from benchmarks.provider import running_provider
from benchmarks.report import Table, Target
from benchmarks.script import ASK_FOR_A_FACT, CONVERSATIONS, KINDS
from benchmarks.shop import LARGE, SMALL, language_of, numbers_of

_ROUNDS = 3
_EARLY, _LATE = 10, 500
_CYCLE = 10  # divides both, so that the turns compared have the same words and the same recent history


def run() -> Iterator[Table | Target]:
    with (
        running_provider() as provider,
        player(US, provider.endpoint(), SMALL) as small,
        player(US, provider.endpoint(), LARGE) as large,
    ):
        players = {f"{SMALL:,} orders": small, f"{LARGE:,} orders": large}
        take_turns(players, WARM_UP)
        yield from _shop_size(take_turns(players, rounds(_ROUNDS)))
        yield from _conversation_length(small, rounds(_ROUNDS).stop)


def _shop_size(results: dict[str, list[Sample]]) -> Iterator[Table | Target]:
    rows = [
        [
            label,
            *(fmean(each.ms for each in samples if each.turn.kind == kind) for samples in results.values()),
        ]
        for kind, label in KINDS.items()
    ]
    yield Table("A turn with an instant model as the shop grows, ms", ["Turn", *results], rows)
    (few, small), (many, large) = results.items()
    errors = sum(each.is_wrong for each in (*small, *large))
    yield Target(f"A turn with {many}, ms", _mean_ms(large), few, _mean_ms(small), 1.3, errors)


def _conversation_length(player: Player, first_serial: int) -> Iterator[Table | Target]:
    """One turn is too few to time, so each figure is the mean of the ten turns that start there."""
    early, late, whole = [], [], []
    for serial in (first_serial, first_serial + 1):  # one in each language
        own = [turn for turns in CONVERSATIONS[language_of(serial)] for turn in turns]
        cycle = [turn.about(numbers_of(serial)) for turn in own if turn.kind in ASK_FOR_A_FACT][:_CYCLE]
        samples = player.converse(serial, cycle * (_LATE // _CYCLE + 1))
        early += samples[_EARLY - 1 :][:_CYCLE]
        late += samples[_LATE - 1 :][:_CYCLE]
        whole += samples

    def largest(samples: list[Sample]) -> int:
        return max(each.sent["largest"] for each in samples)

    errors = sum(each.is_wrong for each in whole)
    yield Target(f"Turn {_LATE}, ms", _mean_ms(late), f"turn {_EARLY}", _mean_ms(early), 1.3, errors)
    yield Target(
        f"Largest request in {_LATE} turns, bytes", largest(whole), f"turn {_EARLY}", largest(early), 1.3
    )


def _mean_ms(samples: list[Sample]) -> float:
    return fmean(each.ms for each in samples)
