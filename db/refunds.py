"""A refund's changes of state. Deskhand records decisions; it moves no money.

Read the refund through locking `Records`, so that two people deciding at once take turns.
"""

from db.money import format_money
from db.outbox import announce
from db.principals import Staff
from db.records import Records
from db.refund_rules import Quote
from db.refund_totals import is_in_shops_count, most_refundable, paid_refunds_of
from db.refusal import Refusal
from db.scope import is_buyers
from db.shop import Shop
from db.tables import Refund, WorkOrder
from db.tables.base import now
from db.vocabulary import (
    Category,
    Origin,
    Priority,
    RefundStatus,
    RefundType,
    WorkOrderStatus,
)
from db.work_orders import add_log, edit, new_number, open_work_order, set_priority, set_status, still_open
from prompts import say


def request_refund(records: Records, quote: Quote, reason: str, conversation_id: str | None = None) -> Refund:
    work_order = _work_order_for(records, quote, reason)
    number = new_number(records.session, Refund, "RF")
    refund = Refund(
        refund_no=number,
        key=number,
        order_id=quote.order.id,
        work_order_id=work_order.id,
        conversation_id=conversation_id,
        refund_type=quote.refund_type,
        status=RefundStatus.REQUESTED,
        amount=quote.amount,
        currency=quote.order.currency,
        reason=reason,
        lines=[
            {"item": line.item, "quantity": count, "unit_price": line.unit_price}
            for line, count in quote.lines
        ],
        doubts=list(quote.doubts),
        origin=Origin.DESKHAND,
        created_at=now(),
    )
    records.session.add(refund)
    add_log(records, work_order, "refund_requested", f"{number}: {reason}")
    announce(
        records.session, "cancellation" if quote.refund_type is RefundType.CANCEL_ORDER else "refund", number
    )
    records.session.flush()
    return refund


def next_statuses(refund: Refund) -> tuple[RefundStatus, ...]:
    match refund.status:
        case RefundStatus.REQUESTED:
            return (RefundStatus.APPROVED, RefundStatus.REJECTED, RefundStatus.WITHDRAWN)
        case RefundStatus.APPROVED:
            goods_come_back = refund.refund_type is RefundType.RETURN_AND_REFUND
            onward = RefundStatus.RECEIVED if goods_come_back else RefundStatus.PAID
            # Once the goods are in the post, only staff can end it.
            ends = () if refund.return_tracking_no else (RefundStatus.WITHDRAWN,)
            return (onward, RefundStatus.REJECTED, *ends)
        case RefundStatus.RECEIVED:
            return (RefundStatus.PAID, RefundStatus.REJECTED)
        case _:
            return ()


def next_step(shop: Shop, language: str, refund: Refund) -> str | None:
    """What happens next, in a sentence for the customer."""
    if refund.status in (None, RefundStatus.WITHDRAWN):
        return None
    key = str(refund.status)
    if RefundStatus.RECEIVED in next_statuses(refund):
        key = "in_the_post" if refund.return_tracking_no else "send_back"
    values = {"address": shop.return_address, "days": shop.review_days, "reason": refund.decision_note}
    return say(language, f"notes.refund.{key}", **values)


def check_move(refund: Refund, status: RefundStatus) -> None:
    if (
        status is RefundStatus.WITHDRAWN
        and refund.status is RefundStatus.APPROVED
        and refund.return_tracking_no
    ):
        raise Refusal("return_under_way", refund_no=refund.refund_no)
    if status not in next_statuses(refund):
        raise Refusal("refund_cannot_move", refund_no=refund.refund_no, status=refund.status, wanted=status)


def withdraw(records: Records, refund: Refund) -> None:
    _move(records, refund, RefundStatus.WITHDRAWN)


def check_awaits_return(refund: Refund) -> None:
    if RefundStatus.RECEIVED not in next_statuses(refund):
        raise Refusal("no_return_expected", refund_no=refund.refund_no, status=refund.status)


def record_return(records: Records, refund: Refund, tracking_no: str) -> None:
    check_awaits_return(refund)
    edit(refund, return_tracking_no=tracking_no)
    _log(records, refund, "return_shipped", tracking_no)


