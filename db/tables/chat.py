"""Conversations, and what waits in them for a person."""

from datetime import datetime
from enum import StrEnum, auto

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from db.tables.base import Base, Json, now, unique_while


class Button(StrEnum):
    CONFIRM = auto()
    CANCEL = auto()


class ActionStatus(StrEnum):
    PENDING = auto()
    DONE = auto()
    DROPPED = auto()


class Conversation(Base):
    __tablename__ = "conversations"
    __table_args__ = (Index(None, "owner", "updated_at"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    owner: Mapped[str]  # a principal's key
    title: Mapped[str | None]
    language: Mapped[str]
    memory: Mapped[Json] = mapped_column(default=dict)  # what the assistant carries from turn to turn
    held_by: Mapped[str | None]  # the staff member who answers instead of the assistant
    lease_token: Mapped[str | None]
    lease_until: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(default=now, index=True)
    updated_at: Mapped[datetime] = mapped_column(default=now)


class Turn(Base):
    """A message and its answer, or with no `text` a notice or a reply from staff.

    `trace` is masked; the other columns are for the owner's screen.
    """

    __tablename__ = "turns"
    __table_args__ = (
        Index(None, "conversation_id", "id"),
        Index(None, "conversation_id", "finished_at"),
        UniqueConstraint("conversation_id", "request_key"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    conversation_id: Mapped[str] = mapped_column(ForeignKey("conversations.id"))
    text: Mapped[str]
    button: Mapped[Button | None]
    seen_action_id: Mapped[str | None]  # the confirmation card on screen when the message was sent
    request_key: Mapped[str | None]  # chosen by the client, so that a retry is the same turn
    attempts: Mapped[int] = mapped_column(default=0)
    reply: Mapped[str] = mapped_column(default="")
    caption: Mapped[str] = mapped_column(default="")  # the reply, less what its cards show
    cards: Mapped[list[Json]] = mapped_column(default=list)
    choices: Mapped[list[str]] = mapped_column(default=list)
    shown_action_id: Mapped[str | None]  # the confirmation card that the answer ends with
    trace: Mapped[Json] = mapped_column(default=dict)
    photo_ids: Mapped[list[str]] = mapped_column(default=list)
    author: Mapped[str | None]  # the member of staff who wrote the reply
    rating: Mapped[int | None] = mapped_column(index=True)  # 1 or -1
    # Copied out of the trace, for filters and totals.
    has_failed: Mapped[bool] = mapped_column(default=False, index=True)
    is_unanswered: Mapped[bool] = mapped_column(default=False, index=True)
    model_calls: Mapped[int] = mapped_column(default=0)
    tokens: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(default=now, index=True)
    finished_at: Mapped[datetime | None] = mapped_column(index=True)


class PendingAction(Base):
    __tablename__ = "pending_actions"
    __table_args__ = (unique_while("one_pending_action", "conversation_id", "status = 'pending'"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    conversation_id: Mapped[str] = mapped_column(ForeignKey("conversations.id"), index=True)
    tool: Mapped[str]
    arguments: Mapped[Json]
    details: Mapped[Json]
    language: Mapped[str]  # of the details
    status: Mapped[ActionStatus] = mapped_column(default=ActionStatus.PENDING)
    receipt: Mapped[Json | None]
    expires_at: Mapped[datetime]


class Handoff(Base):
    __tablename__ = "handoffs"
    __table_args__ = (unique_while("one_open_handoff", "conversation_id", "closed_at IS NULL"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    conversation_id: Mapped[str] = mapped_column(ForeignKey("conversations.id"), index=True)
    summary: Mapped[str]
    work_order_id: Mapped[int | None] = mapped_column(ForeignKey("work_orders.id"))  # if no one was online
    active_at: Mapped[datetime | None]  # when whoever holds the conversation claimed it or last wrote
    created_at: Mapped[datetime] = mapped_column(default=now)
    closed_at: Mapped[datetime | None]


class Photo(Base):
    """Sent in a conversation. It waits there until there is a work order or a refund to attach it to."""

    __tablename__ = "photos"

    id: Mapped[str] = mapped_column(primary_key=True)
    conversation_id: Mapped[str] = mapped_column(ForeignKey("conversations.id"), index=True)
    work_order_id: Mapped[int | None] = mapped_column(ForeignKey("work_orders.id"), index=True)
    refund_id: Mapped[int | None] = mapped_column(ForeignKey("refunds.id"), index=True)
    jpeg: Mapped[bytes] = mapped_column(deferred=True)
    created_at: Mapped[datetime] = mapped_column(default=now)


class Notification(Base):
    """The outbox. A row is written with the change it announces, and deleted once every target has it."""

    __tablename__ = "notifications"

    id: Mapped[int] = mapped_column(primary_key=True)
    event: Mapped[str]
    number: Mapped[str]
    delivered_to: Mapped[list[str]] = mapped_column(default=list)  # hashes of the targets' URLs
    attempts: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[datetime] = mapped_column(default=now, index=True)
