"""Reading work orders."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from db.parcels import parcels_of
from db.people import customer_names
from db.tables import Order, Refund
from db.vocabulary import OPEN_WORK_ORDER, Origin, Priority, Visibility
from db.vocabulary import WorkOrderStatus as Status
from db.work_order_search import WorkOrderFilter, search_work_orders
from db.work_orders import read_log
from tools.arguments import BadCall
from tools.desk import Desk
from tools.results import View
from tools.rows import (
    Number,
    OptionalNumber,
    RefundRow,
    WorkOrderRow,
    refund_row,
    work_order_row,
    work_order_title,
)
from tools.tool import Area, tool

_LISTED = 20

Days = Annotated[int | None, Field(ge=0, le=36_500)]


class WorkOrderArguments(BaseModel):
    work_order_id: Number


class LogArguments(BaseModel):
    work_order_id: OptionalNumber = None
    order_no: OptionalNumber = None


class SearchArguments(BaseModel):
    status: Literal["open", "pending", "processing", "completed", "closed"] | None = None
    priority: Priority | None = None
    assignee: str | None = None
    customer: Annotated[str | None, Field(description="Name, phone, e-mail or id")] = None
    newer_than_days: Annotated[Days, Field(description="0 means opened today")] = None
    older_than_days: Days = None


class WorkOrderStatus(View):
    work_order_id: str
    status: str | None
    status_text: str
    title: str | None
    priority: str
    assignee: str | None
    customer: str | None = None
    order_no: str | None
    replacement_tracking_no: str | None = None
    refunds: list[RefundRow] = Field(default=[])
    created_at: str | None
    updated_at: str | None


class Step(View):
    at: str | None
    operator: str | None
    action: str | None
    note: str | None
    work_order_id: str | None = None
    is_internal: bool = False


class WorkOrderLog(View):
    work_order_id: str | None = None
    order_no: str | None = None
    steps: list[Step]  # latest first


class StatusCount(View):
    status_text: str
    count: int


class WorkOrderList(View):
    filters: str
    total: int
    counts: list[StatusCount]
    work_orders: list[WorkOrderRow]  # oldest first


@tool(Area.WORK_ORDERS)
def query_work_order_status(desk: Desk, arguments: WorkOrderArguments) -> WorkOrderStatus:
    """Returns a work order's (ticket's) status, title, assignee, linked order and replacement parcel. For
    "status of my ticket", "工单状态". Ask for a missing number, never guess."""
    work_order = desk.records.work_order(arguments.work_order_id)
    order = desk.records.order_of(work_order)
    log = read_log(desk.records, [work_order])
    return WorkOrderStatus(
        work_order_id=work_order.number,
        status=work_order.status,
        status_text=desk.status("work_order_status", work_order.status, work_order.status_text),
        title=work_order_title(desk, work_order),
        priority=work_order.priority,
        assignee=work_order.assignee,
        customer=customer_names(desk.records.session, [work_order])[work_order.id] if desk.is_staff else None,
        order_no=order.order_no if order else None,
        replacement_tracking_no=work_order.replacement_tracking_no,
        refunds=[refund_row(desk, refund) for refund in desk.records.refunds_on(work_order)],
        created_at=desk.time(work_order.created_at),
        updated_at=desk.time(log[0].at if log else None),
    )


@tool(Area.WORK_ORDERS)
def query_work_order_log(desk: Desk, arguments: LogArguments) -> WorkOrderLog:
    """Returns the history of a work order, or of an order with its work orders and refunds: time, operator,
    action and note, latest first. For "who changed it", "处理记录". Ask for a missing number, never guess."""
    if arguments.work_order_id:
        work_orders = [desk.records.work_order(arguments.work_order_id)]
        order = None
    elif arguments.order_no:
        order = desk.records.order(arguments.order_no)
        work_orders = list(desk.records.work_orders(order))
    else:
        raise BadCall("missing_argument", problem="give work_order_id or order_no")

    timeline = [
        (
            entry.at,
            Step(
                at=desk.time(entry.at),
                operator=entry.operator and desk.label("operator", entry.operator),
                action=entry.action and desk.label("action", entry.action),
                note=entry.note,
                work_order_id=entry.number if order else None,
                is_internal=bool(entry.note) and entry.visibility is not Visibility.PUBLIC,
            ),
        )
        for entry in read_log(desk.records, work_orders)
    ]
    if order is None:
        return WorkOrderLog(work_order_id=work_orders[0].number, steps=[step for _, step in timeline])
    for at, action, note in _milestones(desk, order):
        if at:
            timeline.append(
                (at, Step(at=desk.time(at), operator=None, action=desk.label("action", action), note=note))
            )
    timeline.sort(key=lambda each: each[0] or datetime.min.replace(tzinfo=UTC), reverse=True)
    return WorkOrderLog(order_no=order.order_no, steps=[step for _, step in timeline])


@tool(Area.WORK_ORDERS | Area.ORDERS, staff_only=True)
def query_work_orders(desk: Desk, arguments: SearchArguments) -> WorkOrderList:
    """Lists and counts all customers' work orders, oldest first. For "which urgent tickets are open",
    "有哪些工单还没处理". Status open means pending or processing."""
    today = datetime.now(desk.shop.zone).replace(hour=0, minute=0, second=0, microsecond=0)
    newer, older = arguments.newer_than_days, arguments.older_than_days
    wanted = WorkOrderFilter(
        statuses=_statuses(arguments.status),
        priority=arguments.priority,
        assignee=arguments.assignee,
        customer=arguments.customer,
        created_after=None if newer is None else today - timedelta(days=newer),
        created_before=None if older is None else datetime.now(UTC) - timedelta(days=older),
    )
    page = search_work_orders(desk.records, wanted, limit=_LISTED)
    names = customer_names(desk.records.session, page.work_orders)
    return WorkOrderList(
        filters=desk.note("filters", **arguments.model_dump()),
        total=page.total,
        counts=[
            StatusCount(status_text=desk.label("work_order_status", status), count=page.counts[status])
            for status in (*Status, None)
            if status in page.counts
        ],
        work_orders=[
            work_order_row(desk, each).model_copy(
                update={
                    "customer": names[each.id],
                    "assignee": each.assignee,
                    "created_at": desk.time(each.created_at),
                }
            )
            for each in page.work_orders
        ],
    )


def _statuses(wanted: str | None) -> Sequence[Status]:
    if wanted == "open":
        return OPEN_WORK_ORDER
    return [Status(wanted)] if wanted else []


def _milestones(desk: Desk, order: Order) -> Iterator[tuple[datetime | None, str, str | None]]:
    """What happened to an order outside its work orders' logs."""
    yield order.created_at, "order_placed", None
    for parcel in parcels_of(desk.records, order):
        yield parcel.delivered_at, "parcel_delivered", parcel.tracking_no
    for refund in filter(_has_no_log, desk.records.refunds(order)):
        yield refund.created_at, "refund_requested", refund.refund_no


def _has_no_log(refund: Refund) -> bool:
    return refund.origin is Origin.IMPORT
