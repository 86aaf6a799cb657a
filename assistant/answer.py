"""A stored turn, as interfaces see it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from assistant.trace import Trace
from db.actions import is_waiting
from db.tables import PendingAction, Turn
from db.tables.chat import ActionStatus
from tools.results import Card


@dataclass(frozen=True)
class Proposal:
    """A confirmation card."""

    id: str
    tool: str
    arguments: dict[str, Any]
    card: Card
    status: ActionStatus  # an expired one counts as dropped

    @classmethod
    def of(cls, action: PendingAction) -> "Proposal":
        has_expired = action.status is ActionStatus.PENDING and not is_waiting(action)
        status = ActionStatus.DROPPED if has_expired else action.status
        return cls(action.id, action.tool, action.arguments, Card(**action.details), status)

    @property
    def is_waiting(self) -> bool:
        return self.status is ActionStatus.PENDING


@dataclass(frozen=True)
class Answer:
    conversation_id: str
    turn_id: int
    sent_at: datetime
    question: str  # empty for a notice or a reply from staff
    is_finished: bool
    reply: str  # whole, for a text-only channel
    caption: str  # the same, less what the cards and choices show
    cards: list[Card]
    choices: list[str]
    proposal: Proposal | None
    trace: Trace
    photo_ids: list[str]
    author: str | None  # the member of staff who wrote the reply
    rating: int | None

    @classmethod
    def of(cls, turn: Turn, action: PendingAction | None) -> "Answer":
        return cls(
            conversation_id=turn.conversation_id,
            turn_id=turn.id,
            sent_at=turn.created_at,
            question=turn.text,
            is_finished=turn.finished_at is not None,
            reply=turn.reply,
            caption=turn.caption,
            cards=[Card(**card) for card in turn.cards],
            choices=turn.choices,
            proposal=Proposal.of(action) if action else None,
            trace=Trace.model_validate(turn.trace),
            photo_ids=turn.photo_ids,
            author=turn.author,
            rating=turn.rating,
        )
