"""What a turn yields. Every interface renders these."""

from dataclasses import dataclass

from assistant.answer import Answer, Proposal
from tools.results import Card


@dataclass(frozen=True)
class ToolStarted:
    name: str


@dataclass(frozen=True)
class ToolFinished:
    name: str
    card: Card | None  # None if there is nothing new to show


@dataclass(frozen=True)
class Text:
    text: str
    repeats_card: bool = False  # for channels that show no cards or buttons


@dataclass(frozen=True)
class Proposed:
    proposal: Proposal


@dataclass(frozen=True)
class Done:
    answer: Answer


Event = ToolStarted | ToolFinished | Text | Proposed | Done
