"""Runs turns outside Streamlit's script thread, which stops whenever the person clicks or types."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

import structlog

from assistant.events import Event, Text, ToolFinished
from assistant.manager import Manager, Receipt
from tools.results import Card

log = structlog.get_logger()

_MOST_TURNS_AT_ONCE = 256
_REDRAW_SECONDS = 0.25

Listener = Callable[[Event | None], object]


@dataclass
class LiveTurn:
    """An answer as far as it has got. Any number of tabs may watch it."""

    cards: list[Card] = field(default_factory=list)
    text: str = ""
    is_over: bool = False
    _events: list[Event | None] = field(default_factory=list)
    _listeners: list[Listener] = field(default_factory=list)
    _changed: threading.Condition = field(default_factory=threading.Condition)

    def add(self, event: Event | None) -> None:
        """None ends it."""
        with self._changed:
            match event:
                case ToolFinished(card=Card() as card):
                    self.cards = [*self.cards, card]
                case Text(repeats_card=False):
                    self.text += event.text
                case None:
                    self.is_over = True
            self._events.append(event)
            for listener in self._listeners:
                listener(event)
            self._changed.notify_all()

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        """The listener hears every event, from the first. It must not block."""
        with self._changed:
            for event in self._events:
                listener(event)
            self._listeners.append(listener)
        try:
            yield
        finally:
            with self._changed:
                self._listeners.remove(listener)

    def wait_until_over(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.is_over, seconds)

    def watch(self) -> Iterator[tuple[list[Card], str]]:
        """Yields on each change, and a few times a second anyway so that Streamlit can interrupt."""
        while not self.is_over:
            shown = (self.cards, self.text)
            yield shown
            with self._changed:
                if shown == (self.cards, self.text) and not self.is_over:
                    self._changed.wait(_REDRAW_SECONDS)


class Workers:
    def __init__(self, manager: Manager) -> None:
        self._manager = manager
        self._pool = ThreadPoolExecutor(_MOST_TURNS_AT_ONCE, thread_name_prefix="deskhand-turn")
        self._live: dict[int, LiveTurn] = {}

    def follow(self, receipt: Receipt) -> LiveTurn:
        """Starts answering a stored message, or joins the worker that already is."""
        fresh = LiveTurn()
        live = self._live.setdefault(receipt.turn_id, fresh)
        if live is fresh:
            self._pool.submit(self._run, receipt, live)
        return live

    def pick_up_abandoned(self) -> None:
        for receipt in self._manager.abandoned():
            self.follow(receipt)

    def _run(self, receipt: Receipt, live: LiveTurn) -> None:
        try:
            for event in self._manager.follow(receipt):
                live.add(event)
        except Exception as error:  # the message is stored, so the next look at it tries again
            log.error("worker_failed", conversation=receipt.conversation_id, error=type(error).__name__)
        finally:
            del self._live[receipt.turn_id]
            live.add(None)


def keep_running(name: str, chore: Callable[[], None], every_seconds: float) -> None:
    def loop() -> None:
        while True:
            try:
                chore()
            except Exception as error:  # the database may be back by the next round
                log.error("chore_failed", chore=name, error=type(error).__name__)
            time.sleep(every_seconds)

    threading.Thread(target=loop, name=f"deskhand-{name}", daemon=True).start()
