"""Which records a principal reaches, as SQL conditions. Every query on these tables starts here."""

from functools import lru_cache

from sqlalchemy import ColumnElement, Select, and_, or_, select, true

from db.principals import Customer, Guest, Principal, Staff
from db.tables import Order, Refund, WorkOrder

# Building a condition costs more than running it, and a turn asks for each many times.
_remembered = lru_cache(maxsize=1024)


@_remembered
def owns_order(principal: Principal) -> ColumnElement[bool]:
    match principal:
        case Customer():
            return Order.customer_id == principal.id
        case Guest():
            return Order.id == principal.order_id
        case Staff():
            return true()


@_remembered
def owns_work_order(principal: Principal) -> ColumnElement[bool]:
    """A work order that names no customer belongs to whoever owns its order."""
    unclaimed = WorkOrder.customer_id.is_(None)
    match principal:
        case Customer():
            on_own_order = WorkOrder.order_id.in_(_order_ids(principal))
            return or_(WorkOrder.customer_id == principal.id, and_(on_own_order, unclaimed))
        case Guest():
            buyer = select(Order.customer_id).where(owns_order(principal)).correlate(None).scalar_subquery()
            return and_(
                WorkOrder.order_id == principal.order_id, or_(unclaimed, WorkOrder.customer_id == buyer)
            )
        case Staff():
            return true()


@_remembered
def owns_refund(principal: Principal) -> ColumnElement[bool]:
    """A refund belongs to whoever owns its order or, if it names none, its work order."""
    if isinstance(principal, Staff):
        return true()
    own_work_orders = select(WorkOrder.id).where(owns_work_order(principal)).correlate(None)
    return or_(
        Refund.order_id.in_(_order_ids(principal)),
        and_(Refund.work_order_id.in_(own_work_orders), Refund.order_id.is_(None)),
    )


def is_buyers(work_order: WorkOrder, order: Order) -> bool:
    """Whether the order's buyer owns this work order. Imported links can cross owners, and staff see both."""
    if work_order.customer_id is None:
        return work_order.order_id == order.id
    return work_order.customer_id == order.customer_id


def _order_ids(principal: Principal) -> Select[int]:
    return select(Order.id).where(owns_order(principal)).correlate(None)
