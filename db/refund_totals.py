"""How much of an order has been refunded, here or elsewhere, counting nothing twice."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import and_, or_, select

from db.principals import Guest
from db.records import Records
from db.scope import owns_work_order
from db.tables import Order, Refund, WorkOrder
from db.vocabulary import Origin, RefundStatus


def refunds_against(records: Records, order: Order) -> Sequence[Refund]:
    """Every one, where `Records.refunds` stops at a page, and those that name only its work order too."""
    its_work_orders = select(WorkOrder.id).where(owns_work_order(Guest(order.id, visit="")))
    indirect = and_(Refund.order_id.is_(None), Refund.work_order_id.in_(its_work_orders))
    return records.session.scalars(select(Refund).where(or_(Refund.order_id == order.id, indirect))).all()


def paid_refunds_of(records: Records, order: Order) -> list[Refund]:
    return [refund for refund in refunds_against(records, order) if refund.status is RefundStatus.PAID]


def refunded_so_far(order: Order, paid_refunds: Sequence[Refund]) -> int | None:
    """None if a paid refund's amount is unknown."""
    if any(refund.amount is None for refund in paid_refunds):
        return None
    tally = _tally(order, paid_refunds)
    return tally.shops_total + tally.only_here


def is_in_shops_count(order: Order, refund: Refund, paid_refunds: Sequence[Refund]) -> bool:
    """Whether the shop's count has changed since this unpaid refund was requested, and by just its amount."""
    as_of = order.refunded_as_of
    if as_of is None or (refund.created_at and as_of < refund.created_at):
        return False
    return _tally(order, paid_refunds).unexplained == refund.amount


def refundable_amount(order: Order, paid_refunds: Sequence[Refund]) -> int | None:
    refunded = refunded_so_far(order, paid_refunds)
    if order.total_paid is None or refunded is None:
        return None
    return max(order.total_paid - refunded, 0)


def most_refundable(order: Order, paid_refunds: Sequence[Refund]) -> int | None:
    """A ceiling that holds even when an earlier refund's amount is unknown."""
    return refundable_amount(order, [refund for refund in paid_refunds if refund.amount is not None])


class _Tally(NamedTuple):
    shops_total: int  # its own count, or the sum of the refunds that it exported if that is more
    unexplained: int  # the part of that which matches no refund
    only_here: int  # paid in Deskhand, and not yet in the shop's total


def _tally(order: Order, paid_refunds: Sequence[Refund]) -> _Tally:
    """A refund paid here is in the shop's count only if that has changed since, and can hold it."""
    exported = [refund.amount or 0 for refund in paid_refunds if _is_shops_own(refund)]
    shops_total = max(order.refunded or 0, sum(exported))
    unexplained, only_here = shops_total - sum(exported), 0
    for refund in sorted(paid_refunds, key=lambda each: -(each.amount or 0)):
        amount, as_of = refund.amount or 0, order.refunded_as_of
        if _is_shops_own(refund):
            continue
        may_be_counted = bool(refund.paid_at and as_of and refund.paid_at <= as_of)
        if may_be_counted and amount <= unexplained:
            unexplained -= amount
        elif may_be_counted and amount in exported:  # the same refund, under the shop's own number
            exported.remove(amount)
        else:
            only_here += amount
    return _Tally(shops_total, unexplained, only_here)


def _is_shops_own(refund: Refund) -> bool:
    return refund.origin is Origin.IMPORT and "status" not in refund.edited


def may_be_recorded_twice(paid_refunds: Sequence[Refund]) -> bool:
    exported = {refund.amount for refund in paid_refunds if _is_shops_own(refund)}
    return any(refund.amount in exported for refund in paid_refunds if not _is_shops_own(refund))
