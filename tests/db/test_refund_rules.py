import csv
import itertools
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from db import refunds
from db.principals import Customer
from db.records import Records
from db.refund_rules import check_eligibility, quote_refund
from db.refund_totals import paid_refunds_of, refunded_so_far
from db.refusal import Refusal
from db.tables import Order
from db.tables.base import now
from db.vocabulary import RefundType
from tests.support.records import ANN, CLERK, SHOP, days_ago, refused

CANCEL, ONLY, RETURN = RefundType.CANCEL_ORDER, RefundType.REFUND_ONLY, RefundType.RETURN_AND_REFUND
KETTLE, ONE_MUG, ALL_MUGS = {1: 1}, {2: 1}, {2: None}


def quote(build, quantities=None, refund_type=None):
    with build.acting_as(ANN) as records:
        return quote_refund(records, SHOP, records.order("A100"), None, refund_type, quantities)


def pay(build, quantities=None, number="A100", percent=100):
    with build.acting_as(CLERK) as records:
        asked = quote_refund(records, SHOP, records.order(number), None, ONLY, quantities)
        refund = refunds.request_refund(records, asked, "broken")
        refunds.approve(records, refund, asked.amount * percent // 100)
        refunds.mark_paid(records, refund)
        return refund.amount


def shop_now_counts(build, refunded, number="A100"):
    with build.acting_as(CLERK) as records:
        order = records.order(number)
        order.refunded, order.refunded_as_of = refunded, now()


@pytest.mark.parametrize(
    ("order", "scan", "types", "doubts"),
    [
        ({"status": "paid"}, None, {CANCEL}, ()),
        ({"status": "paid"}, "created", {CANCEL}, ()),
        ({"status": "shipped"}, "in_transit", {ONLY}, ()),
        ({}, None, {ONLY, RETURN}, ()),
        ({"age": 30}, None, {ONLY, RETURN}, ()),
        ({"age": None}, "delivered", {ONLY, RETURN}, ()),
        ({"age": None}, None, {ONLY, RETURN}, ("delivery_date_unknown",)),
        ({"status": "unknown"}, None, {CANCEL, ONLY, RETURN}, ("status_unknown",)),
        ({"status": "paid"}, "in_transit", {CANCEL, ONLY}, ("status_conflict",)),
        ({"status": "paid", "age": 90}, None, {CANCEL, ONLY, RETURN}, ("status_conflict",)),
        ({"status": "shipped"}, "delivered", {ONLY, RETURN}, ("status_conflict",)),
        ({"age": None}, "in_transit", {ONLY, RETURN}, ("status_conflict",)),
    ],
)
def test_an_orders_state_decides_what_may_be_requested(build, order, scan, types, doubts):
    build.order(parcel="P1", **order)
    if scan:
        build.scan("P1", scan)
    for refund_type in RefundType:
        with refused(None if refund_type in types else "refund_type_not_allowed"):
            assert quote(build, refund_type=refund_type).doubts == doubts


@pytest.mark.parametrize(
    ("order", "code"),
    [
        ({"age": 31}, "past_return_window"),
        ({"status": "cancelled"}, "order_not_refundable"),
        ({"status": "returned"}, "order_not_refundable"),
        ({"status": "unpaid"}, "order_not_refundable"),
        ({"total_paid": 0}, "nothing_to_refund"),
        ({"refunded": 9500}, "nothing_to_refund"),
    ],
)
def test_some_orders_allow_nothing(build, order, code):
    build.order(**order)
    with refused(code):
        quote(build)


def test_a_closed_work_order_cant_carry_a_refund(build):
    build.work_order(order=build.order(), status="closed")
    with build.acting_as(ANN) as records, refused("work_order_closed"):
        check_eligibility(records, SHOP, records.order("A100"), records.work_order("T100"))


@pytest.mark.parametrize(
    ("quantities", "amount"),
    [(None, 9000), (KETTLE, 5400), (ONE_MUG, 1800), (ALL_MUGS, 3600), ({1: 1, 2: 2}, 9000)],
)
def test_a_discount_is_prorated_over_the_lines(build, quantities, amount):
    build.order()
    assert quote(build, quantities).amount == amount


def test_more_items_than_were_bought_are_refused(build):
    build.order()
    with refused("too_many_items"):
        quote(build, {2: 3})


def test_repeated_partial_refunds_never_cover_an_item_twice(build):
    build.order()
    assert [pay(build, ONE_MUG), pay(build, ALL_MUGS)] == [1800, 1800]
    with refused("items_already_refunded"):
        quote(build, ONE_MUG)
    assert pay(build) == 5400
    with refused("nothing_to_refund"):
        quote(build)


def test_rounding_goes_down_and_the_last_refund_gets_the_rest(build):
    build.order(items=[("Pen", 3, 500)], total_paid=1000)
    assert [pay(build, {1: 1}), pay(build, {1: 1}), pay(build)] == [333, 333, 334]


@pytest.mark.parametrize(
    ("order", "quantities"),
    [
        ({"total_paid": None}, None),
        ({"items": [("Kettle", 1, None), ("Mug", 2, 2000)]}, ONE_MUG),
        ({"items": [("Kettle", None, 6000)]}, KETTLE),
    ],
)
def test_an_unknown_amount_is_neither_zero_nor_everything(build, order, quantities):
    build.order(**order)
    asked = quote(build, quantities)
    assert (asked.amount, asked.doubts) == (None, ("amount_unknown",))


@pytest.mark.parametrize(
    ("earlier", "amount", "doubts"),
    [
        ({"amount": None}, None, ("amount_unknown",)),
        ({"status": None}, 9000, ("earlier_refund",)),
        ({"currency": "EUR"}, 8000, ("earlier_refund",)),
        ({"status": "rejected"}, 9000, ()),
        ({"status": "withdrawn"}, 9000, ()),
    ],
)
def test_an_unclear_earlier_refund_is_flagged_and_an_ended_one_ignored(build, earlier, amount, doubts):
    build.refund(order=build.order(), **earlier)
    assert (quote(build).amount, quote(build).doubts) == (amount, doubts)


def test_a_partial_request_is_flagged_when_an_earlier_refund_names_no_items(build):
    build.order(refunded=5000)
    assert (quote(build, KETTLE).amount, quote(build, KETTLE).doubts) == (4000, ("earlier_refund",))


@pytest.mark.parametrize(("shops_count", "left"), [(None, 8000), (1000, 8000), (2500, 6500)])
def test_an_imported_refund_and_the_shops_count_overlap(build, shops_count, left):
    build.refund(order=build.order(refunded=shops_count))
    assert quote(build).amount == left


def test_a_refund_that_names_only_the_orders_work_order_counts(build):
    build.refund(work_order=build.work_order(order=build.order()))
    assert quote(build).amount == 8000


def test_a_refund_paid_here_counts_once_before_and_after_the_shop_reports_it(build):
    build.order(refunded=1000, refunded_as_of=days_ago(1))
    pay(build, ONE_MUG)
    assert quote(build).amount == 6200
    shop_now_counts(build, 2800)
    assert quote(build).amount == 6200


def test_a_refund_that_the_shop_exports_under_its_own_number_counts_once(build):
    order = build.order()
    pay(build, KETTLE)
    build.refund(order=order, amount=5400)
    shop_now_counts(build, 5400)
    assert (quote(build).amount, quote(build).doubts) == (3600, ("earlier_refund",))


def test_a_count_too_small_to_hold_a_refund_paid_here_adds_to_it(build):
    build.order()
    pay(build, KETTLE)
    shop_now_counts(build, 3000)
    assert quote(build).amount == 600


def approved(build, quantities):
    with build.acting_as(CLERK) as records:
        asked = quote_refund(records, SHOP, records.order("A100"), None, ONLY, quantities)
        refund = refunds.request_refund(records, asked, "broken")
        refunds.approve(records, refund)
        return refund.refund_no


def test_a_refund_that_the_shop_reports_before_it_is_marked_paid_counts_once(build):
    build.order()
    number = approved(build, ONE_MUG)
    shop_now_counts(build, 1800)
    with build.acting_as(CLERK) as records:
        refunds.mark_paid(records, records.refund(number))
    assert quote(build).amount == 7200


def test_a_refund_made_elsewhere_after_approval_stops_an_overpayment(build):
    build.order()
    number = approved(build, None)
    shop_now_counts(build, 500)
    with build.acting_as(CLERK) as records:
        assert not refunds.is_payable(records, records.refund(number))
    with refused("refunded_meanwhile"), build.acting_as(CLERK) as records:
        refunds.mark_paid(records, records.refund(number))


_order_numbers = itertools.count()
_items = st.tuples(st.sampled_from(["Kettle", "Mug", "Pen"]), st.integers(1, 3), st.integers(0, 5000))
_requests = st.tuples(st.dictionaries(st.integers(1, 3), st.none() | st.integers(1, 3)), st.integers(50, 110))


@settings(
    max_examples=25, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(
    items=st.lists(_items, min_size=1, max_size=3),
    total=st.integers(100, 20_000),
    elsewhere=st.integers(0, 99),
    steps=st.lists(st.tuples(_requests, st.booleans()), min_size=2, max_size=5),
)
def test_refunds_never_total_more_than_was_paid(build, items, total, elsewhere, steps):
    number, given_back = f"H{next(_order_numbers)}", total * elsewhere // 100
    priced = [*items, ("Box", 1, 1)]
    build.order(number, items=priced, total_paid=total, refunded=given_back, refunded_as_of=days_ago(1))
    for (quantities, percent), shop_reports in steps:
        with suppress(Refusal):
            given_back += pay(build, quantities, number, percent)
        if shop_reports:
            shop_now_counts(build, given_back, number)
        with build.acting_as(CLERK) as records:
            order = records.order(number)
            assert refunded_so_far(order, paid_refunds_of(records, order)) == given_back <= total


def test_no_cancelled_or_returned_order_of_the_outside_shops_can_be_refunded(outside_shops, outside_data):
    numbers = {
        row[0]
        for path in outside_data.glob("retail-*/orders.csv")
        for row in csv.reader(path.read_text(encoding="utf-8").splitlines())
        if row[5] in ("cancelled", "已退货")
    }
    with outside_shops.read() as session:
        ended = session.scalars(select(Order).where(Order.order_no.in_(numbers))).unique().all()
        assert len(ended) == len(numbers) > 100
        for order, refund_type in itertools.product(ended, (None, *RefundType)):
            with refused("order_not_refundable"):
                quote_refund(Records(session, Customer(order.customer_id)), SHOP, order, None, refund_type)
