"""The shop's records.

`key` is a record's number as `db.numbers.key_of` spells it, and `status_text` is the shop's own wording.
Records point at each other by id alone: following a link takes a scoped query, so it can't cross owners.
"""

from datetime import datetime

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from db.tables.base import Base, Json, MinorUnits, now, unique_while
from db.vocabulary import (
    Category,
    OrderStatus,
    Origin,
    ParcelStatus,
    Priority,
    RefundStatus,
    RefundType,
    Visibility,
    WorkOrderStatus,
)


class CustomerProfile(Base):
    __tablename__ = "customers"

    id: Mapped[str] = mapped_column(primary_key=True)  # the shop's customer_id, else the e-mail address
    name: Mapped[str | None] = mapped_column(index=True)
    email: Mapped[str | None] = mapped_column(index=True)  # lower case


class Order(Base):
    __tablename__ = "orders"

    id: Mapped[int] = mapped_column(primary_key=True)
    order_no: Mapped[str]
    key: Mapped[str] = mapped_column(unique=True)
    customer_id: Mapped[str | None] = mapped_column(ForeignKey("customers.id"), index=True)
    customer_name: Mapped[str | None] = mapped_column(index=True)
    phone: Mapped[str | None]
    phone_key: Mapped[str | None] = mapped_column(index=True)
    email: Mapped[str | None]
    address: Mapped[str | None]
    status: Mapped[OrderStatus] = mapped_column(default=OrderStatus.UNKNOWN)
    status_text: Mapped[str | None]
    total_paid: Mapped[MinorUnits | None]
    refunded: Mapped[MinorUnits | None]  # by the shop's own count
    refunded_as_of: Mapped[datetime | None]  # when an import last changed that count
    currency: Mapped[str | None]
    created_at: Mapped[datetime | None]
    imported_at: Mapped[datetime] = mapped_column(default=now)

    lines: Mapped[list["OrderLine"]] = relationship(
        order_by="OrderLine.position", cascade="all, delete-orphan", lazy="joined"
    )


class OrderLine(Base):
    """An item and the parcel it travels in. Every order has at least one line, even if it names no item."""

    __tablename__ = "order_lines"

    order_id: Mapped[int] = mapped_column(ForeignKey("orders.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)  # from 1
    item: Mapped[str | None]
    quantity: Mapped[int | None]
    unit_price: Mapped[MinorUnits | None]
    carrier: Mapped[str | None]
    tracking_no: Mapped[str | None]
    tracking_key: Mapped[str | None] = mapped_column(index=True)
    estimated_delivery: Mapped[datetime | None]
    delivered_at: Mapped[datetime | None]


class TrackingEvent(Base):
    __tablename__ = "tracking_events"

    id: Mapped[int] = mapped_column(primary_key=True)
    tracking_no: Mapped[str]
    tracking_key: Mapped[str] = mapped_column(index=True)
    at: Mapped[datetime | None]
    status: Mapped[ParcelStatus] = mapped_column(default=ParcelStatus.UNKNOWN)
    status_text: Mapped[str | None]
    location: Mapped[str | None]
    description: Mapped[str | None]


class WorkOrder(Base):
    __tablename__ = "work_orders"
    __table_args__ = (Index(None, "status", "priority", "created_at"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    number: Mapped[str]
    key: Mapped[str] = mapped_column(unique=True)
    customer_id: Mapped[str | None] = mapped_column(ForeignKey("customers.id"), index=True)
    order_id: Mapped[int | None] = mapped_column(ForeignKey("orders.id"), index=True)
    category: Mapped[Category | None]
    title: Mapped[str | None]
    description: Mapped[str | None]
    status: Mapped[WorkOrderStatus | None]
    status_text: Mapped[str | None]
    priority: Mapped[Priority] = mapped_column(default=Priority.NORMAL)
    assignee: Mapped[str | None] = mapped_column(index=True)
    replacement_tracking_no: Mapped[str | None]
    replacement_tracking_key: Mapped[str | None] = mapped_column(index=True)
    origin: Mapped[Origin]
    edited: Mapped[list[str]] = mapped_column(default=list)  # columns changed here, which imports leave alone
    created_at: Mapped[datetime | None] = mapped_column(index=True)
    updated_at: Mapped[datetime] = mapped_column(default=now)


class WorkOrderLog(Base):
    __tablename__ = "work_order_logs"

    id: Mapped[int] = mapped_column(primary_key=True)
    work_order_id: Mapped[int] = mapped_column(ForeignKey("work_orders.id"), index=True)
    at: Mapped[datetime | None]
    operator: Mapped[str | None]
    action: Mapped[str | None]  # the shop's own words, or a code such as `refund_requested`
    note: Mapped[str | None]
    visibility: Mapped[Visibility | None]  # if unmarked, a customer sees the step but not its note
    origin: Mapped[Origin]


class Refund(Base):
    __tablename__ = "refunds"
    __table_args__ = (
        unique_while("one_unfinished_refund", "order_id", "status IN ('requested', 'approved', 'received')"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    refund_no: Mapped[str]
    key: Mapped[str] = mapped_column(unique=True)
    order_id: Mapped[int | None] = mapped_column(ForeignKey("orders.id"), index=True)
    work_order_id: Mapped[int | None] = mapped_column(ForeignKey("work_orders.id"), index=True)
    conversation_id: Mapped[str | None] = mapped_column(ForeignKey("conversations.id"))  # where it was asked
    refund_type: Mapped[RefundType | None]
    status: Mapped[RefundStatus | None] = mapped_column(index=True)
    status_text: Mapped[str | None]
    amount: Mapped[MinorUnits | None]
    currency: Mapped[str | None]
    reason: Mapped[str | None]
    lines: Mapped[list[Json]] = mapped_column(default=list)  # item, quantity and unit_price
    doubts: Mapped[list[str]] = mapped_column(default=list)  # what staff must settle before approving
    decision_note: Mapped[str | None]
    return_tracking_no: Mapped[str | None]
    origin: Mapped[Origin]
    edited: Mapped[list[str]] = mapped_column(default=list)  # columns changed here, which imports leave alone
    created_at: Mapped[datetime | None]
    paid_at: Mapped[datetime | None]
    updated_at: Mapped[datetime] = mapped_column(default=now, index=True)
    # For db.refund_feed: whether it has changed since it was given its position there.
    has_news: Mapped[bool] = mapped_column(default=True, onupdate=True, index=True)
    feed_position: Mapped[int | None] = mapped_column(unique=True)


class PolicySection(Base):
    __tablename__ = "policy_sections"

    id: Mapped[int] = mapped_column(primary_key=True)
    source: Mapped[str] = mapped_column(index=True)  # the file's name
    title: Mapped[str]
    heading: Mapped[str | None]
    text: Mapped[str]
    language: Mapped[str]
    imported_at: Mapped[datetime] = mapped_column(default=now)
