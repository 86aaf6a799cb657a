"""What the planner decides for one message."""

from dataclasses import dataclass, field
from typing import Any

from assistant.dialogue.memory import Draft, Subject
from assistant.intents import Intent
from tools.tool import Area


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, Any]


@dataclass
class Plan:
    reads: list[Call] = field(default_factory=list)  # looked ahead, and shown
    background: list[Call] = field(default_factory=list)  # looked ahead, as context only
    write: Call | None = None
    sentences: list[str] = field(default_factory=list)  # what the built-in model says after the results
    choices: list[str] = field(default_factory=list)  # answers to offer as buttons
    listed: list[Subject] = field(default_factory=list)
    draft: Draft | None = None
    intents: list[Intent] = field(default_factory=list)  # those acted on: none, if it wasn't understood
    area: Area = field(default_factory=lambda: Area(0))
    is_sure: bool = False
    replaces_card: bool = False  # the waiting confirmation no longer says what the person wants
    leaves_queue: bool = False  # the person no longer wants to wait for staff
    is_only_thanks: bool = False

    @property
    def needs_no_model(self) -> bool:
        """Joining or leaving the queue, or a plain thank-you, leaves a model nothing to decide."""
        return self.is_only_thanks or self.leaves_queue or (self.is_sure and Intent.HUMAN in self.intents)
