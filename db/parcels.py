"""An order's parcels, and where its records contradict each other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select, true

from db.people import PersonalDetails, details_behind
from db.records import Records
from db.scope import owns_order, owns_work_order
from db.shop import Shop
from db.tables import Order, OrderLine, TrackingEvent, WorkOrder
from db.tables.base import now
from db.vocabulary import OrderStatus, ParcelStatus

_NOT_YET_MOVING = (ParcelStatus.CREATED, ParcelStatus.UNKNOWN)


@dataclass(frozen=True)
class Parcel:
    """Lines that travel together. Those not yet given a tracking number count as one parcel."""

    tracking_no: str | None
    tracking_key: str | None
    lines: Sequence[OrderLine]
    events: Sequence[TrackingEvent]  # newest first

    @property
    def carrier(self) -> str | None:
        return next((line.carrier for line in self.lines if line.carrier), None)

    @property
    def estimated_delivery(self) -> datetime | None:
        return max((line.estimated_delivery for line in self.lines if line.estimated_delivery), default=None)

    @property
    def delivered_at(self) -> datetime | None:
        recorded = [line.delivered_at for line in self.lines if line.delivered_at]
        scanned = [event.at for event in self.events if event.at and event.status is ParcelStatus.DELIVERED]
        return max(recorded or scanned, default=None)

    @property
    def has_arrived(self) -> bool:
        return bool(self.delivered_at) or any(event.status is ParcelStatus.DELIVERED for event in self.events)

    @property
    def has_moved(self) -> bool:
        return any(event.status not in _NOT_YET_MOVING for event in self.events)


def parcels_of(records: Records, order: Order) -> list[Parcel]:
    lines: defaultdict[str | None, list[OrderLine]] = defaultdict(list)
    for line in order.lines:
        lines[line.tracking_key].append(line)
    events = _events(records, [key for key in lines if key])
    return [
        Parcel(
            together[0].tracking_no, key, together, [event for event in events if event.tracking_key == key]
        )
        for key, together in lines.items()
    ]


def replacement_parcel(records: Records, work_order: WorkOrder) -> Parcel | None:
    key = work_order.replacement_tracking_key
    return Parcel(work_order.replacement_tracking_no, key, [], _events(records, [key])) if key else None


def other_recipients(records: Records, parcel: Parcel) -> PersonalDetails | None:
    """Whoever else has goods in this parcel, so that the carrier's notes about them can be hidden."""
    if not parcel.events:
        return None
    principal, key = records.principal, parcel.tracking_key
    orders = select(Order.key).join(OrderLine).where(OrderLine.tracking_key == key)
    work_orders = select(WorkOrder.key).where(WorkOrder.replacement_tracking_key == key)
    # IS NOT TRUE rather than NOT, so that a record with no owner counts as someone else's.
    keys = records.session.scalars(
        orders.where(owns_order(principal).is_not(true())).union(
            work_orders.where(owns_work_order(principal).is_not(true()))
        )
    ).all()
    return details_behind(records.session, keys) if keys else None


def delivered_at(parcels: Sequence[Parcel]) -> datetime | None:
    """When the last parcel arrived, if all have."""
    times = [parcel.delivered_at for parcel in parcels]
    return max(filter(None, times)) if times and all(times) else None


def conflict_in(order: Order, parcels: Sequence[Parcel]) -> str | None:
    """Names how the parcels contradict the order's status, if they do."""
    arrived = [parcel.has_arrived for parcel in parcels]
    if (order.status is OrderStatus.PAID and any(arrived)) or (
        order.status is OrderStatus.SHIPPED and all(arrived)
    ):
        return "delivery_recorded"
    if order.status is OrderStatus.PAID and any(parcel.has_moved for parcel in parcels):
        return "parcel_moving"
    if order.status is OrderStatus.DELIVERED and any(p.has_moved and not p.has_arrived for p in parcels):
        return "delivery_not_scanned"
    return None


def is_overdue(shop: Shop, order: Order, parcel: Parcel) -> bool:
    due = parcel.estimated_delivery
    if due is None or parcel.has_arrived or order.status not in (OrderStatus.PAID, OrderStatus.SHIPPED):
        return False
    return now() > (due + timedelta(days=1) if shop.is_whole_day(due) else due)


def _events(records: Records, keys: list[str]) -> Sequence[TrackingEvent]:
    if not keys:
        return []
    query = select(TrackingEvent).where(TrackingEvent.tracking_key.in_(keys))
    return records.session.scalars(
        query.order_by(TrackingEvent.at.desc().nulls_last(), TrackingEvent.id.desc())
    ).all()
