import traceback

import pytest

from assistant.models.interface import UserMessage
from tests.support.scripted_provider import Plain, chunks, delta, http_error

FINAL = [
    ("auth", http_error(401, "Incorrect API key provided", code="invalid_api_key")),
    ("auth", http_error(403, "Forbidden")),
    ("auth", Plain(400, [{"error": {"code": 400, "message": "API key not valid."}}])),
    ("quota", http_error(429, "You exceeded your current quota", code="insufficient_quota")),
    ("quota", http_error(429, "余额不足或无可用资源包,请充值。", code="1113")),
    ("quota", http_error(402, "Insufficient Balance")),
    ("moderation", http_error(400, "Inappropriate content.", code="DataInspectionFailed")),
    ("moderation", chunks({"error": {"code": "data_inspection_failed", "message": "Output data"}})),
    ("moderation", http_error(400, "The response was filtered", code="content_filter")),
    ("moderation", http_error(400, "系统检测到输入或生成内容可能包含不安全或敏感内容", code="1301")),
    ("moderation", Plain(200, {"error": {"code": 1301}})),
    ("context_overflow", http_error(400, "Too long", code="context_length_exceeded")),
    ("context_overflow", Plain(400, {"object": "error", "message": "The maximum context length is 4096"})),
    ("context_overflow", http_error(400, "Range of input length should be [1, 30720]")),
    ("context_overflow", http_error(400, "Prompt 超长", code="1261")),
    ("context_overflow", http_error(400, "Your request exceeded model token limit: 8192")),
    ("context_overflow", http_error(400, "The request exceeds the available context size")),
    (
        "context_overflow",
        Plain(400, [{"error": {"message": "The input token count (9) exceeds the maximum"}}]),
    ),
    ("truncated", http_error(500, "Failed to parse tool call arguments as JSON")),
    ("rejected", http_error(400, "Something else")),
    ("rejected", chunks({"object": "error", "message": "Bad request", "code": 400})),
]
PASSING = [
    ("rate_limit", http_error(429, "Allocated quota exceeded", code="insufficient_quota")),
    ("rate_limit", http_error(429, "See model-studio/error-code#token-limit", code="insufficient_quota")),
    ("rate_limit", http_error(429, "The input token count per minute is used up")),
    ("server", Plain(502, "<html>Bad gateway</html>", {"Content-Type": "text/html"})),
    ("server", chunks(delta(role="assistant"), {"error": {"message": "Overloaded"}})),
    ("server", Plain(200, {"error": "Overloaded"})),
    ("server", chunks({"object": "error", "message": "Engine died"})),
    ("server", chunks({"choices": "nonsense"})),
    ("server", chunks(delta("stop", content=5))),
    ("server", chunks("[1]")),
    ("cut_stream", chunks(delta(role="assistant"), ending="eof")),
    ("cut_stream", chunks('{"choices": [')),
]


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)


@pytest.mark.parametrize(("cause", "step"), FINAL)
def test_an_error_that_would_recur_is_named_and_not_retried(rig, cause, step):
    assert rig(step).failure().cause == cause


@pytest.mark.parametrize(("cause", "step"), PASSING)
def test_an_error_that_may_pass_is_retried_and_then_named(rig, cause, step):
    assert rig(step, step, step).failure().cause == cause


def test_a_server_that_is_not_running_is_a_connection_failure(rig):
    chat = rig()
    chat.provider.__exit__(None)
    failure = chat.failure()
    assert (failure.cause, chat.usage.requests) == ("connection", 3)
    assert "OPENAI_BASE_URL" in str(failure)


@pytest.mark.parametrize(
    "step",
    [
        http_error(404, "The model does not exist"),
        Plain(200, "<html>Welcome</html>", {"Content-Type": "text/html"}),
        Plain(307, "", {"Location": "/v1/chat/completions"}),
    ],
)
def test_a_wrong_address_names_the_settings_to_check(rig, step):
    assert "DESKHAND_MODEL, DESKHAND_API and OPENAI_BASE_URL" in str(rig(step).failure())


def test_the_message_gives_the_status_and_the_code(rig):
    assert str(rig(http_error(401, code="invalid_api_key")).failure()).endswith("(HTTP 401, invalid_api_key)")


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_a_failure_holds_neither_the_key_nor_the_chat(rig, status):
    key, words = "topsecret", "my parcel is late"
    chat = rig(
        then=http_error(status, f"Bad key {key} for input {words}", code=key, param=words), api_key=key
    )
    failure = chat.failure(UserMessage(words))
    printed = "".join(traceback.format_exception(failure)) + repr(failure)
    assert key not in printed + failure.said
    assert words not in printed
