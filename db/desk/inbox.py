"""Conversations that wait for a person: claiming one, replying, and handing it back."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import exists, func, select

from db.actions import drop_action
from db.database import Database, Session
from db.desk.presence import is_anyone_online
from db.handoffs import end_handoff, leave_work_order, open_handoff
from db.leases import revoke_lease
from db.notices import post, post_notice
from db.principals import Principal, Staff, principal_of
from db.records import Records
from db.refusal import Refusal
from db.shop import Shop
from db.tables import Conversation, Handoff, Turn, WorkOrder
from db.tables.base import now
from db.vocabulary import WorkOrderStatus
from db.work_orders import add_log

IDLE_CLAIM = timedelta(minutes=10)
_LISTED = 100


@dataclass(frozen=True)
class Waiting:
    handoff: Handoff
    conversation: Conversation

    @property
    def owner(self) -> Principal:
        return principal_of(self.conversation.owner)


def inbox(session: Session, staff: Staff) -> Sequence[Waiting]:
    """The agent's own conversations, then those that wait, then colleagues'. Each oldest first."""
    held_by = Conversation.held_by
    query = select(Handoff, Conversation).join(Conversation).where(Handoff.closed_at.is_(None))
    query = query.order_by(held_by.is_distinct_from(staff.name), held_by.is_not(None), Handoff.id).limit(
        _LISTED
    )
    return [Waiting(*row) for row in session.execute(query)]


def count_waiting(session: Session, staff: Staff | None = None) -> int:
    """Those that are unclaimed, or this agent's own."""
    name = staff.name if staff else ""
    waiting = (Handoff.closed_at.is_(None), func.coalesce(Conversation.held_by, name) == name)
    return session.scalar(select(func.count(Handoff.id)).join(Conversation).where(*waiting)) or 0


def claim(session: Session, staff: Staff, conversation_id: str) -> None:
    handoff, conversation = _lock(session, conversation_id)
    if conversation.held_by == staff.name:
        return
    if conversation.held_by:
        raise Refusal("already_claimed", name=conversation.held_by)
    conversation.held_by, handoff.active_at = staff.name, now()
    revoke_lease(conversation)
    drop_action(session, conversation)
    post_notice(session, conversation, "joined", name=staff.name)


def reply(session: Session, staff: Staff, conversation_id: str, text: str) -> None:
    handoff, conversation = _held(session, staff, conversation_id)
    handoff.active_at = now()
    post(session, conversation, text, author=staff.name)
    # A guest who comes back has a new conversation, but still reaches the work order.
    if handoff.work_order_id:
        add_log(Records(session, staff), session.get_one(WorkOrder, handoff.work_order_id), "replied", text)


def hand_back(session: Session, staff: Staff, conversation_id: str) -> None:
    handoff, conversation = _held(session, staff, conversation_id)
    conversation.held_by = None
    replies = (Turn.conversation_id == conversation_id, Turn.author.is_not(None))
    has_replied = session.scalar(select(exists().where(*replies, Turn.created_at >= handoff.created_at)))
    end_handoff(Records(session, staff), handoff, WorkOrderStatus.COMPLETED if has_replied else None)
    post_notice(session, conversation, "left", name=staff.name)


def sweep(database: Database, shop: Shop) -> None:
    """Returns idle claims to the queue, and leaves a work order for whoever waits at an empty desk."""
    with database.read() as session:
        query = select(Handoff.conversation_id).join(Conversation).where(Handoff.closed_at.is_(None))
        is_neglected = Conversation.held_by.is_not(None) & (Handoff.active_at < now() - IDLE_CLAIM)
        if not is_anyone_online(session):
            is_neglected |= Conversation.held_by.is_(None) & Handoff.work_order_id.is_(None)
        neglected = session.scalars(query.where(is_neglected)).all()
    for conversation_id in neglected:
        with database.write() as session, suppress(Refusal):
            _tend(session, shop, *_lock(session, conversation_id))


def _tend(session: Session, shop: Shop, handoff: Handoff, conversation: Conversation) -> None:
    if conversation.held_by and handoff.active_at and handoff.active_at < now() - IDLE_CLAIM:
        post_notice(session, conversation, "requeued", name=conversation.held_by)
        conversation.held_by = None
    if not (conversation.held_by or handoff.work_order_id or is_anyone_online(session)):
        work_order = leave_work_order(Records(session, principal_of(conversation.owner)), handoff)
        post_notice(
            session, conversation, "offline", number=work_order.number, hours=shop.hours, contact=shop.contact
        )


def _lock(session: Session, conversation_id: str) -> tuple[Handoff, Conversation]:
    conversation = session.get(Conversation, conversation_id, with_for_update=True)
    handoff = open_handoff(session, conversation_id)
    if conversation is None or handoff is None:
        raise Refusal("handoff_over")
    return handoff, conversation


def _held(session: Session, staff: Staff, conversation_id: str) -> tuple[Handoff, Conversation]:
    handoff, conversation = _lock(session, conversation_id)
    if conversation.held_by != staff.name:
        raise Refusal("claim_first")
    return handoff, conversation
