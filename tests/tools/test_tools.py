"""Every tool's result and refusals, in both languages."""

import pytest

from db.policies import import_policies
from prompts import LANGUAGES, label, language_of, say
from tests.support.records import ANN, CLERK, contents, days_ago
from tools.registry import TOOLS
from tools.work_order_changes import has_address

REFUND, TICKET = "submit_refund_request", "create_work_order"
HAPPY = {
    "query_recent_records": ({}, {"order_count": 2}),
    "query_order_status": ({"order_no": "a100"}, {"status": "delivered", "total_paid": "$90.00"}),
    "query_logistics": ({"order_no": "P100"}, {"order_no": "A100", "parcels_1_carrier": "not recorded"}),
    "query_work_order_status": ({"work_order_id": "T100"}, {"order_no": "A100", "assignee": "not recorded"}),
    "query_work_order_log": ({"work_order_id": "T100"}, {"work_order_id": "T100"}),
    "query_work_orders": ({"status": "open", "older_than_days": 0}, {"total": 2}),
    "query_refund_status": ({"order_no": "A200"}, {"refund_no": "R200", "amount": "$10.00"}),
    "query_policy": ({"question": "warranty"}, {}),
    REFUND: ({"work_order_id": "T100", "reason": "cracked"}, {"status": "requested", "amount": "$90.00"}),
    "submit_return_tracking": (
        {"refund_no": "R200", "tracking_no": "sf 123456"},
        {"return_tracking_no": "SF123456"},
    ),
    "withdraw_refund_request": ({"refund_no": "R200"}, {"status": "withdrawn"}),
    TICKET: ({"category": "invoice", "description": "for my firm"}, {"status": "pending"}),
    "update_work_order_priority": ({"work_order_id": "T100", "priority": "high"}, {"priority": "high"}),
    "create_work_order_feedback": ({"work_order_id": "T100", "comment": "Thanks"}, {"comment": "Thanks"}),
    "transfer_to_human": ({"summary": "Wants a person"}, {}),
}
REFUSALS = [
    ("query_order_status", {"order_no": "A999"}, "not_found"),
    ("query_refund_status", {"order_no": "A100"}, "no_refund"),
    ("query_policy", {"question": "giraffes"}, "no_policy"),
    (REFUND, {"order_no": "A200"}, "refund_in_progress"),
    (REFUND, {"order_no": "A200", "work_order_id": "T100"}, "different_order"),
    (REFUND, {"work_order_id": "T200"}, "no_linked_order"),
    (REFUND, {"work_order_id": "T300", "order_no": "A100"}, "work_order_closed"),
    (REFUND, {"order_no": "A100", "refund_type": "cancel_order"}, "refund_type_not_allowed"),
    (REFUND, {"order_no": "A100", "lines": [{"item": "sofa"}]}, "which_item"),
    (REFUND, {"order_no": "A100", "lines": [{"item": "mug", "quantity": 3}]}, "too_many_items"),
    ("submit_return_tracking", {"refund_no": "R200", "tracking_no": "soon"}, "bad_tracking_no"),
    ("submit_return_tracking", {"refund_no": "R100", "tracking_no": "SF123456"}, "no_return_expected"),
    ("withdraw_refund_request", {"refund_no": "R100"}, "refund_cannot_move"),
    (TICKET, {"category": "address_change", "description": "I moved"}, "order_needed"),
    (TICKET, {"category": "address_change", "description": "I moved", "order_no": "A100"}, "address_needed"),
    ("update_work_order_priority", {"work_order_id": "T100", "priority": "normal"}, "priority_unchanged"),
    ("update_work_order_priority", {"work_order_id": "T300", "priority": "high"}, "work_order_finished"),
]


@pytest.fixture(params=LANGUAGES)
def language(request):
    return request.param


@pytest.fixture
def shop(build, tmp_path):
    build.log(build.work_order(order=build.order(parcel="P100")), "Photos received")
    build.work_order("T200")
    build.work_order("T300", status="closed")
    build.scan("P100", "delivered")
    returned = build.order("A200")
    build.refund("R200", returned, status="approved", refund_type="return_and_refund")
    build.refund("R100", returned, created_at=days_ago(1))
    (tmp_path / "warranty.md").write_text("# Warranty\n\nThe warranty lasts a year.\n")
    import_policies(build.database, tmp_path / "warranty.md")
    return build


def test_every_tool_gives_a_flat_result_that_the_templates_can_word_and_only_a_yes_writes(shop, language):
    assert HAPPY.keys() == TOOLS.keys()
    for name, (arguments, expected) in HAPPY.items():
        if name == "withdraw_refund_request":
            shop.refund("R300", shop.order("A300"), status="requested")
            arguments = {"refund_no": "R300"}
        call = shop.caller(CLERK if TOOLS[name].staff_only else ANN, language)
        before, outcomes = contents(shop.database), [call(name, **arguments)]
        assert contents(shop.database) == before or name == "transfer_to_human"  # it opens a work order
        if TOOLS[name].preview:
            outcomes.append(call.confirm(outcomes[0]))
            assert contents(shop.database) != before
        assert outcomes[-1].result.items() >= {"success": True, **expected}.items()
        for outcome in outcomes:
            assert all(isinstance(value, str | int) for value in outcome.result.values())
            summary = say(language, f"results.{outcome.card.kind}.summary", **outcome.card.fields)
            assert language_of(summary) == language


