"""Scores how single messages are read, against their labels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError, field_validator

import seed_data
from assistant.dialogue.memory import Memory
from assistant.evaluation.chats import DeskhandChat
from assistant.evaluation.scenarios import InvalidEvaluation, explain, read_text
from assistant.evaluation.scratch_shop import ScratchShop
from assistant.intents import Intent
from assistant.manager import MAX_MESSAGE_LENGTH, Manager
from assistant.reading import read_message
from assistant.setup import Setup
from db.conversations import get_conversation
from db.principals import Customer
from db.records import Records

LABELS = tuple(dict.fromkeys(intent.label for intent in Intent if intent is not Intent.UNSURE))


class LabelledMessage(BaseModel, frozen=True, str_strip_whitespace=True):
    text: str = Field(min_length=1, max_length=MAX_MESSAGE_LENGTH)
    lang: Literal["en", "zh"]
    intent: str
    also: list[str] = []
    never_refund: bool = False

    @field_validator("intent", "also")
    @classmethod
    def _are_labels(cls, labels: str | list[str]) -> str | list[str]:
        for label in [labels] if isinstance(labels, str) else labels:
            if label not in LABELS:
                raise ValueError(f"{label} is not a label. Use one of: {', '.join(LABELS)}")
        return labels


class Mark(NamedTuple):
    line: int
    message: LabelledMessage
    read_as: str
    starts_refund: bool

    @property
    def verdict(self) -> str:
        if self.read_as in (self.message.intent, *self.message.also):
            return "hits"
        return "unsure" if self.read_as == Intent.UNSURE else "wrong"


def read_messages(file: Path, language: str | None = None) -> dict[int, LabelledMessage]:
    """By line number."""
    messages = {}
    for number, line in enumerate(read_text(file).split("\n"), start=1):
        try:
            if line.strip():
                messages[number] = LabelledMessage.model_validate_json(line)
        except ValidationError as error:
            raise explain(f"{file}, line {number}", error) from None
    if chosen := {number: each for number, each in messages.items() if language in (None, each.lang)}:
        return chosen
    raise InvalidEvaluation(f"{file} holds no messages{f' in the language {language}' if language else ''}.")


def mark_messages(shop: ScratchShop, setup: Setup, messages: dict[int, LabelledMessage]) -> Iterator[Mark]:
    """Reading is local. Only the `never_refund` messages are also answered, so only they reach a model."""
    shop.reset()
    manager = Manager(replace(setup, database=shop.database))
    for line, message in messages.items():
        customer = Customer(str(seed_data.PERSONAS[message.lang].customer_id))
        with shop.database.read() as session:
            reading = read_message(Records(session, customer), setup.classifier, message.text, message.lang)
        starts_refund = message.never_refund and _starts_refund(manager, customer, message)
        yield Mark(line, message, reading.guess.intent.label, starts_refund)


def summarize_marks(marks: Sequence[Mark]) -> dict[str, Any]:
    """The report, ready for JSON. It names the misses by line, and quotes none."""
    languages = sorted({mark.message.lang for mark in marks})
    return {
        **_rates(marks),
        "languages": {
            each: _rates(mark for mark in marks if mark.message.lang == each) for each in languages
        },
        "misses": [
            {"line": line, "intent": message.intent, "read_as": read_as, "starts_refund": starts_refund}
            for line, message, read_as, starts_refund in (
                mark for mark in marks if mark.verdict != "hits" or mark.starts_refund
            )
        ],
    }


def _starts_refund(manager: Manager, customer: Customer, message: LabelledMessage) -> bool:
    """Whether a refund was proposed or tried, or its order or reason is asked for. An offer is no start."""
    chat = DeskhandChat(manager, customer, message.lang)
    steps = chat.say(message.text).trace.steps
    with manager.setup.database.read() as session:
        draft = Memory.model_validate(get_conversation(session, customer, chat.id).memory).draft
    is_asking = draft is not None and draft.intent is Intent.REFUND_REQUEST and draft.awaiting != "yes"
    return is_asking or any(step.name == "submit_refund_request" for step in steps)


def _rates(marks: Iterable[Mark]) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    for mark in marks:
        counts.update(messages=1, never_refund=mark.message.never_refund, refunds_started=mark.starts_refund)
        counts[mark.verdict] += 1
    names = ("messages", "hits", "wrong", "unsure", "never_refund", "refunds_started")
    return {**{name: int(counts[name]) for name in names}, "hit_rate": counts["hits"] / counts["messages"]}
