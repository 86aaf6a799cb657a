import json
from dataclasses import replace

import pytest
import structlog
from jsonschema import Draft202012Validator

from tests.support.records import ANN, CLERK
from tools.registry import TOOLS, tools_for
from tools.tool import Area

REFUND = "submit_refund_request"


@pytest.mark.parametrize(
    ("name", "raw", "code"),
    [
        ("drop_tables", "{}", "unknown_tool"),
        ("query_order_status", '{"order_no": "A1', "invalid_json"),
        ("query_order_status", '["A100"]', "invalid_json"),
        ("query_order_status", "[" * 10_000, "invalid_json"),
        ("query_order_status", "", "missing_argument"),
        ("query_order_status", '{"order_no": " "}', "missing_argument"),
        ("query_order_status", '{"order_no": {"id": "A100"}}', "invalid_arguments"),
        ("query_order_status", '{"order_no": true}', "invalid_arguments"),
        ("query_order_status", '{"order_no": 1.2e18}', "invalid_arguments"),
        ("query_order_status", json.dumps({"order_no": "1" * 30_000}), "invalid_arguments"),
        ("query_logistics", "{}", "missing_argument"),
        ("query_refund_status", "{}", "missing_argument"),
        ("query_work_order_log", "{}", "missing_argument"),
        (REFUND, '{"reason": "cracked"}', "missing_argument"),
        (REFUND, '{"order_no": "A100", "reason": "x", "refund_type": "gift"}', "invalid_arguments"),
        (REFUND, '{"order_no": "A100", "reason": "x", "lines": "the mug"}', "invalid_arguments"),
        (
            REFUND,
            '{"order_no": "A100", "reason": "x", "lines": [{"item": "a", "quantity": 0}]}',
            "invalid_arguments",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_call_gets_a_structured_error_that_only_the_model_reads(build, name, raw, code):
    outcome = build.caller()(name, raw)
    assert (outcome.result["success"], outcome.result["code"], outcome.problem) == (False, code, None)


@pytest.mark.parametrize(
    ("name", "sent", "fitted"),
    [
        ("query_recent_records", None, {}),
        ("query_order_status", '{"order_no": "A100"}', {"order_no": "A100"}),
        (
            "query_order_status",
            {"order_no": 1234567890123456789, "x": 1},
            {"order_no": "1234567890123456789"},
        ),
        ("query_order_status", {"order_no": " A\x00100\ud800"}, {"order_no": "A100"}),
        ("query_logistics", {"order_no": "A100", "tracking_no": "null"}, {"order_no": "A100"}),
        (
            "query_work_orders",
            {"priority": "加急", "status": "In Progress"},
            {"priority": "high", "status": "processing"},
        ),
        ("query_work_orders", {"newer_than_days": "0", "assignee": None}, {"newer_than_days": 0}),
        (REFUND, {"reason": "x", "lines": "[]"}, {"reason": "x"}),
        (REFUND, {"reason": "x", "lines": {"item": 1}}, {"reason": "x", "lines": [{"item": "1"}]}),
        (
            REFUND,
            {"reason": "x", "lines": '[{"item": "Mug", "quantity": "2", "price": 9}]'},
            {"reason": "x", "lines": [{"item": "Mug", "quantity": 2}]},
        ),
    ],
)
def test_a_slip_with_only_one_reading_is_mended(build, name, sent, fitted):
    assert build.caller(CLERK)(name, json.dumps(sent)).arguments == fitted


def test_a_tool_that_raises_gives_an_apology_and_a_masked_log_line(build):
    def explode(desk, arguments):
        raise RuntimeError("no route to 13800138000")

    tools = {"boom": replace(TOOLS["query_recent_records"], run=explode)}
    with structlog.testing.capture_logs() as lines:
        outcome = build.caller(tools=tools)("boom")
    assert outcome.result == {"success": False, "code": "tool_failed", "error": outcome.problem}
    assert "route" not in outcome.problem
    assert "RuntimeError: no route to [phone_1]" in lines[0]["error"]
    assert "13800138000" not in str(lines)


def test_a_model_may_use_a_number_only_after_the_person_or_a_result_gave_it(build):
    build.order()
    call = build.caller(said="where is my order?")
    assert call("query_order_status", order_no="A100").result["code"] == "unverified_number"
    call("query_recent_records")
    assert call("query_order_status", order_no="A100").result["success"]


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_a_schema_is_valid_flat_and_takes_no_identity(tool):
    Draft202012Validator.check_schema(tool.schema)
    for unwanted in ("$ref", "$defs", "anyOf", "allOf", "oneOf", '"null"', '"title"', "customer_id"):
        assert unwanted not in json.dumps(tool.schema)
    assert all("type" in each for each in tool.schema["properties"].values())


def test_tools_are_offered_by_role_and_area():
    def offered(principal, area):
        return {each.name for each in tools_for(TOOLS, principal, area)}

    assert offered(CLERK, Area.ALL) - offered(ANN, Area.ALL) == {"query_work_orders"}
    assert REFUND in offered(ANN, Area.REFUNDS) - offered(ANN, Area.ORDERS)


def test_a_handoff_is_the_only_write_that_needs_no_yes():
    assert [name for name, tool in TOOLS.items() if tool.writes and not tool.preview] == ["transfer_to_human"]
