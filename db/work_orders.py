"""Opening and changing work orders. Each change is logged with who made it."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import case, select

from db.database import Session
from db.outbox import announce
from db.principals import Customer, Principal, Staff
from db.records import Records
from db.refusal import Refusal
from db.scope import is_buyers, owns_work_order
from db.tables import Order, Refund, WorkOrder, WorkOrderLog
from db.tables.base import now
from db.vocabulary import (
    OPEN_WORK_ORDER,
    Category,
    OrderStatus,
    Origin,
    Priority,
    Visibility,
    WorkOrderStatus,
)

CUSTOMER_OPERATOR = "customer"


@dataclass(frozen=True)
class LogEntry:
    number: str  # the work order's
    at: datetime | None
    operator: str | None
    action: str | None
    note: str | None
    visibility: Visibility | None


def read_log(records: Records, work_orders: Collection[WorkOrder]) -> Sequence[LogEntry]:
    """Newest first. Only staff get internal entries, and notes that aren't marked public."""
    is_staff, is_public = isinstance(records.principal, Staff), WorkOrderLog.visibility == Visibility.PUBLIC
    note = WorkOrderLog.note if is_staff else case((is_public, WorkOrderLog.note))
    query = (
        select(
            WorkOrder.number,
            WorkOrderLog.at,
            WorkOrderLog.operator,
            WorkOrderLog.action,
            note,
            WorkOrderLog.visibility,
        )
        .join(WorkOrder)
        .where(WorkOrder.id.in_([each.id for each in work_orders]), owns_work_order(records.principal))
        .order_by(WorkOrderLog.at.desc().nulls_last(), WorkOrderLog.id.desc())
    )
    if not is_staff:
        query = query.where(WorkOrderLog.visibility.is_distinct_from(Visibility.INTERNAL))
    return [LogEntry(*row) for row in records.session.execute(query)]


def open_duplicate(records: Records, category: Category, order: Order | None) -> WorkOrder | None:
    """The open work order that a repeat of this request joins."""
    if order is None and isinstance(records.principal, Staff):
        return None  # with no order, nothing says that it is the same customer's
    return next((each for each in still_open(records, order) if each.category is category), None)


def still_open(records: Records, order: Order | None) -> list[WorkOrder]:
    """The buyer's open work orders on this order or, given none, the open ones that name no order."""
    return [
        each
        for each in records.work_orders(order)
        if each.status in OPEN_WORK_ORDER and (is_buyers(each, order) if order else each.order_id is None)
    ]


def open_work_order(records: Records, category: Category, description: str, order: Order | None) -> WorkOrder:
    # The warehouse has to hear of these before it ships.
    is_unshipped = order is not None and order.status is OrderStatus.PAID
    is_urgent = is_unshipped and category in (Category.ADDRESS_CHANGE, Category.REFUND)
    if work_order := open_duplicate(records, category, order):
        add_log(records, work_order, "asked_again", description)
    else:
        principal = records.principal
        number = new_number(records.session, WorkOrder, "WO")
        work_order = WorkOrder(
            number=number,
            key=number,
            customer_id=principal.id if isinstance(principal, Customer) else order and order.customer_id,
            order_id=order and order.id,
            category=category,
            description=description,
            status=WorkOrderStatus.PENDING,
            priority=Priority.HIGH if is_urgent else Priority.NORMAL,
            origin=Origin.DESKHAND,
            created_at=now(),
        )
        records.session.add(work_order)
        records.session.flush()
        add_log(records, work_order, "created", description)
    if is_urgent and category is Category.ADDRESS_CHANGE:
        announce(records.session, "address_change", work_order.number)
    return work_order


def check_priority_change(work_order: WorkOrder, priority: Priority) -> None:
    if work_order.status in (WorkOrderStatus.COMPLETED, WorkOrderStatus.CLOSED):
        raise Refusal("work_order_finished", number=work_order.number, status=work_order.status)
    if work_order.priority is priority:
        raise Refusal("priority_unchanged", number=work_order.number, priority=priority)


def set_priority(records: Records, work_order: WorkOrder, priority: Priority) -> None:
    check_priority_change(work_order, priority)
    edit(work_order, priority=priority)
    add_log(records, work_order, f"priority_{priority}")


def set_status(records: Records, work_order: WorkOrder, status: WorkOrderStatus) -> None:
    edit(work_order, status=status)
    add_log(records, work_order, f"status_{status}")


def add_log(
    records: Records,
    work_order: WorkOrder,
    action: str,
    note: str | None = None,
    visibility: Visibility = Visibility.PUBLIC,
) -> None:
    work_order.updated_at = now()
    records.session.add(
        WorkOrderLog(
            work_order_id=work_order.id,
            at=work_order.updated_at,
            operator=_operator(records.principal),
            action=action,
            note=note,
            visibility=visibility,
            origin=Origin.DESKHAND,
        )
    )


def edit(record: WorkOrder | Refund, **changes: object) -> None:
    """Changes columns, and marks them so that a later import leaves them alone."""
    for column, value in changes.items():
        setattr(record, column, value)
    if "status" in changes:
        record.status_text = None
    record.edited = sorted({*record.edited, *changes})
    record.updated_at = now()


def new_number(session: Session, table: type[WorkOrder] | type[Refund], prefix: str) -> str:
    """Random, so that it neither follows the shop's own sequence nor tells how many there are."""
    while True:
        number = f"{prefix}{secrets.randbelow(70_000_000) + 30_000_000}"
        if session.scalar(select(table.id).where(table.key == number)) is None:
            return number


def _operator(principal: Principal) -> str:
    return principal.name if isinstance(principal, Staff) else CUSTOMER_OPERATOR
