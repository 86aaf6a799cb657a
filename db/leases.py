"""One turn at a time per conversation, across threads and processes.

A worker holds a short lease and keeps renewing it. If the worker dies, the lease runs out and the next
worker takes the unfinished turn over. Every write checks the token, so a worker that lost its lease
stores nothing more.
"""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import or_, select, update

from db.database import Session
from db.tables import Conversation, Turn
from db.tables.base import now

LEASE_TIME = timedelta(seconds=6)


class LeaseLost(Exception):
    """Another worker, or a staff member, has taken the conversation."""


@dataclass(frozen=True)
class Lease:
    token: str
    conversation: Conversation
    turn: Turn


def is_leased(conversation: Conversation) -> bool:
    return conversation.lease_until is not None and conversation.lease_until > now()


def lease_next_turn(session: Session, conversation_id: str) -> Lease | None:
    """The oldest unfinished turn, unless there is none or another worker is busy."""
    token = secrets.token_hex(8)
    is_free = or_(Conversation.lease_until.is_(None), Conversation.lease_until <= now())
    conversation = session.scalar(
        update(Conversation)
        .where(Conversation.id == conversation_id, is_free)
        .values(lease_token=token, lease_until=now() + LEASE_TIME)
        .returning(Conversation)
    )
    if conversation is None:
        return None
    unfinished = select(Turn).where(Turn.conversation_id == conversation_id, Turn.finished_at.is_(None))
    turn = session.scalar(unfinished.order_by(Turn.id).limit(1))
    if turn is None:
        revoke_lease(conversation)
        return None
    turn.attempts += 1
    return Lease(token, conversation, turn)


def renew_leases(session: Session, leases: Collection[Lease]) -> None:
    held = (
        Conversation.id.in_([lease.conversation.id for lease in leases]),
        Conversation.lease_token.in_([lease.token for lease in leases]),
    )
    session.execute(update(Conversation).where(*held).values(lease_until=now() + LEASE_TIME))


def update_conversation(session: Session, lease: Lease, **columns: object) -> None:
    """Raises LeaseLost unless the lease is still held, which rolls back the whole transaction."""
    still_held = (Conversation.id == lease.conversation.id, Conversation.lease_token == lease.token)
    change = update(Conversation).where(*still_held).values({"updated_at": now(), **columns})
    if session.connection().execute(change).rowcount == 0:
        raise LeaseLost


def update_turn(session: Session, lease: Lease, **columns: object) -> None:
    session.connection().execute(update(Turn).where(Turn.id == lease.turn.id).values(columns))
    for column, value in columns.items():
        setattr(lease.turn, column, value)


def revoke_lease(conversation: Conversation) -> None:
    conversation.lease_token = conversation.lease_until = None
