import pytest

from db.principals import Guest
from tests.support.records import ANN, CLERK, contents
from tests.support.tangled_shop import NUMBERS, REACH, tangle
from tools.registry import TOOLS
from tools.tool import Source

OTHER_ARGUMENTS = {
    "submit_refund_request": {"reason": "cracked"},
    "submit_return_tracking": {"tracking_no": "SF123456"},
    "create_work_order": {"category": "damage", "description": "cracked"},
    "update_work_order_priority": {"priority": "high"},
    "create_work_order_feedback": {"comment": "thanks"},
}
NUMBER_ARGUMENTS = [
    (name, argument)
    for name, tool in TOOLS.items()
    for argument in tool.arguments_from(Source.NUMBER)
    if argument not in OTHER_ARGUMENTS.get(name, {})
]


@pytest.fixture(params=["customer", "guest"])
def role(request):
    return request.param


@pytest.fixture
def call(build, role):
    return build.caller({"customer": ANN, "guest": tangle(build)}[role])


def outcomes(call, number):
    return [
        call(name, **OTHER_ARGUMENTS.get(name, {}), **{argument: number})
        for name, argument in NUMBER_ARGUMENTS
    ]


def told(outcomes):
    return str([(each.result, each.card, each.problem) for each in outcomes])


def test_someone_elses_record_gets_the_same_answer_as_a_missing_one_from_every_tool(call, role):
    missing = outcomes(call, "NOWHERE")
    assert {each.result["code"] for each in missing} == {"not_found"}
    for number in NUMBERS - REACH[role]:
        assert told(outcomes(call, number)).replace(number, "NOWHERE") == told(missing)


def test_nothing_of_anyone_elses_shows_beside_ones_own_records_and_nothing_is_written(build, call, role):
    before = contents(build.database)
    shown = told([call("query_recent_records"), *(each for n in REACH[role] for each in outcomes(call, n))])
    assert {number for number in NUMBERS if number in shown} == REACH[role]
    assert "We are on it" in shown
    assert "Z" not in shown
    assert contents(build.database) == before


def test_a_shared_parcel_hides_the_other_recipients_from_the_screen_too(call):
    (parcel,) = call("query_logistics", tracking_no="SHARED1").card.fields["parcels"]
    assert parcel["events"][0]["description"] == "Left with *** and *** at ***, ring ***"


def test_a_parcel_that_also_carries_someone_elses_replacement_hides_them(build):
    build.order(parcel="P1")
    build.work_order(owner="bob", replacement="P1")
    build.scan("P1", description="Handed to Bob Baker")
    assert "Handed to ***" in told([build.caller()("query_logistics", order_no="A100")])


def test_staff_reach_every_record_and_internal_notes(build):
    tangle(build)
    call = build.caller(CLERK)
    assert all(any(each.card for each in outcomes(call, number)) for number in NUMBERS)
    assert "suspected fraud; is_internal: True" in str(
        call("query_work_order_log", work_order_id="T100").result
    )
    assert "Zack Zimmer" in str(call("query_logistics", tracking_no="SHARED1").card)


def test_a_staff_tool_looks_like_no_tool_at_all(call):
    assert call("query_work_orders").result == call("no_such_tool").result


def test_identity_in_the_arguments_is_ignored(call):
    assert call("query_recent_records", customer_id="bob").result == call("query_recent_records").result


def test_a_guests_work_order_is_about_their_order_even_if_it_has_no_owner(build):
    call = build.caller(Guest(build.order(owner=None).id, "visit"))
    number = call.do("create_work_order", category="damage", description="cracked").result["work_order_id"]
    assert call("query_work_order_status", work_order_id=number).result["order_no"] == "A100"