def test_every_refusal_is_a_code_and_a_sentence_in_the_persons_language(shop, language):
    call = shop.caller(ANN, language)
    for name, arguments, code in REFUSALS:
        outcome = call(name, reason="cracked", **arguments)
        assert outcome.result == {"success": False, "code": code, "error": outcome.problem}
        assert language_of(outcome.problem) == language


def test_a_work_order_with_no_order_carries_a_refund_once_the_order_is_named(shop):
    receipt = shop.caller().do(REFUND, work_order_id="T200", order_no="A100", reason="cracked")
    assert (receipt.result["work_order_id"], receipt.result["order_no"]) == ("T200", "A100")


@pytest.mark.parametrize("item", ["MUG", "mu", "2"])
def test_an_item_is_named_by_part_of_its_name_or_its_position(shop, item):
    proposal = shop.caller()(REFUND, order_no="A100", reason="cracked", lines=[{"item": item, "quantity": 1}])
    assert (proposal.result["items_1"], proposal.result["amount"]) == ("item: Mug; quantity: 1", "$18.00")


def test_changed_details_bring_a_new_card_instead_of_a_write(shop):
    call = shop.caller()
    proposal = call(REFUND, order_no="A100", reason="cracked")
    with shop.acting_as(CLERK) as records:
        records.order("A100").refunded = 1000
    before, again = contents(shop.database), call.confirm(proposal)
    assert (again.needs_confirmation, again.result["amount"]) == (True, "$80.00")
    assert contents(shop.database) == before


def test_an_approved_return_gives_the_return_address(shop, language):
    assert "Dock 4" in shop.caller(ANN, language)("query_refund_status", refund_no="R200").result["next_step"]


def test_an_address_change_says_that_it_is_only_requested(shop, language):
    asked = {"category": "address_change", "order_no": "A100", "description": "Send it to 12 Oak Road, Reno"}
    receipt = shop.caller(ANN, language).do(TICKET, **asked)
    assert receipt.result["note"] == say(language, "notes.address_not_changed_yet")


def test_only_a_place_with_a_number_counts_as_an_address():
    assert all(map(has_address, ["改到桂香路128号", "幸福小区三栋", "350 5th Avenue", "12 Oak Road"]))
    assert not any(
        map(has_address, ["换个小区，帮我改一下", "order 12345 has moved house", "SO20240001 new address"])
    )


def test_a_conversation_has_one_request_for_a_person_and_staff_need_none(build):
    call = build.caller()
    waiting = [call("transfer_to_human", summary="help").card.fields["already_waiting"] for _ in range(2)]
    assert waiting == [False, True]
    assert build.caller(CLERK)("transfer_to_human", summary="help").result["code"] == "already_staff"


def test_what_isnt_recorded_says_so_even_inside_a_row(build):
    build.order(items=[("Kettle", None, None)], total_paid=None, created_at=None)
    result = build.caller()("query_order_status", order_no="A100").result
    assert result["total_paid"] == result["ordered_at"] == "not recorded"
    assert result["items_1"] == "item: Kettle; quantity: not recorded; unit_price: not recorded"


def test_long_lists_and_texts_are_cut_and_say_so(build, language):
    work_order = build.work_order()
    for age in range(9):
        build.order(f"A{age}")
        build.log(work_order, f"note {age} " + "x" * 2000, age=age)
    call = build.caller(ANN, language)
    log, recent = (
        call("query_work_order_log", work_order_id="T100").result,
        call("query_recent_records").result,
    )
    assert log["steps_cut"] == "only the first 8 of 9 are listed"
    assert "note 0" in log["steps_1"]
    assert log["steps_1"].endswith("(cut)")
    assert (recent["order_count"], recent["note"]) == (9, say(language, "notes.only_latest", count=8))


@pytest.mark.parametrize("name", ["query_order_status", "query_logistics"])
def test_a_conflict_and_an_overdue_estimate_are_pointed_out(build, language, name):
    build.order("A100", status="paid", age=3)
    build.order("A200", status="shipped", due=days_ago(3))
    call, status = build.caller(ANN, language), label(language, "order_status", "paid")
    assert call(name, order_no="A100").result["warning"] == say(
        language, "notes.delivery_recorded", status=status
    )
    assert {"zh": "已超过", "en": "overdue"}[language] in str(call(name, order_no="A200").result)


def test_a_cancelled_order_promises_no_delivery(build):
    build.order(status="cancelled", due=days_ago(-3))
    assert "estimated_delivery" not in build.caller()("query_order_status", order_no="A100").result


def test_an_orders_log_is_one_timeline_with_its_work_orders_and_refunds(build):
    order = build.order(age=5)
    build.log(build.work_order(order=order), "Photos received", age=4)
    build.refund(order=order, created_at=days_ago(3))
    steps = build.caller()("query_work_order_log", order_no="A100").card.fields["steps"]
    assert [step["action"] for step in steps] == [
        "Refund requested",
        "Comment added",
        "Parcel delivered",
        "Order placed",
    ]
