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
_KIND_OF: dict[str, RecordKind] = {
    argument: kind for kind, argument in ARGUMENT_OF.items() if kind != "parcel"
}


class Subject(BaseModel, frozen=True):
    kind: RecordKind
    number: str


class Draft(BaseModel):
    """A request that still lacks something."""

    intent: Intent
    said: str = ""  # the request as it was put, which may name items or a reason
    arguments: dict[str, Any] = {}
    awaiting: Literal["record", "words", "yes", "card"] | None = None
    options: list[Subject] = []  # the records that we asked the person to choose from
    is_by_number: bool = False  # so an item in its reason doesn't narrow a refund
    is_tentative: bool = False  # asked as a question or with a condition, so it is only offered
    reminders: int = 0
    interrupts: "Draft | None" = None  # the request to return to after this side question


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
