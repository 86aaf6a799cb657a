"""Conversations, and what waits in them for a person."""

from datetime import datetime
from enum import StrEnum, auto

from sqlalchemy import ForeignKey, Index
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
    """A message and its answer. `trace` is masked; the other columns are for the owner's screen."""

    __tablename__ = "turns"
    __table_args__ = (Index(None, "conversation_id", "id"), Index(None, "conversation_id", "finished_at"))

    id: Mapped[int] = mapped_column(primary_key=True)
    conversation_id: Mapped[str] = mapped_column(ForeignKey("conversations.id"))
    text: Mapped[str]
    button: Mapped[Button | None]
    seen_action_id: Mapped[str | None]  # the confirmation card on screen when the message was sent
    attempts: Mapped[int] = mapped_column(default=0)
    reply: Mapped[str] = mapped_column(default="")
    caption: Mapped[str] = mapped_column(default="")  # the reply, less what its cards show
    cards: Mapped[list[Json]] = mapped_column(default=list)
    choices: Mapped[list[str]] = mapped_column(default=list)
    shown_action_id: Mapped[str | None]  # the confirmation card that the answer ends with
    trace: Mapped[Json] = mapped_column(default=dict)
    created_at: Mapped[datetime] = mapped_column(default=now, index=True)
    finished_at: Mapped[datetime | None]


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
    created_at: Mapped[datetime] = mapped_column(default=now)
    closed_at: Mapped[datetime | None]
