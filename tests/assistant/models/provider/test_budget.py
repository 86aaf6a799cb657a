from assistant.models.interface import AssistantMessage, ToolCall, ToolMessage, UserMessage
from tests.support.scripted_provider import http_error, say

OVERFLOW = http_error(400, "Too long", code="context_length_exceeded")


def conversation(turns):
    """Each earlier turn is a little over 1,000 tokens."""
    messages = []
    for n in range(turns):
        asked = AssistantMessage(calls=(ToolCall(f"c{n}", "lookup", "{}"),))
        messages += [UserMessage(str(n)), asked, ToolMessage(f"c{n}", "货" * 1000), AssistantMessage("Done.")]
    return [*messages, UserMessage("now")]


def questions(body):
    return [message["content"] for message in body["messages"] if message["role"] == "user"]


def test_the_oldest_whole_turns_are_dropped_to_leave_room_for_the_reply(rig):
    chat = rig(say("Hi"), context_tokens=3500, max_output_tokens=1000)
    chat.ask(*conversation(5))
    assert questions(chat.sent[0]) == ["3", "4", "now"]


def test_a_turn_that_cannot_fit_is_refused_rather_than_left_for_the_server_to_cut(rig):
    chat = rig(context_tokens=3500, max_output_tokens=1000)
    failure = chat.failure(UserMessage("货" * 3000))
    assert (failure.cause, chat.sent) == ("context_overflow", [])
    assert "DESKHAND_CONTEXT_TOKENS" in str(failure)


def test_an_overflow_is_retried_with_less_history_and_later_turns_start_shorter(rig):
    chat = rig(OVERFLOW, say("One."), say("Two."))
    assert [chat.ask(*conversation(8)).text for _ in range(2)] == ["One.", "Two."]
    assert [questions(body)[0] for body in chat.sent] == ["0", "5", "3"]


def test_an_overflow_is_retried_only_once(rig):
    chat = rig(OVERFLOW, OVERFLOW)
    assert (chat.failure(*conversation(8)).cause, chat.usage.requests) == ("context_overflow", 2)
