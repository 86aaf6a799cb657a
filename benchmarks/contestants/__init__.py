"""Deskhand and its peers, behind one interface.

A contestant's module has `Contestant(home, endpoint)`, whose `open(serial)` starts a customer's conversation
and returns a `Say`. Only the module that is asked for is imported, so each can have a process to itself.
"""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from benchmarks.script import ASK_FOR_A_FACT, Turn

US = "Deskhand"
MODULES = {
    US: "deskhand",
    "Plain loop": "plain_loop",
    "openai-agents": "with_openai_agents",
    "pydantic-ai": "with_pydantic_ai",
    "LangGraph": "with_langgraph",
}
FRAMEWORKS = ("openai-agents", "pydantic-ai", "LangGraph")


@dataclass
class Screen:
    """What a contestant shows during one turn."""

    text: str = ""
    first_fact_at: float | None = None
    went_wrong: bool = False

    def show_result(self) -> None:
        """Any tool's result counts as a fact on screen, as if every contestant drew cards."""
        self.first_fact_at = self.first_fact_at or time.perf_counter()


Say = Callable[[Turn, Screen], None]


@dataclass
class Sample:
    turn: Turn
    screen: Screen
    ms: float
    cpu_ms: float  # of the whole process
    first_fact_ms: float
    sent: Counter[str] = field(default_factory=Counter)  # the provider's tally

    @property
    def is_wrong(self) -> bool:
        """A turn that skipped its work must not pass for a fast one. A proposal's reply follows the yes."""
        words = self.turn.reply if self.turn.kind in ASK_FOR_A_FACT else ""
        lacks_result = self.turn.approves and self.screen.first_fact_at is None
        is_silent = self.turn.kind == "small_talk" and not self.screen.text
        return self.screen.went_wrong or lacks_result or is_silent or words not in self.screen.text


def timed(say: Say, turn: Turn) -> Sample:
    screen, started, cpu = Screen(), time.perf_counter(), time.process_time()
    say(turn, screen)
    ended, cpu = time.perf_counter(), time.process_time() - cpu
    first_fact = (screen.first_fact_at or ended) - started
    return Sample(turn, screen, 1000 * (ended - started), 1000 * cpu, 1000 * first_fact)
