"""The English conversations against a real model. Its answers may be wrong: this only times them.

The rival is the plain loop of `deskhand eval`, which survives a weak model's bad calls.
"""

from collections.abc import Callable, Iterator
from statistics import fmean

from assistant.evaluation.chats import Chat, DeskhandChat
from assistant.evaluation.plain_loop import PlainLoop
from assistant.trace import Trace
from benchmarks.contestants import US
from benchmarks.provider import Endpoint
from benchmarks.report import Table, Target
from benchmarks.script import KINDS, PER_ROUND, conversation_of
from benchmarks.shop import customer_id, language_of, scratch_home
from db.principals import Customer
from seed_data import SHOP
from ui.logs import configure_logs
from ui.settings import Settings
from ui.wiring import build_manager

_SERIALS = [serial for serial in range(PER_ROUND) if language_of(serial) == "en"]
_RIVAL = "Plain loop"
_LIMITS = {"turn_seconds": 240, "context_tokens": 8192, "max_output_tokens": 300}

Turns = list[tuple[str, Trace]]  # each with its kind


def run(endpoint: Endpoint) -> Iterator[Table | Target]:
    configure_logs("error")
    # One after the other, so that each has the server's prompt cache to itself.
    results = {name: _play(name, endpoint) for name in (US, _RIVAL)}

    def row(label: str, figure: Callable[[Trace], float], kind: str | None = None) -> list[str | float]:
        picked = ([trace for its, trace in turns if kind in (None, its)] for turns in results.values())
        return [label, *(fmean(map(figure, traces)) for traces in picked)]

    mix = row("**The mix**, s", _seconds)
    rows = [
        *(row(f"{label}, s", _seconds, kind) for kind, label in KINDS.items()),
        mix,
        row("Model calls", lambda trace: trace.usage.requests),
        row("Input tokens", lambda trace: trace.usage.input_tokens),
        row("Of those, not cached", lambda trace: trace.usage.input_tokens - trace.usage.cached_tokens),
        row("Output tokens", lambda trace: trace.usage.output_tokens),
        row("Share of turns that fetched a record or a policy", _has_result),
    ]
    yield Table("A turn on a real server", ["", *results], rows)
    yield Target("Whole turn on a real server, s", mix[1], _RIVAL, mix[2], 0.5)


def _play(name: str, endpoint: Endpoint) -> Turns:
    with scratch_home() as home:
        settings = Settings(
            _env_file=None, home=home, model=endpoint.model, OPENAI_BASE_URL=endpoint.url, **_LIMITS
        )
        manager = build_manager(settings, settings.open_database(), SHOP)

        def converse(serial: int) -> Turns:
            customer, setup = Customer(customer_id(serial)), manager.setup
            chat: Chat = (
                DeskhandChat(manager, customer, "en")
                if name == US
                else PlainLoop(setup, setup.model, customer, "en")
            )
            return [(turn.kind, chat.say(turn.say).trace) for turn in conversation_of(serial)]

        converse(_SERIALS[0] + PER_ROUND)  # warms the cache
        return [turn for serial in _SERIALS for turn in converse(serial)]


def _seconds(trace: Trace) -> float:
    return trace.elapsed_ms / 1000


def _has_result(trace: Trace) -> bool:
    return any(step.result["success"] for step in trace.steps)
