"""The scripted provider must be as strict as a real one, or the tests built on it prove little."""

import pytest

from assistant.models.interface import AssistantMessage, ToolCall, ToolMessage, UserMessage
from tests.support.scripted_provider import ScriptedProvider, say

USER = UserMessage("Hi")
ASKS = AssistantMessage(calls=(ToolCall("a", "lookup", "{}"), ToolCall("b", "lookup", "{}")))
A, B = ToolMessage("a", "{}"), ToolMessage("b", "{}")


@pytest.mark.parametrize(
    "history", [[ASKS, A, B], [USER, A], [USER, ASKS, A], [USER, ASKS, B, A], [USER, ASKS, A, USER, B]]
)
def test_badly_ordered_history_is_rejected(rig, api, history):
    chat = rig(then=say("Fine."), api=api)
    assert chat.failure(*history).cause == "rejected"
    assert chat.provider.problems.pop()


def test_a_leftover_step_fails_the_test():
    with pytest.raises(AssertionError, match="left over"), ScriptedProvider(say("Unused")):
        pass
