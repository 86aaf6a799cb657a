"""What may be refunded, and for how much. A model never decides either."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from math import floor

from db.parcels import conflict_in, delivered_at, parcels_of
from db.records import Records
from db.refund_totals import (
    may_be_recorded_twice,
    most_refundable,
    refundable_amount,
    refunded_so_far,
    refunds_against,
)
from db.refusal import Refusal
from db.scope import is_buyers
from db.shop import Shop
from db.tables import Order, OrderLine, Refund, WorkOrder
from db.tables.base import now
from db.vocabulary import UNFINISHED_REFUND, OrderStatus, RefundStatus, RefundType, WorkOrderStatus

# The first of each is what a request that names no type gets.
_TYPES = {
    OrderStatus.PAID: (RefundType.CANCEL_ORDER,),
    OrderStatus.SHIPPED: (RefundType.REFUND_ONLY,),
    OrderStatus.DELIVERED: (RefundType.RETURN_AND_REFUND, RefundType.REFUND_ONLY),
    OrderStatus.UNKNOWN: tuple(RefundType),
}


@dataclass(frozen=True)
class Eligibility:
    types: tuple[RefundType, ...]
    doubts: tuple[str, ...]  # what staff must settle
    paid_refunds: Sequence[Refund]


@dataclass(frozen=True)
class Quote:
    order: Order
    work_order: WorkOrder | None
    refund_type: RefundType
    lines: Sequence[tuple[OrderLine, int | None]]  # each with the quantity to refund
    amount: int | None
    doubts: tuple[str, ...]


def check_eligibility(
    records: Records, shop: Shop, order: Order, work_order: WorkOrder | None = None
) -> Eligibility:
    """Raises the refusal that says why, if nothing may be requested."""
    if work_order and work_order.status is WorkOrderStatus.CLOSED:
        raise Refusal("work_order_closed", number=work_order.number)
    if order.status not in _TYPES:
        raise Refusal("order_not_refundable", order_no=order.order_no, status=order.status)
    earlier = refunds_against(records, order)
    if unfinished := next((refund for refund in earlier if refund.status in UNFINISHED_REFUND), None):
        raise Refusal("refund_in_progress", order_no=order.order_no, refund_no=unfinished.refund_no)
    paid = [refund for refund in earlier if refund.status is RefundStatus.PAID]
    if most_refundable(order, paid) == 0:
        raise Refusal("nothing_to_refund", order_no=order.order_no)

    is_unclear = may_be_recorded_twice(paid) or any(_is_unclear(refund, order) for refund in earlier)
    doubts = ["earlier_refund"] if is_unclear else []
    parcels = parcels_of(records, order)
    if order.status is OrderStatus.UNKNOWN:
        doubts.append("status_unknown")
    elif conflict_in(order, parcels):
        # Either record may be the true one, so what either allows may be asked for.
        tracked = OrderStatus.DELIVERED if any(each.has_arrived for each in parcels) else OrderStatus.SHIPPED
        types = tuple(dict.fromkeys(_TYPES[tracked] + _TYPES[order.status]))
        return Eligibility(types, (*doubts, "status_conflict"), paid)
    elif order.status is OrderStatus.DELIVERED:
        if arrived := delivered_at(parcels):
            _check_window(shop, order, arrived)
        else:
            doubts.append("delivery_date_unknown")
    return Eligibility(_TYPES[order.status], tuple(doubts), paid)


def quote_refund(
    records: Records,
    shop: Shop,
    order: Order,
    work_order: WorkOrder | None = None,
    refund_type: RefundType | None = None,
    quantities: Mapping[int, int | None] | None = None,
) -> Quote:
    """`quantities` maps a line's position to how many, None meaning all. Without it, the whole order."""
    eligibility = check_eligibility(records, shop, order, work_order)
    refund_type = refund_type or eligibility.types[0]
    if refund_type not in eligibility.types:
        raise Refusal(
            "refund_type_not_allowed", order_no=order.order_no, status=order.status, types=eligibility.types
        )

    lines = _chosen_lines(order, quantities)
    doubts = eligibility.doubts
    amount = refundable_amount(order, eligibility.paid_refunds)
    is_whole_order = len(lines) == len(order.lines) and all(count == line.quantity for line, count in lines)
    if amount is not None and not is_whole_order:
        share = _share_of_lines(order, lines, eligibility.paid_refunds)
        if share == 0:
            raise Refusal("items_already_refunded", order_no=order.order_no)
        itemised = sum(refund.amount or 0 for refund in eligibility.paid_refunds if refund.lines)
        if refunded_so_far(order, eligibility.paid_refunds) != itemised:
            doubts += ("earlier_refund",)  # it may have been for these very items
        amount = None if share is None else min(share, amount)
    if amount is None:
        doubts += ("amount_unknown",)
    if work_order and not is_buyers(work_order, order):
        work_order = None  # its log is someone else's to read
    return Quote(order, work_order, refund_type, lines, amount, tuple(dict.fromkeys(doubts)))


def _check_window(shop: Shop, order: Order, arrived: datetime) -> None:
    """Counted in the shop's calendar days, so the window's last day counts in full."""
    age = now().astimezone(shop.zone).date() - arrived.astimezone(shop.zone).date()
    if age.days > shop.return_window_days:
        when = shop.format_time(arrived)
        raise Refusal(
            "past_return_window", order_no=order.order_no, delivered_at=when, days=shop.return_window_days
        )


def _is_unclear(refund: Refund, order: Order) -> bool:
    in_other_currency = bool(refund.currency and order.currency and refund.currency != order.currency)
    return refund.status is None or (refund.status is RefundStatus.PAID and in_other_currency)


def _chosen_lines(
    order: Order, quantities: Mapping[int, int | None] | None
) -> list[tuple[OrderLine, int | None]]:
    if not quantities:
        return [(line, line.quantity) for line in order.lines]
    chosen = [
        (line, quantities[line.position] or line.quantity)
        for line in order.lines
        if line.position in quantities
    ]
    for line, count in chosen:
        if count and line.quantity is not None and count > line.quantity:
            raise Refusal("too_many_items", item=line.item, quantity=line.quantity)
    return chosen


def _share_of_lines(
    order: Order, chosen: Sequence[tuple[OrderLine, int | None]], paid_refunds: Sequence[Refund]
) -> int | None:
    """The lines' part of what was paid, so that discounts are prorated, less what they already got back."""
    items = [line for line in order.lines if line.item or line.unit_price]
    if any(line.unit_price is None or line.quantity is None for line in items):
        return None
    listed: Counter[str | None] = Counter()
    for line in items:
        listed[line.item] += (line.unit_price or 0) * (line.quantity or 0)
    asked: Counter[str | None] = Counter()
    for line, count in chosen:
        asked[line.item] += (line.unit_price or 0) * (count or 0)
    if not listed.total() or order.total_paid is None:
        return None

    # By item rather than by position, which a later import may change.
    returned: defaultdict[str | None, Fraction] = defaultdict(Fraction)
    for refund in paid_refunds:
        values = [
            (line["item"], (line["unit_price"] or 0) * (line["quantity"] or 0)) for line in refund.lines
        ]
        for item, value in values:
            returned[item] += Fraction((refund.amount or 0) * value, sum(each for _, each in values) or 1)

    rate = Fraction(order.total_paid, listed.total())
    shares = (min(value * rate, listed[item] * rate - returned[item]) for item, value in asked.items())
    return floor(sum(share for share in shares if share > 0))
