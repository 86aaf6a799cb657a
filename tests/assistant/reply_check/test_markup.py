import pytest

from assistant.reply_check import leaked_calls

CALL = '{"name": "query_order_status", "arguments": {"order_no": "SO1"}}'


@pytest.mark.parametrize(
    "text",
    [
        CALL,
        f"Let me see.\n<tool_call>\n{CALL}\n</tool_call>",
        f"<tool_response>{CALL}</tool_response>",
        f"```json\n[{CALL}, {CALL}]\n```",
        f'{{"tool_calls": [{{"type": "function", "function": {CALL}}}]}}',
        CALL.replace("arguments", "parameters"),
        r'{"name": "query_order_status", "arguments": "{\"order_no\": \"SO1\"}"}',
        "<function=query_order_status>\n<parameter=order_no>\nSO1\n</parameter>\n</function>",
        '<｜DSML｜invoke name="query_order_status"><｜DSML｜parameter name="order_no">SO1</｜DSML',
    ],
)
def test_a_printed_call_is_recovered(text):
    assert leaked_calls(text) == [("query_order_status", '{"order_no": "SO1"}')]


@pytest.mark.parametrize(
    "text",
    ["Hello.", '{"name": "Emily", "age": 3}', CALL[:-9], f"<think>{CALL}</think>Hi", '{"a":' * 50_000],
    ids=["prose", "other JSON", "cut off", "only thought of", "deeply nested"],
)
def test_anything_else_is_not_a_call(text):
    assert leaked_calls(text) == []
