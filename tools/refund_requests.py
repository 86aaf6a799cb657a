"""Asking for a refund."""

from typing import Annotated

from pydantic import BaseModel, Field

from db.refund_rules import Quote, quote_refund
from db.refunds import request_refund
from db.refusal import Refusal
from db.tables import Order
from db.vocabulary import RefundType
from tools.arguments import BadCall
from tools.desk import Desk
from tools.refunds import RefundProgress, refund_progress
from tools.results import View
from tools.rows import OptionalNumber, OwnWords
from tools.tool import Area, tool


class Line(BaseModel):
    item: Annotated[str, Field(description="The item's name, or its position in the order")]
    quantity: Annotated[int | None, Field(ge=1)] = None


class RefundRequestArguments(BaseModel):
    work_order_id: OptionalNumber = None
    order_no: OptionalNumber = None
    refund_type: Annotated[RefundType | None, Field(description="Leave out unless the user chose")] = None
    reason: OwnWords
    lines: Annotated[list[Line] | None, Field(description="Leave out for the whole order")] = None


class RefundedItem(View):
    item: str | None
    quantity: int | None


class RefundProposal(View):
    order_no: str
    work_order_id: str | None = None
    items: list[RefundedItem]
    refund_type: str
    amount: str | None
    reason: str
    warning: str | None = None


class RefundReceipt(RefundProgress):
    pass


def _preview(desk: Desk, arguments: RefundRequestArguments) -> RefundProposal:
    quote = _quote(desk, arguments)
    return RefundProposal(
        order_no=quote.order.order_no,
        work_order_id=quote.work_order.number if quote.work_order else None,
        items=[
            RefundedItem(item=line.item, quantity=quantity) for line, quantity in quote.lines if line.item
        ],
        refund_type=quote.refund_type,
        amount=desk.money(quote.amount, quote.order.currency),
        reason=arguments.reason,
        warning=desk.note("needs_review", doubts=quote.doubts) if quote.doubts else None,
    )


@tool(Area.REFUNDS, preview=_preview, asked_by="mentions_refund")
def submit_refund_request(desk: Desk, arguments: RefundRequestArguments) -> RefundReceipt:
    """Proposes a refund, return or cancellation when the user asks for one ("退单", "I want my money back").
    Give work_order_id or order_no. Ask for a missing number or reason, never guess."""
    refund = request_refund(desk.records, _quote(desk, arguments), arguments.reason, desk.conversation_id)
    return RefundReceipt(**refund_progress(desk, refund).model_dump())


def _quote(desk: Desk, arguments: RefundRequestArguments) -> Quote:
    work_order = desk.records.work_order(arguments.work_order_id) if arguments.work_order_id else None
    if arguments.order_no:
        order = desk.records.order(arguments.order_no)
        if work_order and work_order.order_id not in (None, order.id):
            raise Refusal("different_order", number=work_order.number, order_no=order.order_no)
    elif work_order is None:
        raise BadCall("missing_argument", problem="give work_order_id or order_no")
    elif linked := desk.records.order_of(work_order):
        order = linked
    else:
        raise Refusal("no_linked_order", number=work_order.number)
    quantities: dict[int, int | None] = {}
    for line in arguments.lines or []:
        quantities[_position(order, line.item, taken=quantities)] = line.quantity
    return quote_refund(desk.records, desk.shop, order, work_order, arguments.refund_type, quantities)


def _position(order: Order, item: str, taken: dict[int, int | None]) -> int:
    lines = [line for line in order.lines if line.item]
    if item.isdecimal() and len(item) < 4 and 1 <= int(item) <= len(lines):
        return lines[int(item) - 1].position
    wanted = item.casefold()
    free = [line for line in lines if line.position not in taken]
    exact = [line for line in free if wanted == str(line.item).casefold()]
    matches = exact or [line for line in free if wanted in str(line.item).casefold()]
    if len({(line.item, line.unit_price) for line in matches}) != 1:
        raise Refusal("which_item", order_no=order.order_no, items=[line.item for line in lines])
    return matches[0].position
