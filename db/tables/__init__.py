"""Every table. Importing this package completes `Base.metadata`."""

from db.tables.base import Base
from db.tables.chat import Conversation, Handoff, Notification, PendingAction, Photo, Turn
from db.tables.shop import (
    CustomerProfile,
    Order,
    OrderLine,
    PolicySection,
    Refund,
    TrackingEvent,
    WorkOrder,
    WorkOrderLog,
)
from db.tables.sign_in import ApiKey, RateCounter, StaffAccount, WebSession

__all__ = [
    "ApiKey",
    "Base",
    "Conversation",
    "CustomerProfile",
    "Handoff",
    "Notification",
    "Order",
    "OrderLine",
    "PendingAction",
    "Photo",
    "PolicySection",
    "RateCounter",
    "Refund",
    "StaffAccount",
    "TrackingEvent",
    "Turn",
    "WebSession",
    "WorkOrder",
    "WorkOrderLog",
]
