import tracemalloc
from dataclasses import replace

import pytest

from db.tables import Order, Refund, WorkOrder
from db.transfer import InvalidFile, Kind, Row, import_rows, importing
from db.vocabulary import Origin, Priority

SCATTERED = "order_no,item,quantity\n" + "".join(f"A{n % 10},Tea,1\n" for n in range(30))


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(importing, "BATCH_ROWS", 4)


def test_a_bad_last_row_changes_nothing(desk, small_batches):
    assert desk.problem("orders", SCATTERED + "B,Cup,many\n").row == 32
    assert desk.all(Order) == []


def test_a_dry_run_reports_what_the_import_will_do(desk):
    rehearsal = desk.load("orders", SCATTERED, dry_run=True)
    assert desk.all(Order) == []
    assert replace(rehearsal, dry_run=False) == desk.load("orders", SCATTERED)


def test_an_interrupted_import_leaves_whole_orders_and_can_be_run_again(desk, small_batches):
    def interrupt(stage, done, total):
        if stage == "writing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        desk.load("orders", SCATTERED, interrupt)
    assert [len(order.lines) for order in desk.all(Order)] == [3, 3]
    report = desk.load("orders", SCATTERED)
    assert (report.added, report.unchanged) == (8, 2)


def test_an_edit_made_during_an_import_is_kept(desk):
    desk.load("work-orders", "work_order_id\nW1\n")

    def edit_meanwhile(stage, done, total):
        if stage == "checking":
            desk.edit(WorkOrder, priority=Priority.HIGH)

    desk.load("work-orders", "work_order_id,title,priority\nW1,New,normal\n", edit_meanwhile)
    assert (desk.one(WorkOrder).title, desk.one(WorkOrder).priority) == ("New", Priority.HIGH)


def test_a_row_that_a_customer_makes_invalid_during_an_import_is_left_out_and_reported(desk):
    desk.load("orders", "order_no\nA\n")
    own = Refund(
        refund_no="R0", key="R0", order_id=desk.one(Order).id, status="requested", origin=Origin.DESKHAND
    )
    content = "refund_no,order_no,status\nR1,A,requested\nR2,A,paid\n"
    report = desk.load("refunds", content, lambda stage, *_: stage == "checking" and desk.add(own))
    assert (report.added, report.ignored_rows) == (1, 1)
    assert "R0" in report.notes[0]


def test_a_hopeless_file_is_given_up_early_with_a_short_list(desk):
    rows = (Row(number, {"order_no": "1.2E+18"}) for number in range(1, 5000))
    with pytest.raises(InvalidFile, match="at least 995 more") as refusal:
        import_rows(desk.database, desk.shop, Kind.ORDERS, rows)
    assert len(refusal.value.problems) == 5
    assert next(rows).number == 1001


def test_a_record_with_too_many_rows_is_refused(desk):
    assert "limit of 10,000" in desk.problem("orders", "order_no\n" + "A\n" * 10_001).cause


def test_rows_from_no_file_get_the_same_validation(desk):
    rows = [Row(1, {"order_no": "A", "total_paid": "5"}), Row(2, {"order_no": "B", "item": "Tea"})]
    assert import_rows(desk.database, desk.shop, Kind.ORDERS, rows).added == 2
    with pytest.raises(InvalidFile, match="row 1, column colour"):
        import_rows(desk.database, desk.shop, Kind.ORDERS, [Row(1, {"order_no": "A", "colour": "red"})])


def test_memory_does_not_grow_with_the_rows(desk, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_ROWS", 100)

    def peak(count):
        rows = (Row(n, {"order_no": f"{count}-{n % (count // 2)}", "item": "Tea"}) for n in range(count))
        tracemalloc.start()
        import_rows(desk.database, desk.shop, Kind.ORDERS, rows)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(300) * 1.5 > peak(2400)
