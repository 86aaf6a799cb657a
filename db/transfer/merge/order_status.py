"""One status for an order, from exports that give one per item or split it over several columns."""

from enum import StrEnum, auto

from db.transfer.aliases import code_for
from db.transfer.merge.batch import Record, Values
from db.transfer.rows import own_wording
from db.vocabulary import OrderStatus

_PARTS = ("payment_status", "fulfillment_status", "cancelled_at")


class Payment(StrEnum):
    UNPAID = auto()
    PAID = auto()
    REFUNDED = auto()
    VOIDED = auto()


def status_of(record: Record) -> Values:
    """`status` and `status_text`, or nothing if the rows don't speak of the status."""
    stated = [row.cells for row in record.rows if row.cells.get("status") or row.cells.get("status_text")]
    if len({cells["status"] for cells in stated}) > 1:
        wordings = dict.fromkeys(cells["status_text"] or cells["status"] for cells in stated)
        return _status(None, " / ".join(wordings))
    if stated:
        return _status(stated[0]["status"], stated[0]["status_text"])
    parts = record.agreed(_PARTS)
    if parts.get("cancelled_at"):
        return _status(OrderStatus.CANCELLED, None)
    payment, progress = parts.get("payment_status"), parts.get("fulfillment_status")
    paid = payment and code_for(Payment, payment) is Payment.PAID
    # Being paid for says nothing of shipping, unless a blank fulfilment column stands beside it.
    if progress or (payment and ("fulfillment_status" in parts or not paid)):
        return _combined(payment, progress)
    return _status(None, None) if any("status" in row.cells for row in record.rows) else {}


def _combined(payment_wording: str | None, wording: str | None) -> Values:
    payment = code_for(Payment, payment_wording) if payment_wording else Payment.PAID
    progress = code_for(OrderStatus, wording) if wording else OrderStatus.PAID
    if payment is Payment.PAID and progress:
        return _status(progress, wording and own_wording(progress, wording))
    if payment is Payment.UNPAID and progress is OrderStatus.PAID:
        return _status(OrderStatus.UNPAID, None)
    if payment is Payment.VOIDED:
        return _status(OrderStatus.CANCELLED, payment_wording)
    if payment is Payment.REFUNDED:
        return _status(OrderStatus.RETURNED, payment_wording)
    return _status(None, " / ".join(filter(None, [payment_wording, wording])))


def _status(status: OrderStatus | None, wording: str | None) -> Values:
    return {"status": status or OrderStatus.UNKNOWN, "status_text": wording}
