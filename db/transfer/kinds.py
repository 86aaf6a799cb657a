"""The kinds of table, and the columns of each."""

from collections.abc import Mapping
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

from db import vocabulary


class Kind(StrEnum):
    ORDERS = "orders"
    WORK_ORDERS = "work-orders"
    WORK_ORDER_LOGS = "work-order-logs"
    TRACKING = "tracking"
    REFUNDS = "refunds"


class Holds(Enum):
    NUMBER = auto()  # an identifier, which is text even when it is all digits
    PARCEL = auto()
    CUSTOMER = auto()
    PHONE = auto()
    EMAIL = auto()
    NAME = auto()
    TEXT = auto()
    QUANTITY = auto()
    AMOUNT = auto()
    CURRENCY = auto()
    TIME = auto()


class Row(NamedTuple):
    """Cells by column. A column left out is kept as it is in the database, and a blank one is cleared."""

    number: int
    cells: dict[str, Any]


Columns = Mapping[str, Holds | type[StrEnum]]

EXPORTED: Mapping[Kind, Columns] = {
    Kind.ORDERS: {
        "order_no": Holds.NUMBER,
        "customer_id": Holds.CUSTOMER,
        "customer_name": Holds.NAME,
        "phone": Holds.PHONE,
        "email": Holds.EMAIL,
        "address": Holds.TEXT,
        "status": vocabulary.OrderStatus,
        "item": Holds.TEXT,
        "quantity": Holds.QUANTITY,
        "unit_price": Holds.AMOUNT,
        "total_paid": Holds.AMOUNT,
        "refunded": Holds.AMOUNT,
        "currency": Holds.CURRENCY,
        "created_at": Holds.TIME,
        "carrier": Holds.NAME,
        "tracking_no": Holds.PARCEL,
        "estimated_delivery": Holds.TIME,
        "delivered_at": Holds.TIME,
    },
    Kind.WORK_ORDERS: {
        "work_order_id": Holds.NUMBER,
        "customer_id": Holds.CUSTOMER,
        "order_no": Holds.NUMBER,
        "title": Holds.TEXT,
        "description": Holds.TEXT,
        "status": vocabulary.WorkOrderStatus,
        "priority": vocabulary.Priority,
        "assignee": Holds.NAME,
        "created_at": Holds.TIME,
    },
    Kind.WORK_ORDER_LOGS: {
        "work_order_id": Holds.NUMBER,
        "at": Holds.TIME,
        "operator": Holds.TEXT,
        "action": Holds.TEXT,
        "note": Holds.TEXT,
        "visibility": vocabulary.Visibility,
    },
    Kind.TRACKING: {
        "tracking_no": Holds.NUMBER,
        "at": Holds.TIME,
        "status": vocabulary.ParcelStatus,
        "location": Holds.TEXT,
        "description": Holds.TEXT,
    },
    Kind.REFUNDS: {
        "refund_no": Holds.NUMBER,
        "order_no": Holds.NUMBER,
        "work_order_id": Holds.NUMBER,
        "refund_type": vocabulary.RefundType,
        "status": vocabulary.RefundStatus,
        "amount": Holds.AMOUNT,
        "currency": Holds.CURRENCY,
        "reason": Holds.TEXT,
        "created_at": Holds.TIME,
    },
}

_IMPORT_ONLY: Mapping[Kind, Columns] = {
    Kind.ORDERS: {
        "line_no": Holds.TEXT,
        "line_paid": Holds.AMOUNT,
        "line_refunded": Holds.AMOUNT,
        "shipment": Holds.TEXT,
        "payment_status": Holds.NAME,
        "fulfillment_status": Holds.NAME,
        "cancelled_at": Holds.TIME,
    },
    Kind.WORK_ORDERS: {
        "email": Holds.EMAIL,
        "category": vocabulary.Category,
        "replacement_tracking_no": Holds.PARCEL,
        "updated_at": Holds.TIME,
    },
    Kind.REFUNDS: {"return_tracking_no": Holds.PARCEL, "paid_at": Holds.TIME, "updated_at": Holds.TIME},
}

COLUMNS: Mapping[Kind, Columns] = {kind: {**EXPORTED[kind], **_IMPORT_ONLY.get(kind, {})} for kind in Kind}


def key_column(kind: Kind) -> str:
    """The one column that every row must fill."""
    return next(iter(COLUMNS[kind]))
