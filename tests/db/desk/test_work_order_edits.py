import pytest

from db.desk.contacts import contact_for
from db.desk.work_order_edits import WorkOrderEdits
from db.records import Records
from db.refusal import Refusal
from db.vocabulary import OPEN_WORK_ORDER, Priority, Visibility, WorkOrderStatus
from db.work_order_search import WorkOrderFilter, is_overdue, overdue_before, search_work_orders
from db.work_orders import read_log
from seed_data import SHOP
from tests.support.chat import AGENT, EMILY


def test_every_change_is_logged_with_who_and_when_and_internal_notes_stay_internal(sample_shop, chat_as):
    with sample_shop.write() as session:
        edits = WorkOrderEdits(session, AGENT, "WO20240002")
        edits.set_priority(Priority.HIGH)
        edits.assign("Priya Nair")
        edits.add_note("Third claim this year", Visibility.INTERNAL)
        edits.add_note("A new kettle is on its way", Visibility.PUBLIC)
        edits.set_replacement(" 1z 555 000 1234 ")
        edits.set_status(WorkOrderStatus.COMPLETED)
        edits.set_status(WorkOrderStatus.COMPLETED)
    with sample_shop.read() as session:
        records = Records(session, AGENT)
        log = read_log(records, [records.work_order("WO20240002")])[:6]
    actions = ["status_completed", "replacement_sent", "note", "note", "assigned", "priority_high"]
    assert [(entry.action, entry.operator, bool(entry.at)) for entry in log] == [
        (each, AGENT.name, True) for each in actions
    ]

    chat = chat_as(EMILY)
    history = chat.say("Who changed ticket WO20240002?").reply
    assert "A new kettle is on its way" in history
    assert "Third claim" not in history
    assert "1Z5550001234" in chat.say("Where is the parcel?").reply


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("wo20240002", {"WO20240002"}),
        ("SO20240002", {"WO20240002"}),
        ("138 0013 8001", {"WO20240001", "WO20240003", "WO20240005"}),
        ("emily carter", {"WO20240002", "WO20240004", "WO20240006"}),
        ("壶身有裂纹", {"WO20240001"}),
        ("%", set()),
    ],
)
def test_search_finds_by_number_customer_and_words(sample_shop, text, numbers):
    with sample_shop.read() as session:
        page = search_work_orders(Records(session, AGENT), WorkOrderFilter(text=text))
    assert {each.number for each in page.work_orders} == numbers


def test_the_overdue_filter_lists_exactly_the_work_orders_marked_overdue(sample_shop):
    with sample_shop.read() as session:
        records = Records(session, AGENT)
        everything = search_work_orders(records, WorkOrderFilter()).work_orders
        overdue = search_work_orders(
            records, WorkOrderFilter(overdue_before=overdue_before(SHOP))
        ).work_orders
    assert overdue == [each for each in everything if is_overdue(SHOP, each)]
    assert 0 < len(overdue) < sum(each.status in OPEN_WORK_ORDER for each in everything)


def test_only_staff_read_contact_details(sample_shop):
    with sample_shop.read() as session:
        assert contact_for(Records(session, AGENT), None, "C1001").phone == "13800138001"
        with pytest.raises(Refusal, match="staff_only"):
            contact_for(Records(session, EMILY), None, "C1001")
