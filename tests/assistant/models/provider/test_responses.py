import pytest

from assistant.models.interface import ToolMessage, UserMessage
from tests.support.scripted_provider import chunks, say

CALL = {"type": "function_call", "call_id": "a", "name": "lookup", "arguments": "{}"}
THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2VjcmV0"}


def done(item):
    return {"type": "response.output_item.done", "item": item}


def closing_event(status="completed", **fields):
    return {"type": f"response.{status}", "response": {"status": status, **fields}}


def test_the_request_is_stateless_and_not_stored(rig):
    chat = rig(say("Hi"), api="responses")
    chat.ask()
    [tool] = chat.sent[0].pop("tools")
    assert (tool["type"], tool["name"], tool["strict"]) == ("function", "lookup", False)
    assert chat.sent[0] == {
        "model": "scripted",
        "stream": True,
        "store": False,
        "max_output_tokens": 2048,
        "instructions": "Be brief.",
        "input": [{"role": "user", "content": "Where is A1?"}],
    }


def test_encrypted_reasoning_and_the_phase_go_back_with_the_call(rig):
    step = chunks(
        {"type": "response.reasoning_summary_text.delta", "delta": "Thinking"},
        done(THOUGHT | {"status": None}),
        done({"type": "reasoning", "id": "rs_only_on_the_server", "summary": []}),
        {"type": "response.output_text.delta", "delta": "Looking."},
        done({"type": "message", "phase": "commentary"}),
        done(CALL | {"id": "fc_1"}),
        closing_event(),
    )
    chat = rig(step, say("Done."), api="responses")
    chat.ask(UserMessage("Where is A1?"), chat.ask(), ToolMessage("a", "here"))
    assert chat.sent[1]["input"][1:] == [
        THOUGHT,
        {"type": "message", "role": "assistant", "content": "Looking.", "phase": "commentary"},
        CALL,
        {"type": "function_call_output", "call_id": "a", "output": "here"},
    ]


def test_cached_tokens_are_counted(rig):
    usage = {"input_tokens": 90, "output_tokens": 7, "input_tokens_details": {"cached_tokens": 64}}
    chat = rig(chunks(closing_event(usage=usage)), api="responses")
    chat.ask()
    assert (chat.usage.input_tokens, chat.usage.cached_tokens, chat.usage.output_tokens) == (90, 64, 7)


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        ([closing_event("incomplete", incomplete_details={"reason": "max_output_tokens"})], "truncated"),
        ([closing_event("incomplete", incomplete_details={"reason": "something_new"})], "truncated"),
        ([closing_event("incomplete")], "truncated"),
        ([closing_event("incomplete", incomplete_details={"reason": "content_filter"})], "moderation"),
        ([{"type": "response.refusal.delta", "delta": "No."}, closing_event()], "moderation"),
        ([closing_event("failed", error={"code": "server_error", "message": "Oops"})], "server"),
        ([closing_event("failed", error={"code": "context_length_exceeded"})], "context_overflow"),
        ([{"type": "error", "code": "rate_limit_exceeded", "message": "Slow down"}], "rate_limit"),
        ([], "cut_stream"),
    ],
)
def test_a_response_that_did_not_complete_is_a_failure(rig, monkeypatch, events, cause):
    monkeypatch.setattr("time.sleep", lambda _: None)
    assert rig(then=chunks(done(CALL), *events), api="responses").failure().cause == cause
