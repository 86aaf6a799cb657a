"""What a reply may rest on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from tools.results import Flat


@dataclass(frozen=True)
class Facts:
    language: str
    said: Sequence[str]  # the person's recent messages, masked, the current one last
    results: Sequence[tuple[str, Flat]]  # this turn's, each with its tool's name
    earlier: Sequence[tuple[str, Flat]]  # those of earlier turns, oldest first
    placeholders: Collection[str]
    today: date
