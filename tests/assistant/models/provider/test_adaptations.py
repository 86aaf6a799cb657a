import pytest

from assistant.models.interface import AssistantMessage, ToolCall, ToolMessage, UserMessage
from tests.support.scripted_provider import Plain, http_error, say

LOOK_AHEAD = (
    UserMessage("Where are A1 and A2?"),
    AssistantMessage(calls=(ToolCall("a", "lookup", "{}"), ToolCall("b", "lookup", "{}"))),
    ToolMessage("a", "{}"),
    ToolMessage("b", "{}"),
)
PLACEHOLDER = {"google": {"thought_signature": "skip_thought_signature_validator"}}
NO_EFFORT = http_error(400, "Function tools are not supported at this effort.", param="reasoning_effort")
NO_MAX_TOKENS = http_error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
NO_REASONING = http_error(400, "The `reasoning_content` in the thinking mode must be passed back.")
NO_SIGNATURE = Plain(
    400, [{"error": {"code": 400, "message": "Function call is missing a thought_signature"}}]
)
NO_EMPTY_TEXT = http_error(400, "messages: text content blocks must be non-empty")


def assistant(body):
    return body["messages"][2]


@pytest.mark.parametrize(
    ("rejection", "accepts"),
    [
        (NO_MAX_TOKENS, lambda body: body.get("max_completion_tokens") == 2048 and "max_tokens" not in body),
        (NO_EFFORT, lambda body: body.get("reasoning_effort") == "none" and body["tools"]),
        (http_error(422, "Unknown field: stream_options"), lambda body: "stream_options" not in body),
        (NO_REASONING, lambda body: assistant(body).get("reasoning_content") == ""),
        (NO_EMPTY_TEXT, lambda body: assistant(body)["content"] is None),
        (
            NO_SIGNATURE,
            lambda b: [c.get("extra_content") for c in assistant(b)["tool_calls"]] == [PLACEHOLDER, None],
        ),
    ],
    ids=["token limit", "effort", "stream options", "reasoning", "null content", "signature"],
)
def test_a_demand_is_met_on_the_next_try_and_remembered(rig, rejection, accepts):
    chat = rig(then=lambda body: say("Fine.") if accepts(body) else rejection)
    assert (chat.ask(*LOOK_AHEAD).text, chat.usage.requests) == ("Fine.", 2)
    assert (chat.ask(*LOOK_AHEAD).text, chat.usage.requests) == ("Fine.", 1)


def test_several_demands_are_met_in_turn(rig):
    chat = rig(NO_MAX_TOKENS, NO_EFFORT, say("Fine."))
    chat.ask()
    assert chat.sent[2].keys() >= {"max_completion_tokens", "reasoning_effort"}


def test_a_provider_that_takes_empty_reasoning_for_missing_gets_a_space(rig):
    chat = rig(then=lambda body: say("Fine.") if assistant(body).get("reasoning_content") else NO_REASONING)
    assert chat.ask(*LOOK_AHEAD).text == "Fine."


def test_placeholders_never_replace_what_the_provider_sent(rig):
    signed = ToolCall("c", "lookup", "{}", {"extra_content": {"google": {"thought_signature": "c2ln"}}})
    own = AssistantMessage(calls=(signed,), replay={"reasoning_content": "Look again."})
    chat = rig(NO_REASONING, NO_SIGNATURE, say("Fine."))
    chat.ask(*LOOK_AHEAD, own, ToolMessage("c", "{}"))
    replayed = chat.sent[-1]["messages"][5]
    assert replayed["reasoning_content"] == "Look again."
    assert replayed["tool_calls"][0]["extra_content"] == signed.replay["extra_content"]


def test_a_model_that_refuses_tools_at_any_effort_points_to_the_responses_api(rig):
    chat = rig(NO_EFFORT, NO_EFFORT, say("Fine."))
    assert "DESKHAND_API=responses" in str(chat.failure())
    assert all(body["tools"] for body in chat.sent)
    chat.ask()
    assert "reasoning_effort" not in chat.sent[-1], "an adaptation that failed is not remembered"


def test_the_operators_own_setting_is_not_overridden_or_sent_twice(rig):
    chat = rig(NO_EFFORT, extra_body={"reasoning_effort": "low"})
    assert "DESKHAND_EXTRA_BODY" in str(chat.failure())
    assert [body["reasoning_effort"] for body in chat.sent] == ["low"]
