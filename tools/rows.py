"""Records as one line of a list, and the argument types that name them."""

from typing import Annotated

from pydantic import Field

from db.tables import Order, Refund, WorkOrder
from tools.desk import Desk
from tools.results import View
from tools.tool import Source

Number = Annotated[str, Source.NUMBER]
OptionalNumber = Annotated[str | None, Source.NUMBER]
OwnWords = Annotated[str, Source.WORDS, Field(description="In the user's own words; ask if not given")]


class OrderRow(View):
    order_no: str
    status: str
    status_text: str
    items: str | None
    total_paid: str | None
    ordered_at: str | None


class WorkOrderRow(View):
    work_order_id: str
    status: str | None
    status_text: str
    title: str | None
    priority: str = "normal"
    customer: str | None = None
    assignee: str | None = None
    created_at: str | None = None


class RefundRow(View):
    refund_no: str
    status: str | None
    status_text: str
    amount: str | None


def order_row(desk: Desk, order: Order) -> OrderRow:
    return OrderRow(
        order_no=order.order_no,
        status=order.status,
        status_text=order_status_text(desk, order),
        items=item_names(order),
        total_paid=desk.money(order.total_paid, order.currency),
        ordered_at=desk.time(order.created_at),
    )


def work_order_row(desk: Desk, work_order: WorkOrder) -> WorkOrderRow:
    return WorkOrderRow(
        work_order_id=work_order.number,
        status=work_order.status,
        status_text=desk.status("work_order_status", work_order.status, work_order.status_text),
        title=work_order_title(desk, work_order),
        priority=work_order.priority,
    )


def refund_row(desk: Desk, refund: Refund) -> RefundRow:
    return RefundRow(
        refund_no=refund.refund_no,
        status=refund.status,
        status_text=desk.status("refund_status", refund.status, refund.status_text),
        amount=desk.money(refund.amount, refund.currency),
    )


def order_status_text(desk: Desk, order: Order) -> str:
    return desk.status("order_status", order.status, order.status_text)


def item_names(order: Order) -> str | None:
    return ", ".join(dict.fromkeys(line.item for line in order.lines if line.item)) or None


def work_order_title(desk: Desk, work_order: WorkOrder) -> str | None:
    return work_order.title or (work_order.category and desk.label("category", work_order.category))
