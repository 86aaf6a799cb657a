"""The conversations that every contestant is given, and what a good model would do on each turn."""

import tomllib
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchmarks.shop import language_of, numbers_of

MIX = {"number": 30, "no_number": 25, "policy": 15, "refund": 15, "small_talk": 10, "person": 5}  # percent
KINDS = {
    "number": "Lookup with a number",
    "no_number": "Lookup without one",
    "policy": "Policy",
    "refund": "Refund step",
    "small_talk": "Small talk",
    "person": "Asking for a person",
}
ASK_FOR_A_FACT = ("number", "no_number", "policy")


@dataclass(frozen=True)
class Turn:
    """Texts name records as `{lamp}` or `{ticket}`: see `numbers_of`."""

    kind: str
    say: str
    tool: str | None = None  # whose result the reply needs
    arguments: dict[str, str] = field(default_factory=dict)
    finds: str | None = None  # words of the policy passage that answers it, however it was searched for
    reply: str = ""
    approves: bool = False  # a yes to the change that the turn before proposed

    def about(self, numbers: dict[str, str]) -> "Turn":
        return replace(
            self,
            say=self.say.format_map(numbers),
            arguments={name: value.format_map(numbers) for name, value in self.arguments.items()},
            reply=self.reply.format_map(numbers),
        )


def _read(language: str) -> list[list[Turn]]:
    path = Path(__file__).with_name("conversations") / f"{language}.toml"
    named = tomllib.loads(path.read_text(encoding="utf-8"))
    conversations = [[Turn(**turn) for turn in turns] for turns in named.values()]
    counts = Counter(turn.kind for turns in conversations for turn in turns)
    if {kind: 100 * count / counts.total() for kind, count in counts.items()} != MIX:
        raise ValueError(f"{path.name} departs from the mix: {dict(counts)}")
    return conversations


CONVERSATIONS = {language: _read(language) for language in ("zh", "en")}
PER_ROUND = sum(map(len, CONVERSATIONS.values()))


def conversation_of(serial: int) -> list[Turn]:
    """Any PER_ROUND customers in a row have every conversation once between them."""
    conversations = CONVERSATIONS[language_of(serial)]
    numbers = numbers_of(serial)
    return [turn.about(numbers) for turn in conversations[serial // 2 % len(conversations)]]
