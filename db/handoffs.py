"""Requests for a person."""

from sqlalchemy import select

from db.database import Session
from db.desk.presence import is_anyone_online
from db.outbox import announce
from db.principals import Principal
from db.records import Records
from db.tables import Conversation, Handoff, WorkOrder
from db.tables.base import now
from db.vocabulary import OPEN_WORK_ORDER, Category, WorkOrderStatus
from db.work_orders import open_work_order, set_status


def open_handoff(session: Session, conversation_id: str) -> Handoff | None:
    return session.scalar(
        select(Handoff).where(Handoff.conversation_id == conversation_id, Handoff.closed_at.is_(None))
    )


def is_waiting_for_staff(session: Session, principal: Principal) -> bool:
    query = select(Handoff.id).join(Conversation).where(Conversation.owner == principal.key)
    return session.scalar(query.where(Handoff.closed_at.is_(None)).limit(1)) is not None


def request_handoff(records: Records, conversation_id: str, summary: str) -> WorkOrder | None:
    """Joins the queue, once. If no one is online, returns the work order that holds the request."""
    session = records.session
    handoff = open_handoff(session, conversation_id)
    if handoff is None:
        handoff = Handoff(conversation_id=conversation_id, summary=summary)
        session.add(handoff)
        session.flush()
        announce(session, "handoff", f"#{handoff.id}")
    elif _was_dealt_with(session, handoff):
        handoff.summary, handoff.work_order_id = summary, None
        announce(session, "handoff", f"#{handoff.id}")
    return None if is_anyone_online(session) else leave_work_order(records, handoff)


def leave_queue(records: Records, conversation_id: str) -> None:
    if handoff := open_handoff(records.session, conversation_id):
        end_handoff(records, handoff, WorkOrderStatus.CLOSED)


def end_handoff(records: Records, handoff: Handoff, outcome: WorkOrderStatus | None) -> None:
    """Its work order gets the outcome, unless staff have taken that further."""
    handoff.closed_at = now()
    work_order = records.session.get(WorkOrder, handoff.work_order_id) if handoff.work_order_id else None
    if outcome and work_order and work_order.status is WorkOrderStatus.PENDING:
        set_status(records, work_order, outcome)


def leave_work_order(records: Records, handoff: Handoff) -> WorkOrder:
    if handoff.work_order_id:
        return records.session.get_one(WorkOrder, handoff.work_order_id)
    work_order = open_work_order(records, Category.HANDOFF, handoff.summary, records.guest_order())
    handoff.work_order_id = work_order.id
    return work_order


def _was_dealt_with(session: Session, handoff: Handoff) -> bool:
    """Staff finished its work order without joining the chat, so asking again is a new request."""
    work_order = session.get(WorkOrder, handoff.work_order_id) if handoff.work_order_id else None
    return work_order is not None and work_order.status not in OPEN_WORK_ORDER
