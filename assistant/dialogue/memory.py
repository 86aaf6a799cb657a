"""What a conversation remembers from one turn to the next."""

from typing import Any, Literal

from pydantic import BaseModel

from assistant.intents import Intent
from db.lookup import RecordKind
from tools.results import Card

ARGUMENT_OF: dict[RecordKind, str] = {
    "order": "order_no",
    "parcel": "tracking_no",
    "work_order": "work_order_id",
    "refund": "refund_no",
}
_KIND_OF = {argument: kind for kind, argument in ARGUMENT_OF.items() if kind != "parcel"}


class Subject(BaseModel, frozen=True):
    kind: RecordKind
    number: str


class Draft(BaseModel):
    """A request that still lacks something."""

    intent: Intent
    said: str = ""  # the request as it was put, which may name items or a reason
    arguments: dict[str, Any] = {}
    awaiting: Literal["record", "words", "yes"] | None = None
    reminders: int = 0


class Memory(BaseModel):
    focus: dict[RecordKind, str] = {}  # linked records, the one last shown first
    listed: list[Subject] = []  # what "the second one" counts in
    draft: Draft | None = None
    last_intent: Intent | None = None
    misses: int = 0
    placeholders: dict[str, str] = {}

    def notice(self, card: Card) -> None:
        """Moves the focus to the record that a result is about."""
        shown = {
            _KIND_OF[name]: number for name, number in card.fields.items() if name in _KIND_OF and number
        }
        is_linked = any(self.focus.get(kind) == number for kind, number in shown.items())
        kept = {kind: number for kind, number in self.focus.items() if kind not in shown}
        if shown:
            self.focus = shown | kept if is_linked else shown

    def notice_list(self, cards: list[Card], reply: str) -> None:
        """Remembers the records of one kind that the reply went through, in its order."""
        named = [
            (reply.index(number), Subject(kind=_KIND_OF[name], number=number))
            for card in cards
            for name, number in card.numbers()
            if name in _KIND_OF and number in reply
        ]
        subjects = list(dict.fromkeys(subject for _, subject in sorted(named, key=lambda each: each[0])))
        if len(subjects) > len({subject.kind for subject in subjects}):
            self.listed = subjects
