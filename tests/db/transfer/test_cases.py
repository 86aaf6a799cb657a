"""Work orders and refunds."""

from datetime import UTC, datetime

import pytest

from db.tables import Refund, WorkOrder
from db.transfer import importing
from db.vocabulary import Origin, Priority, RefundStatus, WorkOrderStatus

MADE_AT = datetime(2026, 3, 1, 2, 0, 0, 123456, tzinfo=UTC)


@pytest.fixture(autouse=True)
def orders(desk):
    desk.load("orders", "order_no,customer_id,currency\nA,c1,JPY\nB,c2,USD\nC,c1,JPY\n")


def test_a_work_order_takes_no_customer_and_no_status_that_the_file_does_not_give(desk):
    report = desk.load("work-orders", "工单号,订单号,状态,创建时间\nW1,a,等配件,2026-03-01 10:00\n")
    work_order = desk.one(WorkOrder)
    assert (work_order.customer_id, work_order.status, work_order.status_text) == (None, None, "等配件")
    assert work_order.updated_at == work_order.created_at
    assert (report.unowned, len(report.notes)) == (0, 1)


def test_changes_made_in_deskhand_survive_an_import(desk):
    content = "work_order_id,title,status,priority\nW1,{},待处理,normal\n"
    desk.load("work-orders", content.format("Old"))
    desk.edit(WorkOrder, status=WorkOrderStatus.CLOSED, status_text=None, priority=Priority.HIGH)
    report = desk.load("work-orders", content.format("New"))
    work_order = desk.one(WorkOrder)
    assert (work_order.title, work_order.status, work_order.priority) == ("New", "closed", "high")
    assert (report.changed, report.kept) == (1, 1)


def test_a_number_that_deskhand_gave_to_another_record_is_refused(desk):
    desk.add(WorkOrder(number="W1", key="W1", customer_id="c1", origin=Origin.DESKHAND, created_at=MADE_AT))
    for content in ("work_order_id,customer_id\nW1,c2\n", "work_order_id,created_at\nW1,2024-01-01\n"):
        assert "different record" in desk.problem("work-orders", content, reassign=True).cause


def test_an_old_export_does_not_turn_back_a_record_made_in_deskhand(desk):
    desk.add(Refund(refund_no="R", key="R", status="requested", origin=Origin.DESKHAND, created_at=MADE_AT))
    old = desk.export("refunds")
    desk.edit(Refund, status=RefundStatus.PAID)
    assert desk.load("refunds", old).kept == 1
    assert desk.one(Refund).status is RefundStatus.PAID


@pytest.mark.parametrize(("kind", "key"), [("work-orders", "work_order_id"), ("refunds", "refund_no")])
def test_moving_to_another_customers_order_needs_reassign(desk, kind, key):
    desk.load("orders", "order_no,currency\nB,JPY\n")
    desk.load(kind, f"{key},order_no\nX,A\n")
    assert desk.load(kind, f"{key},order_no\nX,C\n").changed == 1
    assert "--reassign" in desk.problem(kind, f"{key},order_no\nX,B\n").fix
    assert desk.load(kind, f"{key},order_no\nX,B\n", reassign=True).changed == 1


def test_an_unknown_order_is_refused_unless_orphans_are_skipped(desk):
    content = "work_order_id,order_no\nW1,A\nW2,Z\n"
    assert desk.problem("work-orders", content).row == 3
    report = desk.load("work-orders", content, skip_orphans=True)
    assert (report.added, report.ignored_rows, len(report.notes)) == (1, 1, 1)


def test_a_refund_finds_its_order_and_currency_through_its_work_order(desk):
    desk.load("work-orders", "work_order_id,order_no\nW1,A\n")
    desk.load("refunds", "refund_no,work_order_id,amount,status,created_at\nR,W1,500,退款成功,2026-03-01\n")
    refund = desk.one(Refund)
    assert (refund.order_id, refund.amount, refund.currency) == (desk.one(WorkOrder).order_id, 500, "JPY")
    assert refund.paid_at == refund.updated_at == refund.created_at


def test_a_refund_is_paid_when_the_file_says_and_never_at_an_invented_time(desk):
    desk.load("refunds", "refund_no,status,paid_at\nR1,paid,2026-03-05\nR2,paid,\n")
    first, second = desk.all(Refund)
    assert (desk.shop.format_time(first.paid_at), second.paid_at) == ("2026-03-05", None)


def test_a_refund_must_be_in_its_orders_currency(desk):
    assert "JPY" in desk.problem("refunds", "refund_no,order_no,amount\nR,A,5 USD\n").cause


@pytest.mark.parametrize("batch_rows", [1, 1000])
def test_an_order_has_one_unfinished_refund(desk, monkeypatch, batch_rows):
    monkeypatch.setattr(importing, "BATCH_ROWS", batch_rows)
    headings = "refund_no,order_no,status\n"
    assert desk.problem("refunds", headings + "R1,A,requested\nR2,A,approved\n").row == 3
    desk.load("refunds", headings + "R1,A,requested\n")
    assert "R1" in desk.problem("refunds", headings + "R2,A,requested\n").cause
    report = desk.load("refunds", headings + "R2,A,requested\nR1,A,rejected\n")
    assert (report.added, report.changed) == (1, 1)
