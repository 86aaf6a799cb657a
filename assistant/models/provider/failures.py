"""Turn a provider's many ways of saying no into a cause and a fix."""

import re
from typing import Any

from assistant.models.interface import Cause, ModelFailure

ADVICE: dict[Cause, str] = {
    "auth": "The provider refused the key. Check that OPENAI_API_KEY is for this OPENAI_BASE_URL and model.",
    "quota": "The provider account is out of credit. Top it up, or raise its spending limit.",
    "rate_limit": "The provider is limiting the request rate. If this goes on, raise the account's limit.",
    "server": "The provider failed on its side. Check its status page, or the model server's log.",
    "connection": "The provider could not be reached. Check OPENAI_BASE_URL, and that the server is up.",
    "timeout": "The provider did not finish in time. Use a faster model, or raise DESKHAND_TURN_SECONDS.",
    "cut_stream": "The reply stopped before its end. If this goes on, check any proxy on the way.",
    "truncated": "The reply ran out of tokens. Raise DESKHAND_MAX_OUTPUT_TOKENS, or turn thinking off.",
    "moderation": "The provider's content filter blocked this turn. If it often does, review its settings.",
    "context_overflow": (
        "The request does not fit the context window. "
        "Give the model a larger window, and set DESKHAND_CONTEXT_TOKENS to match."
    ),
    "rejected": "The provider rejected the request. Run `deskhand doctor` to see its reason.",
}
CHECK_ADDRESS = (
    "There is no such model or API at this address. "
    "Check DESKHAND_MODEL, DESKHAND_API and OPENAI_BASE_URL, which usually ends in /v1."
)
NO_TOOL_SUPPORT = (
    "The server has no tool support for this model. Choose a model with tool calling, and start vLLM "
    "with --enable-auto-tool-choice and --tool-call-parser, or llama.cpp with --jinja."
)
_USE_RESPONSES = (
    "This model refuses tools with this reasoning effort. Remove any effort from DESKHAND_EXTRA_BODY, "
    "or set DESKHAND_API=responses, which some models need for tools."
)

# Providers share no error codes, so these match "status code type param message". The first match wins.
_RULES: tuple[tuple[str, Cause, str | None], ...] = (
    (r"data_?inspection_?failed|content_(filter|policy)|^\d+ 1301 ", "moderation", None),
    # DashScope throttles by the minute under OpenAI's code for an empty account.
    (r"^429 .*(allocated quota|allocationquota|#token-limit)", "rate_limit", None),
    (r"^402 |^\d+ 1113 |insufficient[_ ](quota|balance)|exceeded_current_quota|arrearage", "quota", None),
    (r"^429 |rate[_ ]limit", "rate_limit", None),
    (r"^40[13] |api key not valid|invalid_api_key", "auth", None),
    (
        r"^413 |^\d+ 1261 |context[_ ](length|size|window)|range of input length|model token limit"
        r"|input token count|prompt is too long",
        "context_overflow",
        None,
    ),
    (r"failed to parse tool call", "truncated", None),
    (r"enable-auto-tool-choice|--jinja|not support (tool|function)", "rejected", NO_TOOL_SUPPORT),
    (r"^400 .*reasoning_effort", "rejected", _USE_RESPONSES),
    (r"^(3\d\d|404|405) |model_not_found|model not exist", "rejected", CHECK_ADDRESS),
    (r"^4(?!08|09)|invalid_(request|prompt)", "rejected", None),
)


class ProviderFailure(ModelFailure):
    """A provider's own words may quote the chat, so they stay in `said`, out of the message."""

    def __init__(
        self, cause: Cause, advice: str | None = None, *, evidence: str = "", said: str = ""
    ) -> None:
        self.advice = advice or ADVICE[cause]
        super().__init__(cause, f"{self.advice} ({evidence})" if evidence else self.advice)
        self.said = said
        self.retry_after: float | None = None


def classify(status: int, body: Any, api_key: str | None) -> ProviderFailure:
    """The failure that an error body stands for. Inside a stream the status is 200."""
    error = body[0] if isinstance(body, list) and body else body  # Gemini wraps it in a list
    if isinstance(error, dict):
        error = error.get("error") or error
    if not isinstance(error, dict):
        error = {"message": error}
    fields = [str(error.get(name) or "") for name in ("code", "type", "param", "message")]
    if api_key:
        fields = [re.sub(rf"(?<!\w){re.escape(api_key)}(?!\w)", "<key>", field) for field in fields]
    code, _, param, _ = fields
    meant_status = code if status == 200 and re.fullmatch(r"[45]\d\d", code) else status
    said = " ".join(" ".join(fields).split())
    cause, advice = _match(f"{meant_status} {said} ")
    labels = [label for label in (code, param) if re.fullmatch(r"[A-Za-z_.]{1,48}|\d{4}", label)]
    return ProviderFailure(cause, advice, evidence=", ".join([f"HTTP {status}", *labels]), said=said)


def _match(text: str) -> tuple[Cause, str | None]:
    for pattern, cause, advice in _RULES:
        if re.search(pattern, text, re.IGNORECASE):
            return cause, advice
    return "server", None


_BAD_ENDINGS: dict[str, Cause] = {
    "length": "truncated",
    "max_output_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "content_filter": "moderation",
    "sensitive": "moderation",
    "refusal": "moderation",
    "network_error": "server",
    "insufficient_system_resource": "server",
    "error": "server",
    "abort": "cut_stream",
}


def check_ending(reason: str | None) -> None:
    """Raise unless the reply is whole. Providers invent reasons, so an unknown one passes."""
    if not reason:
        raise ProviderFailure("cut_stream")
    if reason in _BAD_ENDINGS:
        raise ProviderFailure(_BAD_ENDINGS[reason], evidence=f"finish reason {reason}")
