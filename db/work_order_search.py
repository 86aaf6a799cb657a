"""Staff's search over all work orders."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, CompoundSelect, func, or_, select, union

from db.numbers import key_of, phone_key_of
from db.records import LIST_LIMIT, Records
from db.scope import owns_order, owns_work_order
from db.shop import Shop
from db.tables import CustomerProfile, Order, WorkOrder
from db.tables.base import now
from db.vocabulary import OPEN_WORK_ORDER, Priority, WorkOrderStatus


@dataclass(frozen=True)
class WorkOrderFilter:
    statuses: Sequence[WorkOrderStatus] = ()
    priority: Priority | None = None
    assignee: str | None = None
    customer: str | None = None  # id, name, e-mail address or phone
    created_after: datetime | None = None
    created_before: datetime | None = None
    overdue_before: datetime | None = None
    text: str | None = None  # a number, a customer, or words of the title or description
    newest_first: bool = False


@dataclass(frozen=True)
class WorkOrderPage:
    work_orders: Sequence[WorkOrder]
    counts: dict[WorkOrderStatus | None, int]  # of all matches

    @property
    def total(self) -> int:
        return sum(self.counts.values())


def search_work_orders(
    records: Records, wanted: WorkOrderFilter, offset: int = 0, limit: int = LIST_LIMIT
) -> WorkOrderPage:
    conditions = [owns_work_order(records.principal), *_conditions(wanted)]
    counts = select(WorkOrder.status, func.count()).where(*conditions).group_by(WorkOrder.status)
    order = (
        (WorkOrder.created_at.desc(), WorkOrder.id.desc())
        if wanted.newest_first
        else (WorkOrder.created_at, WorkOrder.id)
    )
    page = select(WorkOrder).where(*conditions).order_by(order[0].nulls_last(), order[1])
    return WorkOrderPage(
        records.session.scalars(page.offset(offset).limit(limit)).all(),
        dict(records.session.execute(counts).all()),
    )


def overdue_before(shop: Shop) -> datetime:
    return now() - timedelta(days=shop.review_days)


def is_overdue(shop: Shop, work_order: WorkOrder) -> bool:
    opened = work_order.created_at
    return work_order.status in OPEN_WORK_ORDER and opened is not None and opened < overdue_before(shop)


def assignees(records: Records) -> list[str]:
    query = select(WorkOrder.assignee).where(owns_work_order(records.principal)).distinct()
    return sorted(filter(None, records.session.scalars(query)))


def _conditions(wanted: WorkOrderFilter) -> list[ColumnElement[bool]]:
    conditions: list[ColumnElement[bool]] = []
    if wanted.statuses:
        conditions.append(WorkOrder.status.in_(wanted.statuses))
    if wanted.priority:
        conditions.append(WorkOrder.priority == wanted.priority)
    if wanted.assignee:
        conditions.append(func.lower(WorkOrder.assignee) == func.lower(wanted.assignee))
    if wanted.customer:
        conditions.append(_of_customer(wanted.customer.strip()))
    if wanted.created_after:
        conditions.append(WorkOrder.created_at >= wanted.created_after)
    if wanted.created_before:
        conditions.append(WorkOrder.created_at < wanted.created_before)
    if wanted.overdue_before:
        conditions += [WorkOrder.status.in_(OPEN_WORK_ORDER), WorkOrder.created_at < wanted.overdue_before]
    if wanted.text:
        conditions.append(_matches(wanted.text))
    return conditions


def _matches(text: str) -> ColumnElement[bool]:
    return or_(
        WorkOrder.key == key_of(text),
        WorkOrder.order_id.in_(select(Order.id).where(Order.key == key_of(text))),
        _of_customer(text),
        WorkOrder.title.icontains(text, autoescape=True),
        WorkOrder.description.icontains(text, autoescape=True),
    )


def orders_of_customer(records: Records, who: str) -> Sequence[Order]:
    """The latest, by the customer's id, name, e-mail address or phone."""
    query = select(Order).where(_is_order_of(who), owns_order(records.principal))
    latest = query.order_by(Order.created_at.desc().nulls_last()).limit(LIST_LIMIT)
    return records.session.scalars(latest).unique().all()


def _of_customer(who: str) -> ColumnElement[bool]:
    orders = select(Order.id).where(_is_order_of(who))
    return or_(WorkOrder.customer_id.in_(_customer_ids(who)), WorkOrder.order_id.in_(orders))


def _is_order_of(who: str) -> ColumnElement[bool]:
    return or_(_is_addressed_to(who), Order.customer_id.in_(_customer_ids(who)))


def _customer_ids(who: str) -> CompoundSelect[str | None]:
    profiles = select(CustomerProfile.id).where(
        or_(
            CustomerProfile.id == who,
            CustomerProfile.email == who.lower(),
            CustomerProfile.name.in_({who, who.title()}),
        )
    )
    return union(profiles, select(Order.customer_id).where(_is_addressed_to(who)).correlate(None))


def _is_addressed_to(who: str) -> ColumnElement[bool]:
    by_name, phone = Order.customer_name.in_({who, who.title()}), phone_key_of(who)
    return by_name | (Order.phone_key == phone) if phone else by_name
