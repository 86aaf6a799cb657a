"""Following a refund, sending goods back for it, and withdrawing it."""

from pydantic import BaseModel, Field

from db import refunds
from db.numbers import tracking_number
from db.refusal import Refusal
from db.tables import Refund
from db.vocabulary import UNFINISHED_REFUND
from db.vocabulary import RefundStatus as Status
from tools.arguments import BadCall
from tools.desk import Desk
from tools.results import View
from tools.rows import Number, OptionalNumber, RefundRow, refund_row
from tools.tool import Area, tool


class RefundQueryArguments(BaseModel):
    refund_no: OptionalNumber = None
    order_no: OptionalNumber = None


class RefundArguments(BaseModel):
    refund_no: Number


class ReturnArguments(BaseModel):
    refund_no: Number
    tracking_no: Number


class RefundProgress(View):
    refund_no: str
    status: str | None
    status_text: str
    refund_type: str | None
    amount: str | None
    reason: str | None
    order_no: str | None
    work_order_id: str | None = None
    requested_at: str | None
    return_tracking_no: str | None = None
    next_step: str | None = None
    earlier_refunds: list[RefundRow] = Field(default=[])


class ReturnProposal(View):
    refund_no: str
    return_tracking_no: str


class WithdrawalProposal(View):
    refund_no: str
    order_no: str | None
    amount: str | None


class ReturnReceipt(RefundProgress):
    pass


class WithdrawalReceipt(RefundProgress):
    pass


def refund_progress(desk: Desk, refund: Refund) -> RefundProgress:
    order, work_order = desk.records.order_of(refund), desk.records.work_order_of(refund)
    return RefundProgress(
        **refund_row(desk, refund).model_dump(),
        refund_type=refund.refund_type,
        reason=refund.reason,
        order_no=order.order_no if order else None,
        work_order_id=work_order.number if work_order else None,
        requested_at=desk.time(refund.created_at),
        return_tracking_no=refund.return_tracking_no,
        next_step=refunds.next_step(desk.shop, desk.language, refund),
    )


@tool(Area.REFUNDS | Area.ORDERS)
def query_refund_status(desk: Desk, arguments: RefundQueryArguments) -> RefundProgress:
    """Returns a refund's status, amount and next step. For "where is my refund", "退款到哪了". Give either
    number; ask if there is none, never guess."""
    if arguments.refund_no:
        return refund_progress(desk, desk.records.refund(arguments.refund_no))
    if not arguments.order_no:
        raise BadCall("missing_argument", problem="give refund_no or order_no")
    order = desk.records.order(arguments.order_no)
    on_order = sorted(desk.records.refunds(order), key=lambda refund: refund.status not in UNFINISHED_REFUND)
    if not on_order:
        refunded = desk.money(order.refunded or None, order.currency)
        raise Refusal("no_refund", order_no=order.order_no, status=order.status, refunded=refunded)
    earlier = [refund_row(desk, refund) for refund in on_order[1:]]
    return refund_progress(desk, on_order[0]).model_copy(update={"earlier_refunds": earlier})


def _preview_return(desk: Desk, arguments: ReturnArguments) -> ReturnProposal:
    refund = desk.records.refund(arguments.refund_no)
    refunds.check_awaits_return(refund)
    tracking_no = tracking_number(arguments.tracking_no)
    if tracking_no == refund.key:
        raise Refusal("bad_tracking_no")
    return ReturnProposal(refund_no=refund.refund_no, return_tracking_no=tracking_no)


@tool(Area.REFUNDS, preview=_preview_return)
def submit_return_tracking(desk: Desk, arguments: ReturnArguments) -> ReturnReceipt:
    """Proposes recording the tracking number of goods that the user sent back for an approved return. Ask
    for a missing number, never guess."""
    refund = desk.records.refund(arguments.refund_no)
    refunds.record_return(desk.records, refund, _preview_return(desk, arguments).return_tracking_no)
    return ReturnReceipt(**refund_progress(desk, refund).model_dump())


def _preview_withdrawal(desk: Desk, arguments: RefundArguments) -> WithdrawalProposal:
    refund = desk.records.refund(arguments.refund_no)
    refunds.check_move(refund, Status.WITHDRAWN)
    order = desk.records.order_of(refund)
    amount = desk.money(refund.amount, refund.currency)
    return WithdrawalProposal(
        refund_no=refund.refund_no, order_no=order.order_no if order else None, amount=amount
    )


@tool(Area.REFUNDS, preview=_preview_withdrawal, asked_by="mentions_withdrawal")
def withdraw_refund_request(desk: Desk, arguments: RefundArguments) -> WithdrawalReceipt:
    """Proposes withdrawing an unfinished refund, when the user no longer wants it ("不退了"). Ask for a
    missing number, never guess."""
    refund = desk.records.refund(arguments.refund_no)
    refunds.withdraw(desk.records, refund)
    return WithdrawalReceipt(**refund_progress(desk, refund).model_dump())
