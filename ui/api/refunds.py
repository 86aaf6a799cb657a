"""Refunds, for the back end that pays them."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, Field

from db.access.keys import Permission
from db.desk.refund_queue import record_payment
from db.money import to_decimal
from db.principals import Staff
from db.records import Records
from db.refund_feed import LinkedRefund, changes_since, with_links
from db.refunds import is_payable
from db.text import storable
from db.vocabulary import Origin, RefundStatus, RefundType
from ui.api.callers import ThisSite, key_with

router = APIRouter(prefix="/refunds", tags=["refunds"])

KeyName = Annotated[str, key_with(Permission.REFUNDS)]


class Line(BaseModel):
    item: str | None
    quantity: int | None


class Refund(BaseModel):
    refund_no: str
    order_no: str | None
    work_order_id: str | None
    refund_type: RefundType | None
    status: RefundStatus | None
    is_payable: bool = Field(description="Approved, any goods are back, and it wasn't refunded another way")
    amount: str | None = Field(description="A plain decimal", examples=["268.50"])
    currency: str | None
    lines: list[Line]
    reason: str | None
    return_tracking_no: str | None
    origin: Origin
    created_at: datetime | None
    paid_at: datetime | None

    @classmethod
    def of(cls, records: Records, linked: LinkedRefund) -> "Refund":
        refund = linked.refund
        worked_out = {
            "order_no": linked.order_no,
            "work_order_id": linked.work_order_id,
            "is_payable": is_payable(records, refund),
            "amount": None if refund.amount is None else str(to_decimal(refund.amount, refund.currency)),
        }
        copied = {name: getattr(refund, name) for name in cls.model_fields.keys() - worked_out}
        return cls.model_validate(copied | worked_out)


class Changes(BaseModel):
    refunds: list[Refund]
    cursor: int = Field(description="Keep it, and send it next time")
    has_more: bool


@router.get("")
def list_changed_refunds(
    site: ThisSite,
    key: KeyName,
    cursor: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Changes:
    """Each refund as it is now. One that changes again comes again."""
    with site.database.write() as session:
        changed = changes_since(session, cursor, limit)
        refunds = [Refund.of(Records(session, _staff(key)), each) for each in changed]
    return Changes(
        refunds=refunds,
        cursor=max((each.refund.feed_position or 0 for each in changed), default=cursor),
        has_more=len(changed) == limit,
    )


@router.post("/{refund_no:path}/paid")
def mark_paid(site: ThisSite, key: KeyName, refund_no: Annotated[str, Path(max_length=200)]) -> Refund:
    """Records the payment and tells the customer. Saying it again changes nothing."""
    with site.database.write() as session:
        refund = record_payment(session, _staff(key), site.shop, storable(refund_no))
        return Refund.of(Records(session, _staff(key)), with_links(session, refund))


def _staff(key: str) -> Staff:
    return Staff(f"{key} (API)")
