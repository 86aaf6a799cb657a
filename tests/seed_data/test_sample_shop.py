import re
import subprocess
import sys
from collections import Counter
from datetime import date, datetime, time, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

import seed_data
from db.database import Database
from db.tables import CustomerProfile, Order, PolicySection, Refund, TrackingEvent, WorkOrder, WorkOrderLog
from db.vocabulary import (
    OrderStatus,
    ParcelStatus,
    Priority,
    RefundStatus,
    RefundType,
    Visibility,
    WorkOrderStatus,
)
from seed_data import PERSONAS, SHOP

TODAY = date(2031, 3, 2)
MIDNIGHT = datetime.combine(TODAY, time.min, SHOP.zone)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    database = Database.at(tmp_path_factory.mktemp("shop") / "test.db")
    seed_data.load(database, today=TODAY)
    with database.read() as session:

        def rows(table):
            return session.scalars(sa.select(table).order_by(table.id)).unique().all()

        yield SimpleNamespace(
            customers={row.id: row for row in rows(CustomerProfile)},
            orders={row.id: row for row in rows(Order)},
            work_orders={row.id: row for row in rows(WorkOrder)},
            lines=[line for order in rows(Order) for line in order.lines],
            logs=rows(WorkOrderLog),
            events=rows(TrackingEvent),
            refunds=rows(Refund),
            policies=rows(PolicySection),
        )
    database.close()


def test_every_row_loads(shop):
    assert (len(shop.customers), len(shop.orders)) == (30, 100)
    assert (len(shop.work_orders), len(shop.refunds)) == (31, 22)


def test_every_status_and_type_has_an_example(shop):
    assert {order.status for order in shop.orders.values()} == set(OrderStatus)
    assert {work_order.status for work_order in shop.work_orders.values()} == set(WorkOrderStatus)
    assert {work_order.priority for work_order in shop.work_orders.values()} == set(Priority)
    assert {entry.visibility for entry in shop.logs} == set(Visibility)
    assert {event.status for event in shop.events} == set(ParcelStatus) - {ParcelStatus.UNKNOWN}
    assert {refund.status for refund in shop.refunds} == set(RefundStatus)
    assert {refund.refund_type for refund in shop.refunds} == set(RefundType)


def test_everything_happened_before_the_day_of_loading_and_some_of_it_the_day_before(shop):
    moments = [row.created_at for row in (*shop.orders.values(), *shop.work_orders.values(), *shop.refunds)]
    moments += [row.at for row in (*shop.logs, *shop.events)]
    assert MIDNIGHT - timedelta(days=1) < max(moments) < MIDNIGHT


def test_free_text_holds_no_date_that_shifting_would_miss(shop):
    texts = [entry.note for entry in shop.logs] + [refund.reason for refund in shop.refunds]
    texts += [row.description for row in (*shop.events, *shop.work_orders.values())]
    assert [text for text in texts if re.search(r"\b20\d\d\b|\d月\d|昨天|yesterday", text)] == []


def test_orders_agree_with_their_parcels(shop):
    latest = {event.tracking_no: event for event in sorted(shop.events, key=lambda event: event.at)}
    assert latest.keys() == {line.tracking_no for line in shop.lines} - {None}
    for line in shop.lines:
        order, event = shop.orders[line.order_id], latest.get(line.tracking_no)
        left_the_shop = order.status in (OrderStatus.SHIPPED, OrderStatus.DELIVERED, OrderStatus.RETURNED)
        assert bool(event) == left_the_shop
        assert line.delivered_at == (event.at if event and event.status is ParcelStatus.DELIVERED else None)
        if order.status in (OrderStatus.SHIPPED, OrderStatus.DELIVERED):
            assert all(each.delivered_at for each in order.lines) == (order.status is OrderStatus.DELIVERED)


def test_work_orders_follow_their_orders_and_belong_to_the_same_customer(shop):
    for work_order in shop.work_orders.values():
        times = [entry.at for entry in shop.logs if entry.work_order_id == work_order.id]
        assert min(times) == work_order.created_at
        if order := shop.orders.get(work_order.order_id):
            assert order.customer_id == work_order.customer_id
            assert order.created_at < work_order.created_at


def test_the_money_adds_up(shop):
    paid_back = Counter()
    for refund in shop.refunds:
        order = shop.orders[refund.order_id]
        assert 0 < refund.amount <= order.total_paid
        assert refund.currency == order.currency
        paid_back[order.id] += refund.amount if refund.status is RefundStatus.PAID else 0
    for order in shop.orders.values():
        assert order.refunded == paid_back[order.id]
        assert order.total_paid <= sum(line.quantity * line.unit_price for line in order.lines)


def test_each_refund_was_allowed_when_it_was_requested(shop):
    for refund in shop.refunds:
        order = shop.orders[refund.order_id]
        parcel = order.lines[0]
        assert order.created_at < refund.created_at
        assert (refund.refund_type is RefundType.CANCEL_ORDER) == (parcel.tracking_no is None)
        if parcel.delivered_at or refund.refund_type is RefundType.RETURN_AND_REFUND:
            assert timedelta(0) < refund.created_at - parcel.delivered_at < timedelta(SHOP.return_window_days)


@pytest.mark.parametrize(("key", "first"), [("zh", 20240001), ("en", 20240002)])
def test_both_customer_personas_have_the_same_six_orders(shop, key, first):
    persona = PERSONAS[key]
    assert shop.customers[persona.customer_id].name == persona.name
    orders = [order for order in shop.orders.values() if order.customer_id == persona.customer_id]
    assert [order.order_no for order in orders] == [f"SO{first + 2 * step}" for step in range(6)]
    arrivals = [order.lines[0].delivered_at for order in orders]
    days_ago = [arrival and (TODAY - arrival.astimezone(SHOP.zone).date()).days for arrival in arrivals]
    assert days_ago == [3, None, None, 12, 60, None]
    assert [line.estimated_delivery < MIDNIGHT for line in orders[2].lines] == [True, False]


@pytest.mark.parametrize("persona", PERSONAS.values(), ids=PERSONAS)
def test_starters_name_only_records_that_their_persona_can_reach(shop, persona):
    owners = {order.order_no: order.customer_id for order in shop.orders.values()}
    owners |= {work_order.number: work_order.customer_id for work_order in shop.work_orders.values()}
    owners |= {refund.refund_no: shop.orders[refund.order_id].customer_id for refund in shop.refunds}
    named = {owners[number] for number in re.findall(r"[A-Z]{2}\d{8}", " ".join(persona.starters))}
    assert len(persona.starters) == 4
    assert persona.customer_id is None or named == {persona.customer_id}


@pytest.mark.parametrize(("language", "days", "address"), [("zh", "天内", 0), ("en", "days", 1)])
def test_the_policy_pages_agree_with_the_shops_settings(shop, language, days, address):
    sections = [section for section in shop.policies if section.language == language]
    assert all(section.source.endswith(f".{language}.md") for section in sections)
    text = " ".join(section.text for section in sections)
    assert f" {SHOP.return_window_days} {days}" in text
    assert f" {SHOP.review_days} {days}" in text
    assert SHOP.return_address.split(" / ")[address] in text
    assert SHOP.hours.split()[0] in text
    assert SHOP.contact in text


def test_importing_the_package_does_not_load_the_database_layer():
    check = "import sys, seed_data; sys.exit('sqlalchemy' in sys.modules)"
    root = Path(seed_data.__file__).parents[1]
    assert subprocess.run([sys.executable, "-c", check], cwd=root).returncode == 0
