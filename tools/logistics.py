"""Parcels."""

from contextlib import suppress

from pydantic import BaseModel

from db.numbers import key_of
from db.parcels import Parcel, conflict_in, is_overdue, other_recipients, parcels_of, replacement_parcel
from db.refusal import Refusal
from db.tables import Order
from db.vocabulary import OrderStatus, ParcelStatus
from tools.arguments import BadCall
from tools.desk import Desk
from tools.privacy.masker import Masker
from tools.results import View
from tools.rows import OptionalNumber, order_status_text
from tools.tool import Area, tool


class LogisticsArguments(BaseModel):
    tracking_no: OptionalNumber = None
    order_no: OptionalNumber = None


class ParcelEvent(View):
    at: str | None
    status_text: str
    location: str | None
    description: str | None


class ParcelView(View):
    tracking_no: str | None
    carrier: str | None
    status: str | None
    status_text: str
    contents: str | None = None
    is_replacement: bool = False
    estimated_delivery: str | None
    delivered_at: str | None = None
    warning: str | None = None
    events: list[ParcelEvent]  # latest first


class Logistics(View):
    order_no: str | None
    status: str | None
    status_text: str
    parcels: list[ParcelView]
    warning: str | None = None
    data_as_of: str | None


@tool(Area.ORDERS | Area.WORK_ORDERS)
def query_logistics(desk: Desk, arguments: LogisticsArguments) -> Logistics:
    """Returns each parcel's carrier, estimated delivery and tracking events, latest first. For "where is my
    parcel", "物流到哪了". Give either number; ask if there is none, never guess."""
    numbers = [number for number in (arguments.tracking_no, arguments.order_no) if number]
    if not numbers:
        raise BadCall("missing_argument", problem="give tracking_no or order_no")
    # People and models put either number in either field.
    for number in numbers:
        ways = (
            (_by_tracking_no, _by_order_no)
            if number == arguments.tracking_no
            else (_by_order_no, _by_tracking_no)
        )
        for find in ways:
            if found := find(desk, number):
                return found
    raise Refusal("not_found", kind="parcel", number=numbers[0])


def _by_tracking_no(desk: Desk, number: str) -> Logistics | None:
    for order in desk.records.orders_in_parcel(number):
        return _logistics(desk, order, only=key_of(number))
    for work_order in desk.records.work_orders_replaced_by(number):
        if parcel := replacement_parcel(desk.records, work_order):
            view = _parcel_view(desk, parcel, None)
            return Logistics(
                order_no=None,
                status=view.status,
                status_text=view.status_text,
                parcels=[view],
                data_as_of=desk.time(work_order.updated_at),
            )
    return None


def _by_order_no(desk: Desk, number: str) -> Logistics | None:
    with suppress(Refusal):
        return _logistics(desk, desk.records.order(number))
    return None


def _logistics(desk: Desk, order: Order, only: str | None = None) -> Logistics:
    parcels = parcels_of(desk.records, order)
    status_text = order_status_text(desk, order)
    conflict = conflict_in(order, parcels)
    views = [
        _parcel_view(desk, parcel, order, name_contents=len(parcels) > 1)
        for parcel in parcels
        if only in (None, parcel.tracking_key)
        and (parcel.tracking_no or parcel.estimated_delivery or parcel.delivered_at or len(parcels) > 1)
    ]
    if only is None:
        replacements = (replacement_parcel(desk.records, each) for each in desk.records.work_orders(order))
        views += [_parcel_view(desk, parcel, None) for parcel in replacements if parcel]
    return Logistics(
        order_no=order.order_no,
        status=order.status,
        status_text=status_text,
        parcels=views,
        warning=conflict and desk.note(conflict, status=status_text),
        data_as_of=desk.time(order.imported_at),
    )


def _parcel_view(
    desk: Desk, parcel: Parcel, order: Order | None, *, name_contents: bool = False
) -> ParcelView:
    events = _events(desk, parcel)
    status: ParcelStatus | None = parcel.events[0].status if parcel.events else None
    status_text = events[0].status_text if events else desk.note("no_events")
    if parcel.has_arrived and status not in (ParcelStatus.DELIVERED, ParcelStatus.RETURNED):
        status, status_text = ParcelStatus.DELIVERED, desk.label("parcel_status", ParcelStatus.DELIVERED)
    is_late = order is not None and is_overdue(desk.shop, order, parcel)
    is_called_off = order is not None and order.status is OrderStatus.CANCELLED
    return ParcelView(
        tracking_no=parcel.tracking_no,
        carrier=parcel.carrier,
        status=status,
        status_text=status_text,
        contents=", ".join(line.item for line in parcel.lines if line.item) if name_contents else None,
        is_replacement=order is None,
        estimated_delivery=None if is_called_off else desk.time(parcel.estimated_delivery),
        delivered_at=desk.time(parcel.delivered_at),
        warning=desk.note("overdue", due=desk.time(parcel.estimated_delivery)) if is_late else None,
        events=events,
    )


def _events(desk: Desk, parcel: Parcel) -> list[ParcelEvent]:
    censor = None
    if others := other_recipients(desk.records, parcel):
        censor = Masker()
        censor.learn(others)

    def shown(text: str | None) -> str | None:
        return censor.erase(text) if censor and text else text

    return [
        ParcelEvent(
            at=desk.time(event.at),
            status_text=desk.status("parcel_status", event.status, shown(event.status_text)),
            location=shown(event.location),
            description=shown(event.description),
        )
        for event in parcel.events
    ]
