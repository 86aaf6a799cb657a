import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy.exc import IntegrityError

from db import refunds
from db.refund_rules import quote_refund
from db.refusal import Refusal
from db.vocabulary import UNFINISHED_REFUND, RefundStatus
from db.work_orders import read_log
from tests.support.records import ANN, BOB, CLERK, SHOP, contents, refused

MOVES = {
    "approved": refunds.approve,
    "received": refunds.mark_received,
    "paid": refunds.mark_paid,
    "rejected": lambda records, refund: refunds.reject(records, refund, "Used"),
    "withdrawn": refunds.withdraw,
}
ALLOWED = {
    ("refund_only", "requested"): {"approved", "rejected", "withdrawn"},
    ("refund_only", "approved"): {"paid", "rejected", "withdrawn"},
    ("cancel_order", "approved"): {"paid", "rejected", "withdrawn"},
    ("return_and_refund", "approved"): {"received", "rejected", "withdrawn"},
    ("return_and_refund", "received"): {"paid", "rejected"},
    ("refund_only", "paid"): set(),
    ("refund_only", "rejected"): set(),
    ("refund_only", "withdrawn"): set(),
    ("refund_only", None): set(),
}


def request(build, principal=ANN, through=None):
    with build.acting_as(principal) as records:
        work_order = records.work_order(through) if through else None
        quote = quote_refund(records, SHOP, records.order("A100"), work_order)
        refund = refunds.request_refund(records, quote, "Cracked")
        return refund, records.work_order_of(refund)


def actions(build, principal=CLERK):
    with build.acting_as(principal) as records:
        return [
            (entry.operator, entry.action) for entry in reversed(read_log(records, records.work_orders()))
        ]


@pytest.mark.parametrize(("refund_type", "status"), ALLOWED)
def test_a_refund_makes_only_its_allowed_moves_and_logs_each(build, refund_type, status):
    allowed = ALLOWED[refund_type, status]
    for wanted, move in MOVES.items():
        order = build.order(wanted)
        work_order = build.work_order(wanted.upper(), order=order)
        build.refund(wanted.upper(), order, work_order, refund_type=refund_type, status=status)
        with refused(None if wanted in allowed else "refund_cannot_move"), build.acting_as(CLERK) as records:
            move(records, records.refund(wanted))
        with build.acting_as(CLERK) as records:
            assert records.refund(wanted).status == (wanted if wanted in allowed else status)
    assert set(actions(build)) == {("Kim", f"refund_{wanted}") for wanted in allowed}


@pytest.mark.parametrize("move", ["approved", "received", "paid", "rejected"])
def test_a_customer_cant_decide_their_own_refund(build, move):
    build.refund(order=build.order(), status="requested")
    with refused("staff_only"), build.acting_as(ANN) as records:
        MOVES[move](records, records.refund("R100"))


@pytest.mark.parametrize(
    ("asked", "granted", "code"),
    [
        (5000, 4000, None),
        (5000, 5001, "amount_too_high"),
        (5000, 0, "amount_needed"),
        (None, None, "amount_needed"),
        (None, 8000, None),
        (None, 8001, "amount_too_high"),
    ],
)
def test_staff_may_grant_no_more_than_was_asked_or_is_left(build, asked, granted, code):
    order = build.order(refunded=1000)
    build.refund("R100", order, status="requested", amount=asked)
    build.refund("R099", order, amount=None)  # an unknown amount must not lift the ceiling
    with refused(code), build.acting_as(CLERK) as records:
        refunds.approve(records, records.refund("R100"), granted)
        assert records.refund("R100").amount == granted


def test_a_rejection_needs_a_reason(build):
    build.refund(order=build.order(), status="requested")
    with refused("rejection_needs_reason"), build.acting_as(CLERK) as records:
        refunds.reject(records, records.refund("R100"), " ")


def test_once_goods_are_in_the_post_the_refund_cant_be_withdrawn(build):
    build.refund(order=build.order(), status="approved", refund_type="return_and_refund")
    with build.acting_as(ANN) as records:
        refunds.record_return(records, records.refund("R100"), "SF123456")
        with refused("return_under_way"):
            refunds.withdraw(records, records.refund("R100"))


def test_a_request_opens_a_work_order_when_there_is_none(build):
    build.order()
    refund, work_order = request(build)
    assert re.fullmatch(r"RF\d{8} WO\d{8}", f"{refund.refund_no} {work_order.number}")
    assert (refund.status, refund.amount, work_order.priority) == ("requested", 9000, "normal")
    assert actions(build) == [("customer", "created"), ("customer", "refund_requested")]


def test_a_cancellation_joins_the_open_work_order_and_makes_it_urgent(build):
    build.work_order(order=build.order(status="paid"))
    _, work_order = request(build)
    assert (work_order.number, work_order.priority) == ("T100", "high")


def test_a_request_through_a_completed_work_order_reopens_it(build):
    build.work_order(order=build.order(), status="completed", status_text="Solved")
    _, work_order = request(build, through="T100")
    assert (work_order.status, work_order.status_text, work_order.edited) == ("pending", None, ["status"])


@pytest.mark.parametrize("through", [None, "T100"])
def test_staff_never_log_a_refund_on_another_customers_work_order(build, through):
    build.work_order(owner="bob", order=build.order())
    _, work_order = request(build, CLERK, through)
    assert (work_order.customer_id, actions(build, BOB)) == ("ann", [])


def test_a_decision_isnt_logged_on_another_customers_work_order(build):
    build.refund(order=build.order(), work_order=build.work_order(owner="bob"), status="requested")
    with build.acting_as(CLERK) as records:
        refunds.approve(records, records.refund("R100"))
    assert actions(build, BOB) == []


@pytest.mark.parametrize("status", UNFINISHED_REFUND)
def test_both_the_rules_and_the_database_allow_one_unfinished_refund_per_order(build, status):
    order = build.order()
    build.refund("R100", order, status=status)
    with refused("refund_in_progress"):
        request(build)
    with pytest.raises(IntegrityError):
        build.refund("R200", order, status=RefundStatus.REQUESTED)


def test_simultaneous_requests_leave_one_refund_and_tell_the_others_why(build):
    build.order()

    def attempt(_):
        try:
            return request(build)[0].status
        except Refusal as refusal:
            return refusal.code

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(attempt, range(8))) == ["refund_in_progress"] * 7 + ["requested"]
    assert [len(rows) for rows in contents(build.database)] == [1, 1, 2, 1]
