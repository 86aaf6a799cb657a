"""Stored conversations, each reached only by its owner."""

import secrets
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import func, select

from db.database import Session, is_sqlite
from db.principals import Principal
from db.refusal import Refusal
from db.tables import Conversation, Turn
from db.tables.base import now
from db.tables.chat import Button

_TITLE_LENGTH = 60


def start_conversation(session: Session, principal: Principal, language: str) -> Conversation:
    conversation = Conversation(id=secrets.token_hex(12), owner=principal.key, language=language)
    session.add(conversation)
    session.flush()
    return conversation


def get_conversation(session: Session, principal: Principal, conversation_id: str) -> Conversation:
    query = select(Conversation).where(
        Conversation.id == conversation_id, Conversation.owner == principal.key
    )
    if conversation := session.scalar(query):
        return conversation
    raise Refusal("no_such_conversation")


def list_conversations(session: Session, principal: Principal, limit: int = 30) -> Sequence[Conversation]:
    """Latest first, leaving out those in which nothing was said."""
    query = select(Conversation).where(Conversation.owner == principal.key, Conversation.title.is_not(None))
    return session.scalars(query.order_by(Conversation.updated_at.desc()).limit(limit)).all()


def latest_activity(session: Session, principal: Principal) -> datetime | None:
    return session.scalar(
        select(func.max(Conversation.updated_at)).where(Conversation.owner == principal.key)
    )


def add_turn(
    session: Session,
    conversation: Conversation,
    text: str,
    button: Button | None,
    seen_action_id: str | None,
    photo_ids: Sequence[str] = (),
    request_key: str | None = None,
) -> Turn:
    turn = Turn(
        conversation_id=conversation.id,
        text=text,
        button=button,
        seen_action_id=seen_action_id,
        photo_ids=list(photo_ids),
        request_key=request_key,
    )
    session.add(turn)
    conversation.title = conversation.title or " ".join(text.split())[:_TITLE_LENGTH]
    conversation.updated_at = now()
    session.flush()
    return turn


def turn_sent_with(session: Session, conversation: Conversation, request_key: str | None) -> Turn | None:
    """Locks the conversation, so that a retry waits for the first try to be stored."""
    if not is_sqlite(session):
        session.refresh(conversation, with_for_update=True)
    if request_key is None:
        return None
    return session.scalar(
        select(Turn).where(Turn.conversation_id == conversation.id, Turn.request_key == request_key)
    )


def latest_turns(
    session: Session, conversation: Conversation, limit: int, before: int | None = None
) -> list[Turn]:
    """Oldest first."""
    query = select(Turn).where(Turn.conversation_id == conversation.id)
    if before is not None:
        query = query.where(Turn.id < before)
    return list(session.scalars(query.order_by(Turn.id.desc()).limit(limit)))[::-1]


def get_turn(session: Session, conversation: Conversation, turn_id: int) -> Turn:
    if turn := session.scalar(
        select(Turn).where(Turn.id == turn_id, Turn.conversation_id == conversation.id)
    ):
        return turn
    raise Refusal("no_such_conversation")
