"""Opening a work order, urging it, and commenting on it."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from db import work_orders
from db.refusal import Refusal
from db.tables import Order
from db.vocabulary import Category, Priority
from tools.desk import Desk
from tools.results import View
from tools.rows import Number, OptionalNumber, OwnWords, work_order_title
from tools.tool import Area, tool

_RECORD_NUMBER = re.compile(r"\b[A-Za-z]*\d{6,}\w*|#\w+|\border \d+", re.ASCII | re.IGNORECASE)
_PLACE_WITH_NUMBER = re.compile(
    r"[路街道巷弄村区园苑厦楼].{0,12}(?:\d|[一二三四五六七八九十][号栋幢楼层室组单巷])"
    r"|\d\w? (?:\d+(?:st|nd|rd|th)|[A-Za-z]{2,})\W+[A-Za-z]{2}"
)


class NewWorkOrderArguments(BaseModel):
    category: Literal[
        "damage", "wrong_item", "exchange", "late_delivery", "address_change", "invoice", "other"
    ]
    description: Annotated[
        OwnWords, Field(description="In the user's own words, with any new address in full")
    ]
    order_no: OptionalNumber = None


class PriorityArguments(BaseModel):
    work_order_id: Number
    priority: Priority


class FeedbackArguments(BaseModel):
    work_order_id: Number
    comment: OwnWords


class WorkOrderProposal(View):
    category: str
    order_no: str | None = None
    description: str
    work_order_id: str | None = None  # the open one that this joins


class WorkOrderReceipt(View):
    work_order_id: str
    status: str | None
    status_text: str
    category: str
    order_no: str | None = None
    joined_open_work_order: bool = False
    note: str | None = None


class PriorityProposal(View):
    work_order_id: str
    title: str | None
    priority: str


class PriorityReceipt(PriorityProposal):
    pass


class FeedbackProposal(View):
    work_order_id: str
    title: str | None
    comment: str


class FeedbackReceipt(FeedbackProposal):
    pass


def has_address(text: str) -> bool:
    """Something that a courier could find: a place with a number, beside any order or phone number."""
    return bool(_PLACE_WITH_NUMBER.search(_RECORD_NUMBER.sub("", text)))


def _preview_work_order(desk: Desk, arguments: NewWorkOrderArguments) -> WorkOrderProposal:
    order = _order(desk, arguments)
    if Category(arguments.category) is Category.ADDRESS_CHANGE:
        if order is None:
            raise Refusal("order_needed")
        if not has_address(arguments.description):
            raise Refusal("address_needed")
    duplicate = work_orders.open_duplicate(desk.records, Category(arguments.category), order)
    return WorkOrderProposal(
        category=arguments.category,
        order_no=order.order_no if order else None,
        description=arguments.description,
        work_order_id=duplicate.number if duplicate else None,
    )


@tool(Area.ALL, preview=_preview_work_order)
def create_work_order(desk: Desk, arguments: NewWorkOrderArguments) -> WorkOrderReceipt:
    """Proposes a work order (ticket) for staff, when the user reports a problem or wants an exchange, a new
    address, an invoice or 催单. Not for refunds. Never guess an order number."""
    order, category = _order(desk, arguments), Category(arguments.category)
    is_repeat = work_orders.open_duplicate(desk.records, category, order) is not None
    work_order = work_orders.open_work_order(desk.records, category, arguments.description, order)
    return WorkOrderReceipt(
        work_order_id=work_order.number,
        status=work_order.status,
        status_text=desk.status("work_order_status", work_order.status, work_order.status_text),
        category=category,
        order_no=order.order_no if order else None,
        joined_open_work_order=is_repeat,
        note=desk.note("address_not_changed_yet") if category is Category.ADDRESS_CHANGE else None,
    )


def _preview_priority(desk: Desk, arguments: PriorityArguments) -> PriorityProposal:
    work_order = desk.records.work_order(arguments.work_order_id)
    work_orders.check_priority_change(work_order, arguments.priority)
    title = work_order_title(desk, work_order)
    return PriorityProposal(work_order_id=work_order.number, title=title, priority=arguments.priority)


@tool(Area.WORK_ORDERS, preview=_preview_priority)
def update_work_order_priority(desk: Desk, arguments: PriorityArguments) -> PriorityReceipt:
    """Proposes changing a work order's priority, when the user says "urgent", "加急" (high) or that it can
    wait (normal). Ask for a missing number, never guess."""
    proposal = _preview_priority(desk, arguments)
    work_orders.set_priority(
        desk.records, desk.records.work_order(arguments.work_order_id), arguments.priority
    )
    return PriorityReceipt(**proposal.model_dump())


def _preview_feedback(desk: Desk, arguments: FeedbackArguments) -> FeedbackProposal:
    work_order = desk.records.work_order(arguments.work_order_id)
    title = work_order_title(desk, work_order)
    return FeedbackProposal(work_order_id=work_order.number, title=title, comment=arguments.comment)


@tool(Area.WORK_ORDERS, preview=_preview_feedback)
def create_work_order_feedback(desk: Desk, arguments: FeedbackArguments) -> FeedbackReceipt:
    """Proposes adding the user's comment to a work order's log, when they want to add details or give
    feedback. Ask for a missing number, never guess."""
    work_orders.add_log(
        desk.records, desk.records.work_order(arguments.work_order_id), "comment", arguments.comment
    )
    return FeedbackReceipt(**_preview_feedback(desk, arguments).model_dump())


def _order(desk: Desk, arguments: NewWorkOrderArguments) -> Order | None:
    return desk.records.order(arguments.order_no) if arguments.order_no else desk.records.guest_order()
