"""One turn at a time per conversation, across threads and processes.

A worker holds a short lease and keeps renewing it. If the worker dies, the lease runs out and the next
worker takes the unfinished turn over. Every write checks the token, so a worker that lost its lease
stores nothing more.
"""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement, bindparam, func, or_, select, update

from db.database import Session
from db.tables import Conversation, Turn
from db.tables.base import Json, now

LEASE_TIME = timedelta(seconds=6)

# Each runs several times a turn, and building a statement costs more than running it.
_TOKEN = select(Conversation.lease_token).where(Conversation.id == bindparam("row"))
_UPDATE_IF_HELD = update(Conversation).where(
    Conversation.id == bindparam("row"), Conversation.lease_token == bindparam("token")
)
_UPDATE_TURN = update(Turn).where(Turn.id == bindparam("row"))


class LeaseLost(Exception):
    """Another worker, or a staff member, has taken the conversation."""


@dataclass(frozen=True)
class Lease:
    token: str
    conversation: Conversation
    turn: Turn


def is_leased(conversation: Conversation) -> bool:
    return conversation.lease_until is not None and conversation.lease_until > now()


def lease_next_turn(session: Session, conversation_id: str, up_to: int) -> Lease | None:
    """The oldest unfinished turn, unless another worker is busy or turn `up_to` is already finished."""
    token = secrets.token_hex(8)
    conversation = session.scalar(
        update(Conversation)
        .where(Conversation.id == conversation_id, _is_free())
        .values(lease_token=token, lease_until=now() + LEASE_TIME)
        .returning(Conversation)
    )
    if conversation is None:
        return None
    unfinished = (Turn.conversation_id == conversation_id, Turn.finished_at.is_(None), Turn.id <= up_to)
    turn = session.scalar(select(Turn).where(*unfinished).order_by(Turn.id).limit(1))
    if turn is None:
        revoke_lease(conversation)
        return None
    turn.attempts += 1
    return Lease(token, conversation, turn)


def abandoned_turns(session: Session, limit: int) -> list[tuple[str, str, int]]:
    """The owner, conversation and last unanswered turn, wherever no worker is answering."""
    query = (
        select(Conversation.owner, Conversation.id, func.max(Turn.id))
        .join(Turn)
        .where(Turn.finished_at.is_(None), Turn.created_at <= now() - LEASE_TIME, _is_free())
        .group_by(Conversation.id)
        .order_by(func.min(Turn.id))
    )
    return [(owner, conversation, turn) for owner, conversation, turn in session.execute(query.limit(limit))]


def count_unanswered(session: Session) -> int:
    return session.scalar(select(func.count(Turn.id)).where(Turn.finished_at.is_(None))) or 0


def renew_leases(session: Session, leases: Collection[Lease]) -> None:
    held = (
        Conversation.id.in_([lease.conversation.id for lease in leases]),
        Conversation.lease_token.in_([lease.token for lease in leases]),
    )
    session.execute(update(Conversation).where(*held).values(lease_until=now() + LEASE_TIME))


def revoke_lease(conversation: Conversation) -> None:
    conversation.lease_token = conversation.lease_until = None


def check_lease(session: Session, lease: Lease) -> None:
    """Raises LeaseLost, without taking a lock."""
    if session.connection().scalar(_TOKEN, {"row": lease.conversation.id}) != lease.token:
        raise LeaseLost


def lock_lease(session: Session, lease: Lease) -> None:
    """Raises LeaseLost, or else keeps everyone from taking the lease until the transaction ends."""
    _update_conversation(session, lease)


def save_turn(session: Session, lease: Lease, **columns: object) -> None:
    lock_lease(session, lease)
    _update_turn(session, lease, **columns)


def finish_turn(session: Session, lease: Lease, *, memory: Json, language: str, **columns: object) -> None:
    """Stores the answer and gives the lease up."""
    _update_conversation(session, lease, memory=memory, language=language, lease_token=None, lease_until=None)
    _update_turn(session, lease, finished_at=now(), **columns)


def _is_free() -> ColumnElement[bool]:
    return or_(Conversation.lease_until.is_(None), Conversation.lease_until <= now())


def _update_conversation(session: Session, lease: Lease, **columns: object) -> None:
    values = {"row": lease.conversation.id, "token": lease.token, "updated_at": now(), **columns}
    if session.connection().execute(_UPDATE_IF_HELD, values).rowcount == 0:
        raise LeaseLost


def _update_turn(session: Session, lease: Lease, **columns: object) -> None:
    session.connection().execute(_UPDATE_TURN, {"row": lease.turn.id, **columns})
    for column, value in columns.items():
        setattr(lease.turn, column, value)
