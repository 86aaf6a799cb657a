"""What a request holds, and what it leaves out."""

import copy

import jsonschema

from assistant.models.interface import AssistantMessage, ToolSpec, UserMessage
from tests.support.scripted_provider import say

LINE = {"type": "object", "properties": {"item": {"type": "string"}, "count": {"type": "integer"}}}
REFUND = {
    "type": "object",
    "properties": {
        "reason": {"type": "string"},
        "kind": {"type": "string", "enum": ["refund_only", "cancel_order"], "default": "refund_only"},
        "lines": {"type": "array", "items": LINE | {"required": ["item"]}},
    },
    "required": ["reason"],
}


def test_a_request_has_no_sampling_tool_choice_or_vendor_fields(rig):
    chat = rig(say("Hi"))
    chat.ask()
    assert chat.sent[0].keys() == {"model", "stream", "stream_options", "max_tokens", "tools", "messages"}
    assert chat.sent[0]["stream"] is True
    assert [message["role"] for message in chat.sent[0]["messages"]] == ["system", "user"]


def test_with_no_tools_the_key_is_left_out(rig, api):
    chat = rig(say("Hi"), api=api)
    chat.ask(tools=[])
    assert "tools" not in chat.sent[0]


def test_extra_body_adds_fields_and_null_removes_one(rig):
    chat = rig(say("Hi"), extra_body={"chat_template_kwargs": {"enable_thinking": False}, "max_tokens": None})
    chat.ask()
    assert chat.sent[0]["chat_template_kwargs"] == {"enable_thinking": False}
    assert "max_tokens" not in chat.sent[0]


def test_the_key_goes_as_a_bearer_token(rig):
    chat = rig(say("Hi"), api_key="sk-abc")
    chat.ask()
    assert chat.provider.headers[0]["Authorization"] == "Bearer sk-abc"
    assert chat.provider.headers[0]["Content-Type"] == "application/json"


def test_with_no_key_none_is_sent_even_if_the_environment_has_one(rig, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-provider")
    chat = rig(say("Hi"), api_key=None)
    chat.ask()
    assert "Authorization" not in chat.provider.headers[0]


def test_a_later_request_begins_with_the_bytes_of_the_one_before(rig, api):
    chat = rig(say("好的"), say("好的"), api=api)
    chat.ask(UserMessage("你好"))
    chat.ask(UserMessage("你好"), AssistantMessage("好的"), UserMessage("物流到哪了"))
    first, second = chat.provider.raw
    assert second.startswith(first.removesuffix(b"]}"))
    assert "物流到哪了".encode() in second
    assert b"\\u" not in second


def test_half_an_emoji_does_not_stop_the_request(rig):
    chat = rig(say("Hi"))
    chat.ask(UserMessage("hello \ud83d"))
    assert chat.sent[0]["messages"][1]["content"] == "hello ?"


def test_schemas_go_unchanged_by_default(rig):
    chat = rig(say("Hi"))
    chat.ask(tools=[ToolSpec("refund", "Refunds.", REFUND)])
    assert chat.sent[0]["tools"][0]["function"] == {
        "name": "refund",
        "description": "Refunds.",
        "parameters": REFUND,
    }


def test_strict_schemas_are_closed_with_optional_fields_nullable(rig, api):
    chat, schema = rig(say("Hi"), strict=True, api=api), copy.deepcopy(REFUND)
    chat.ask(tools=[ToolSpec("refund", "Refunds.", schema)])
    [tool] = chat.sent[0]["tools"]
    function = tool.get("function", tool)
    accepts = jsonschema.Draft202012Validator(function["parameters"]).is_valid
    least = {"reason": "broken", "kind": None, "lines": None}
    assert function["strict"] is True
    assert accepts(least)
    assert accepts(least | {"kind": "cancel_order", "lines": [{"item": "cup", "count": None}]})
    assert not accepts({"reason": "broken"})
    assert not accepts(least | {"reason": None})
    assert not accepts(least | {"customer_id": "C1"})
    assert not accepts(least | {"lines": [{"item": "cup"}]})
    assert not accepts(least | {"lines": [{"item": "cup", "count": 1, "price": 5}]})
    assert schema == REFUND
