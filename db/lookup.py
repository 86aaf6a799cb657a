"""Which of the tokens in a message are numbers of the principal's own records."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Result, literal, select, union

from db.database import Session
from db.principals import Principal
from db.scope import owns_order, owns_refund, owns_work_order
from db.tables import Order, OrderLine, Refund, WorkOrder

RecordKind = Literal["order", "work_order", "refund", "parcel"]


@dataclass(frozen=True)
class Reference:
    kind: RecordKind
    number: str  # as the shop spells it
    key: str


def resolve_keys(session: Session, principal: Principal, keys: Collection[str]) -> list[Reference]:
    if not keys:
        return []
    replacement_no, replacement_key = WorkOrder.replacement_tracking_no, WorkOrder.replacement_tracking_key
    rows: Result[RecordKind, str, str] = session.execute(
        union(
            select(literal("order"), Order.order_no, Order.key).where(
                Order.key.in_(keys), owns_order(principal)
            ),
            select(literal("work_order"), WorkOrder.number, WorkOrder.key).where(
                WorkOrder.key.in_(keys), owns_work_order(principal)
            ),
            select(literal("refund"), Refund.refund_no, Refund.key).where(
                Refund.key.in_(keys), owns_refund(principal)
            ),
            select(literal("parcel"), OrderLine.tracking_no, OrderLine.tracking_key)
            .join(Order)
            .where(OrderLine.tracking_key.in_(keys), owns_order(principal)),
            select(literal("parcel"), replacement_no, replacement_key).where(
                replacement_key.in_(keys), owns_work_order(principal)
            ),
        )
    )
    return [Reference(*row) for row in sorted(rows)]
