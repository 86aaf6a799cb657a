"""Orders, and the list that spares people from knowing a number."""

from pydantic import BaseModel

from db.parcels import conflict_in, delivered_at, is_overdue, parcels_of
from db.refund_totals import paid_refunds_of, refunded_so_far
from db.vocabulary import OrderStatus as Status
from tools.desk import Desk
from tools.results import MAX_ROWS, View
from tools.rows import (
    Number,
    OrderRow,
    RefundRow,
    WorkOrderRow,
    order_row,
    order_status_text,
    refund_row,
    work_order_row,
)
from tools.tool import Area, tool

_FINISHED = (Status.DELIVERED, Status.CANCELLED, Status.RETURNED)


class OrderArguments(BaseModel):
    order_no: Number


class NoArguments(BaseModel):
    pass


class Item(View):
    item: str | None
    quantity: int | None
    unit_price: str | None


class OrderStatus(View):
    order_no: str
    status: str
    status_text: str
    customer: str | None = None
    items: list[Item]
    total_paid: str | None
    refunded: str | None = None
    ordered_at: str | None
    estimated_delivery: str | None = None
    delivered_at: str | None = None
    work_orders: list[WorkOrderRow]
    refunds: list[RefundRow]
    warning: str | None = None
    data_as_of: str | None


class RecentRecords(View):
    order_count: int
    orders: list[OrderRow]
    work_orders: list[WorkOrderRow]
    refunds: list[RefundRow]
    note: str | None = None


@tool(Area.ORDERS | Area.REFUNDS)
def query_order_status(desk: Desk, arguments: OrderArguments) -> OrderStatus:
    """Returns an order's status, items, amount, work orders and refunds. For "has it shipped", "订单状态".
    Ask for a missing number, never guess."""
    order = desk.records.order(arguments.order_no)
    parcels = parcels_of(desk.records, order)
    due = [
        parcel.estimated_delivery
        for parcel in parcels
        if parcel.estimated_delivery and not parcel.has_arrived
    ]
    late = [parcel.estimated_delivery for parcel in parcels if is_overdue(desk.shop, order, parcel)]
    status_text = order_status_text(desk, order)
    warning = None
    if conflict := conflict_in(order, parcels):
        warning = desk.note(conflict, status=status_text)
    elif late:
        warning = desk.note("overdue", due=desk.time(late[0]))
    refunded = refunded_so_far(order, paid_refunds_of(desk.records, order))
    return OrderStatus(
        order_no=order.order_no,
        status=order.status,
        status_text=status_text,
        customer=order.customer_name if desk.is_staff else None,
        items=[
            Item(
                item=line.item, quantity=line.quantity, unit_price=desk.money(line.unit_price, order.currency)
            )
            for line in order.lines
            if line.item
        ],
        total_paid=desk.money(order.total_paid, order.currency),
        refunded=desk.money(refunded or None, order.currency),
        ordered_at=desk.time(order.created_at),
        estimated_delivery=None if order.status in _FINISHED else desk.time(max(due, default=None)),
        delivered_at=desk.time(delivered_at(parcels)),
        work_orders=[work_order_row(desk, each) for each in desk.records.work_orders(order)],
        refunds=[refund_row(desk, each) for each in desk.records.refunds(order)],
        warning=warning,
        data_as_of=desk.time(order.imported_at),
    )


@tool(Area.ALL)
def query_recent_records(desk: Desk, arguments: NoArguments) -> RecentRecords:
    """Returns the user's latest orders, work orders and refunds with their numbers. For "my orders",
    "我的工单", or when no number was given."""
    orders, work_orders, refunds = desk.records.orders(), desk.records.work_orders(), desk.records.refunds()
    is_cut = max(len(orders), len(work_orders), len(refunds)) > MAX_ROWS
    return RecentRecords(
        order_count=desk.records.count_orders(),
        orders=[order_row(desk, each) for each in orders[:MAX_ROWS]],
        work_orders=[work_order_row(desk, each) for each in work_orders[:MAX_ROWS]],
        refunds=[refund_row(desk, each) for each in refunds[:MAX_ROWS]],
        note=desk.note("only_latest", count=MAX_ROWS) if is_cut else None,
    )
