import pytest

from assistant.models.provider import diagnose
from tests.support.scripted_provider import ScriptedProvider, call, http_error, say

CALL = call("query_logistics", order_no="A1001")
ANSWER = say("It is in Hangzhou.")
CHAT = say("I can't look that up.")


def run(*steps, **settings):
    with ScriptedProvider(*steps) as provider:
        return diagnose(provider.settings(**settings)), provider


def test_a_working_provider_passes_and_every_payload_is_reported_exactly(api):
    findings, provider = run(CALL, ANSWER, ANSWER, api=api)
    assert [finding.ok for finding in findings] == [True] * 4
    assert [payload.encode() for finding in findings for payload in finding.payloads] == provider.raw


@pytest.mark.parametrize(
    ("steps", "title", "fix"),
    [
        ([CHAT, CALL], "The model declines to call tools", "DESKHAND_MODEL"),
        ([CHAT, CHAT], "No tool support", "--jinja"),
        ([http_error(400, "gemma:2b does not support tools")], "No tool support", "tool calling"),
        ([http_error(400, '"auto" requires --enable-auto-tool-choice')], "No tool support", "vLLM"),
        ([CHAT, http_error(400, "tool_choice must be auto")], "The model made no call", "support is unknown"),
        ([say('{"name": "query_logistics"}')], "The server passes tool calls on as text", "parser"),
        ([call("query_logistics", "{oops")], "The model's tool call is malformed", "DESKHAND_STRICT"),
        ([CALL, CHAT, ANSWER], "The model ignores the result of its own call", "chat template"),
        (
            [CALL, ANSWER, http_error(400, "Unknown call")],
            "Sending the result of a look-up made for it failed",
            "Unknown call",
        ),
        ([http_error(401)], "The request failed", "OPENAI_API_KEY"),
    ],
)
def test_each_fault_is_told_apart_and_its_fix_named(steps, title, fix):
    [problem] = [finding for finding in run(*steps)[0] if not finding.ok]
    assert problem.title == title
    assert fix in problem.detail


def test_a_tool_is_forced_only_after_the_model_made_no_call():
    assert [body.get("tool_choice") for body in run(CHAT, CALL)[1].requests] == [None, "required"]


def test_the_providers_reason_is_shown_without_the_key():
    [finding], _ = run(http_error(401, "Key sk-test has expired"))
    assert "Key <key> has expired" in finding.detail


def test_adaptations_are_reported():
    findings, _ = run(CALL, ANSWER, http_error(400, "reasoning_content is missing"), ANSWER)
    assert all(finding.ok for finding in findings)
    assert "reasoning_content" in findings[-1].detail
