"""Refunds that wait for staff, and telling the customer what was decided."""

from collections.abc import Sequence
from typing import Literal

from sqlalchemy import ColumnElement, func, or_, select

from db import refunds
from db.conversations import list_conversations, start_conversation
from db.database import Session
from db.money import format_money
from db.notices import post_notice
from db.people import preferred_language
from db.principals import Customer, Principal, Staff, principal_of
from db.records import Records
from db.refusal import Refusal
from db.scope import owns_refund
from db.shop import Shop
from db.tables import Conversation, Refund
from db.vocabulary import UNFINISHED_REFUND, RefundStatus, RefundType

Stage = Literal["to_review", "awaiting_return", "to_pay", "finished"]

_GOODS_COME_BACK = Refund.refund_type.is_not_distinct_from(RefundType.RETURN_AND_REFUND)
_IS_APPROVED = Refund.status == RefundStatus.APPROVED
STAGES: dict[Stage, ColumnElement[bool]] = {
    "to_review": Refund.status == RefundStatus.REQUESTED,
    "awaiting_return": _IS_APPROVED & _GOODS_COME_BACK,
    "to_pay": or_(Refund.status == RefundStatus.RECEIVED, _IS_APPROVED & ~_GOODS_COME_BACK),
    "finished": or_(Refund.status.not_in(UNFINISHED_REFUND), Refund.status.is_(None)),
}


def count_at(session: Session, stage: Stage) -> int:
    return session.scalar(select(func.count(Refund.id)).where(STAGES[stage])) or 0


def refunds_at(session: Session, stage: Stage, offset: int, limit: int) -> Sequence[Refund]:
    """Oldest first while they wait, but cancellations before those, since the order may ship meanwhile."""
    query = select(Refund).where(STAGES[stage])
    if stage == "finished":
        query = query.order_by(Refund.updated_at.desc(), Refund.id)
    else:
        can_wait = Refund.refund_type.is_distinct_from(RefundType.CANCEL_ORDER)
        query = query.order_by(can_wait, Refund.created_at.nulls_last(), Refund.id)
    return session.scalars(query.offset(offset).limit(limit)).all()


def decide(
    session: Session,
    staff: Staff,
    shop: Shop,
    refund_no: str,
    *,
    seen: RefundStatus | None,
    decision: RefundStatus,
    amount: int | None = None,
    reason: str = "",
) -> None:
    """`seen` is the status on the agent's screen, so that of two decisions made at once, only one stands."""
    records, refund = _lock(session, staff, refund_no)
    if refund.status is not seen:
        raise Refusal("already_decided", refund_no=refund.refund_no, status=refund.status)
    asked = refund.amount
    match decision:
        case RefundStatus.APPROVED:
            refunds.approve(records, refund, amount)
        case RefundStatus.REJECTED:
            refunds.reject(records, refund, reason)
        case RefundStatus.RECEIVED:
            refunds.mark_received(records, refund)
        case RefundStatus.PAID:
            refunds.mark_paid(records, refund)
        case _:
            raise Refusal("refund_cannot_move", refund_no=refund.refund_no, status=seen, wanted=decision)
    if conversation := _customers_conversation(records, refund):
        post_notice(
            session,
            conversation,
            f"refund_{decision}",
            number=refund.refund_no,
            amount=None if refund.amount is None else format_money(refund.amount, refund.currency),
            asked=format_money(asked, refund.currency) if asked and asked != refund.amount else None,
            next_step=refunds.next_step(shop, conversation.language, refund),
        )


def record_payment(session: Session, staff: Staff, shop: Shop, refund_no: str) -> Refund:
    """For a back end, which may report the same payment twice."""
    _, refund = _lock(session, staff, refund_no)
    if refund.status is not RefundStatus.PAID:
        decide(session, staff, shop, refund_no, seen=refund.status, decision=RefundStatus.PAID)
    return refund


def _lock(session: Session, staff: Staff, refund_no: str) -> tuple[Records, Refund]:
    """Its conversation first, as a confirmation does, so that the two can't deadlock."""
    if asked_in := Records(session, staff).refund(refund_no).conversation_id:
        session.get(Conversation, asked_in, with_for_update=True)
    records = Records(session, staff, locking=True)
    return records, records.refund(refund_no)


def _is_told(session: Session, owner: Principal, refund: Refund) -> bool:
    """Not if the order has since been reassigned."""
    theirs = select(Refund.id).where(Refund.id == refund.id, owns_refund(owner))
    return not isinstance(owner, Staff) and session.scalar(theirs) is not None


def _customers_conversation(records: Records, refund: Refund) -> Conversation | None:
    """The one it was requested in or, if staff or the shop made it, the buyer's latest or a new one."""
    session = records.session
    asked_in = session.get(Conversation, refund.conversation_id) if refund.conversation_id else None
    if asked_in and _is_told(session, principal_of(asked_in.owner), refund):
        return asked_in
    order = records.order_of(refund)
    if order is None or order.customer_id is None:
        return None
    buyer = Customer(order.customer_id)
    if earlier := list_conversations(session, buyer, limit=1):
        return earlier[0]
    conversation = start_conversation(session, buyer, preferred_language(session, buyer))
    conversation.title = refund.refund_no
    return conversation
