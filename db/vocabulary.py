"""The closed sets of values that records take."""

from enum import StrEnum, auto


class OrderStatus(StrEnum):
    UNPAID = auto()
    PAID = auto()  # and not shipped
    SHIPPED = auto()
    DELIVERED = auto()
    CANCELLED = auto()
    RETURNED = auto()
    UNKNOWN = auto()


class ParcelStatus(StrEnum):
    CREATED = auto()  # announced, but the carrier doesn't have it yet
    PICKED_UP = auto()
    IN_TRANSIT = auto()
    OUT_FOR_DELIVERY = auto()
    DELIVERED = auto()
    EXCEPTION = auto()
    LOST = auto()
    RETURNED = auto()
    UNKNOWN = auto()


class WorkOrderStatus(StrEnum):
    PENDING = auto()
    PROCESSING = auto()
    COMPLETED = auto()
    CLOSED = auto()


class Priority(StrEnum):
    NORMAL = auto()
    HIGH = auto()


class Category(StrEnum):
    DAMAGE = auto()
    WRONG_ITEM = auto()
    EXCHANGE = auto()
    LATE_DELIVERY = auto()
    ADDRESS_CHANGE = auto()
    INVOICE = auto()
    REFUND = auto()
    HANDOFF = auto()
    OTHER = auto()


class Visibility(StrEnum):
    PUBLIC = auto()
    INTERNAL = auto()


class RefundType(StrEnum):
    REFUND_ONLY = auto()
    RETURN_AND_REFUND = auto()
    CANCEL_ORDER = auto()


class RefundStatus(StrEnum):
    REQUESTED = auto()
    APPROVED = auto()
    RECEIVED = auto()
    PAID = auto()
    REJECTED = auto()
    WITHDRAWN = auto()


class Role(StrEnum):
    AGENT = auto()
    ADMIN = auto()


class Origin(StrEnum):
    IMPORT = auto()
    DESKHAND = auto()


OPEN_WORK_ORDER = (WorkOrderStatus.PENDING, WorkOrderStatus.PROCESSING)
UNFINISHED_REFUND = (RefundStatus.REQUESTED, RefundStatus.APPROVED, RefundStatus.RECEIVED)
