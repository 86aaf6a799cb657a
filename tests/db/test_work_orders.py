import pytest

from db.principals import Guest
from db.vocabulary import Category, Priority
from db.work_order_search import WorkOrderFilter, assignees, search_work_orders
from db.work_orders import open_work_order, read_log, set_priority
from tests.support.records import ANN, CLERK, days_ago, refused


def open_as(build, principal, category=Category.DAMAGE, number="A100"):
    with build.acting_as(principal) as records:
        return open_work_order(records, category, "Cracked", records.order(number) if number else None)


def test_a_repeat_joins_the_open_work_order_whoever_asks(build):
    guest = Guest(build.order().id, "visit")
    opened = [open_as(build, principal) for principal in (CLERK, guest, ANN)]
    assert {(each.number, each.customer_id) for each in opened} == {(opened[0].number, "ann")}
    with build.acting_as(ANN) as records:
        assert [entry.action for entry in read_log(records, opened)] == [
            "asked_again",
            "asked_again",
            "created",
        ]


@pytest.mark.parametrize("existing", [{"status": "completed"}, {"category": "invoice"}, {"owner": "bob"}])
def test_a_finished_different_or_foreign_work_order_isnt_joined(build, existing):
    build.work_order(order=build.order(), **{"category": "damage"} | existing)
    assert open_as(build, CLERK).number != "T100"


def test_without_an_order_only_a_customers_own_repeat_is_joined(build):
    build.work_order(category="damage")
    assert open_as(build, ANN, number=None).number == "T100"
    assert open_as(build, CLERK, number=None).number != "T100"


@pytest.mark.parametrize(("status", "priority"), [("paid", "high"), ("shipped", "normal")])
def test_an_address_change_is_urgent_until_the_order_ships(build, status, priority):
    build.order(status=status)
    assert open_as(build, ANN, Category.ADDRESS_CHANGE).priority == priority


@pytest.mark.parametrize(
    ("existing", "code"),
    [
        ({"status": "pending"}, None),
        ({"status": "processing"}, None),
        ({"status": "completed"}, "work_order_finished"),
        ({"status": "closed"}, "work_order_finished"),
        ({"priority": "high"}, "priority_unchanged"),
    ],
)
def test_priority_changes_only_while_a_work_order_is_open(build, existing, code):
    build.work_order(**existing)
    with refused(code), build.acting_as(ANN) as records:
        work_order = records.work_order("T100")
        set_priority(records, work_order, Priority.HIGH)
        assert (work_order.priority, work_order.edited) == ("high", ["priority"])
        assert [entry.action for entry in read_log(records, [work_order])] == ["priority_high"]


def test_search_applies_each_filter_and_lists_the_oldest_first(build):
    build.work_order("UNDATED", "bob", created_at=None)
    build.work_order("NEW", None, build.order(phone="+1 503-555-0101"), priority="high", assignee="Kim")
    build.work_order("OLD", status="closed", created_at=days_ago(9))
    with build.acting_as(CLERK) as records:

        def found(**wanted):
            return [
                each.number for each in search_work_orders(records, WorkOrderFilter(**wanted)).work_orders
            ]

        assert found() == ["OLD", "NEW", "UNDATED"]
        assert found(statuses=["closed"]) == found(created_before=days_ago(5)) == ["OLD"]
        assert found(priority="high") == found(assignee="KIM") == found(created_after=days_ago(5)) == ["NEW"]
        assert (
            found(customer="ann")
            == found(customer="ann archer")
            == found(customer="5035550101")
            == ["OLD", "NEW"]
        )
        assert search_work_orders(records, WorkOrderFilter(), limit=1).counts == {"pending": 2, "closed": 1}
        assert assignees(records) == ["Kim"]
