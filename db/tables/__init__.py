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
from db.tables.sign_in import RateCounter, StaffAccount, WebSession

__all__ = [
    "Base",
    "Conversation",
    "CustomerProfile",
    "Handoff",
    "Notification",
    "Photo",
    "Order",
    "OrderLine",
    "PendingAction",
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
