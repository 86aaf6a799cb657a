"""Reading orders, work orders and refunds, always within a principal's scope.

Someone else's record raises the same refusal as a missing one.
"""

from collections.abc import Sequence
from typing import TypeVar

from sqlalchemy import ColumnElement, func, select

from db.database import Session
from db.numbers import key_of
from db.principals import Guest, Principal, Staff
from db.refusal import Refusal
from db.scope import owns_order, owns_refund, owns_work_order
from db.tables import Order, OrderLine, Refund, WorkOrder

LIST_LIMIT = 50

R = TypeVar("R", Order, WorkOrder, Refund)
_SCOPES = {Order: owns_order, WorkOrder: owns_work_order, Refund: owns_refund}


class Records:
    """With `locking`, each record read is held until the transaction ends, so a rule's check stays true."""

    def __init__(self, session: Session, principal: Principal, *, locking: bool = False) -> None:
        self.session = session
        self.principal = principal
        self._locking = locking

    def order(self, number: str) -> Order:
        return _found(self._all(Order, Order.key == key_of(number)), "order", number)

    def work_order(self, number: str) -> WorkOrder:
        return _found(self._all(WorkOrder, WorkOrder.key == key_of(number)), "work_order", number)

    def refund(self, number: str) -> Refund:
        return _found(self._all(Refund, Refund.key == key_of(number)), "refund", number)

    def guest_order(self) -> Order | None:
        """The one order that a guest's requests are about."""
        return _first(self.orders()) if isinstance(self.principal, Guest) else None

    def order_of(self, record: WorkOrder | Refund) -> Order | None:
        return _first(self._all(Order, Order.id == record.order_id)) if record.order_id else None

    def work_order_of(self, refund: Refund) -> WorkOrder | None:
        return (
            _first(self._all(WorkOrder, WorkOrder.id == refund.work_order_id))
            if refund.work_order_id
            else None
        )

    def orders(self) -> Sequence[Order]:
        return self._all(Order)

    def work_orders(self, order: Order | None = None) -> Sequence[WorkOrder]:
        return self._all(WorkOrder, WorkOrder.order_id == order.id) if order else self._all(WorkOrder)

    def refunds(self, order: Order | None = None) -> Sequence[Refund]:
        return self._all(Refund, Refund.order_id == order.id) if order else self._all(Refund)

    def refunds_on(self, work_order: WorkOrder) -> Sequence[Refund]:
        return self._all(Refund, Refund.work_order_id == work_order.id)

    def orders_in_parcel(self, tracking_no: str) -> Sequence[Order]:
        carrying = select(OrderLine.order_id).where(OrderLine.tracking_key == key_of(tracking_no))
        return self._all(Order, Order.id.in_(carrying))

    def work_orders_replaced_by(self, tracking_no: str) -> Sequence[WorkOrder]:
        return self._all(WorkOrder, WorkOrder.replacement_tracking_key == key_of(tracking_no))

    def count_orders(self) -> int:
        return self.session.scalar(select(func.count(Order.id)).where(owns_order(self.principal))) or 0

    def _all(self, table: type[R], *conditions: ColumnElement[bool]) -> Sequence[R]:
        """Newest first, and at most LIST_LIMIT."""
        query = select(table).where(_SCOPES[table](self.principal), *conditions)
        if self._locking:
            query = query.with_for_update(of=table).execution_options(populate_existing=True)
        # Staff reach every row, and only the primary key orders a million of them quickly.
        if conditions or not isinstance(self.principal, Staff):
            query = query.order_by(table.created_at.desc().nulls_last())
        return self.session.scalars(query.order_by(table.id.desc()).limit(LIST_LIMIT)).unique().all()


def _first(records: Sequence[R]) -> R | None:
    return records[0] if records else None


def _found(records: Sequence[R], kind: str, number: str) -> R:
    if not records:
        raise Refusal("not_found", kind=kind, number=number)
    return records[0]