def approve(records: Records, refund: Refund, amount: int | None = None) -> None:
    """`amount` lowers the request, or settles one whose amount is unknown."""
    _require_staff(records)
    check_move(refund, RefundStatus.APPROVED)
    amount = refund.amount if amount is None else amount
    if amount is None or amount <= 0:
        raise Refusal("amount_needed")
    _check_within(amount, refund.amount, refund)
    _check_within(amount, still_refundable(records, refund), refund)
    _move(records, refund, RefundStatus.APPROVED, format_money(amount, refund.currency))
    edit(refund, amount=amount)


def reject(records: Records, refund: Refund, reason: str) -> None:
    _require_staff(records)
    if not reason.strip():
        raise Refusal("rejection_needs_reason")
    _move(records, refund, RefundStatus.REJECTED, reason.strip())
    edit(refund, decision_note=reason.strip())


def mark_received(records: Records, refund: Refund) -> None:
    _require_staff(records)
    _move(records, refund, RefundStatus.RECEIVED)


def mark_paid(records: Records, refund: Refund) -> None:
    _require_staff(records)
    check_move(refund, RefundStatus.PAID)
    order, paid_at = records.order_of(refund), now()
    if order and order.refunded_as_of and is_in_shops_count(order, refund, paid_refunds_of(records, order)):
        paid_at = order.refunded_as_of  # the shop's export told us first; dated so, it is counted once
    elif (left := still_refundable(records, refund)) is not None and (refund.amount or 0) > left:
        raise Refusal("refunded_meanwhile", left=format_money(left, refund.currency))
    _move(records, refund, RefundStatus.PAID)
    edit(refund, paid_at=paid_at)


def is_payable(records: Records, refund: Refund) -> bool:
    """Whether money should go out now: not if the shop's count shows it has, or leaves no room for it."""
    if RefundStatus.PAID not in next_statuses(refund):
        return False
    order = records.order_of(refund)
    if order is None:
        return True
    paid = paid_refunds_of(records, order)
    left = most_refundable(order, paid)
    return not is_in_shops_count(order, refund, paid) and (left is None or (refund.amount or 0) <= left)


def still_refundable(records: Records, refund: Refund) -> int | None:
    order = records.order_of(refund)
    return most_refundable(order, paid_refunds_of(records, order)) if order else None


def _check_within(amount: int, limit: int | None, refund: Refund) -> None:
    if limit is not None and amount > limit:
        raise Refusal("amount_too_high", limit=format_money(limit, refund.currency))


def _require_staff(records: Records) -> None:
    if not isinstance(records.principal, Staff):
        raise Refusal("staff_only")


def _move(records: Records, refund: Refund, status: RefundStatus, note: str | None = None) -> None:
    check_move(refund, status)
    edit(refund, status=status)
    _log(records, refund, f"refund_{status}", note)


def _log(records: Records, refund: Refund, action: str, note: str | None) -> None:
    order, work_order = records.order_of(refund), records.work_order_of(refund)
    if order and refund.work_order_id is None:  # an imported refund, with nowhere yet to log who decided
        work_order = open_work_order(records, Category.REFUND, refund.reason or refund.refund_no, order)
        edit(refund, work_order_id=work_order.id)
    if work_order and (order is None or is_buyers(work_order, order)):
        add_log(records, work_order, action, f"{refund.refund_no}: {note}" if note else refund.refund_no)


def _work_order_for(records: Records, quote: Quote, reason: str) -> WorkOrder:
    work_order = quote.work_order or next(iter(still_open(records, quote.order)), None)
    if work_order is None:
        return open_work_order(records, Category.REFUND, reason, quote.order)
    if work_order.status is WorkOrderStatus.COMPLETED:
        set_status(records, work_order, WorkOrderStatus.PENDING)
    if quote.refund_type is RefundType.CANCEL_ORDER and work_order.priority is not Priority.HIGH:
        set_priority(records, work_order, Priority.HIGH)
    return work_order
