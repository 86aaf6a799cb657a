"""Which provider to call, and how."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlsplit

_RESERVED_FIELDS = {"model", "messages", "input", "instructions", "tools", "stream", "store"}


@dataclass(frozen=True)
class ProviderSettings:
    """Raises ValueError, naming the setting, for a value that could never work."""

    model: str
    api_key: str | None = field(default=None, repr=False)
    base_url: str = "https://api.openai.com/v1"
    api: Literal["chat", "responses"] = "chat"
    strict: bool = False
    extra_body: Mapping[str, Any] = field(default_factory=dict)  # a None value removes that field
    max_output_tokens: int = 2048
    context_tokens: int = 16384  # the request and the reply together
    outage_seconds: float = 30  # how long a provider that is down is left alone

    def __post_init__(self) -> None:
        if not self.model.strip():
            raise ValueError("DESKHAND_MODEL is blank.")
        if not _is_web_address(self.base_url):
            raise ValueError("OPENAI_BASE_URL must be a web address such as https://api.openai.com/v1.")
        if self.api_key and not re.fullmatch(r"[!-~]+", self.api_key):
            raise ValueError("OPENAI_API_KEY holds a space or a non-ASCII character. Paste it again.")
        if self.api not in ("chat", "responses"):
            raise ValueError("DESKHAND_API must be chat or responses.")
        if reserved := sorted(_RESERVED_FIELDS & self.extra_body.keys()):
            raise ValueError(f"DESKHAND_EXTRA_BODY may not set {', '.join(reserved)}.")
        try:
            json.dumps(dict(self.extra_body), allow_nan=False)
        except (TypeError, ValueError):
            raise ValueError("DESKHAND_EXTRA_BODY must be a JSON object.") from None
        if not 0 < self.max_output_tokens < self.context_tokens:
            raise ValueError("DESKHAND_MAX_OUTPUT_TOKENS must be above 0 and below DESKHAND_CONTEXT_TOKENS.")
        if self.outage_seconds < 0:
            raise ValueError("DESKHAND_OUTAGE_SECONDS may not be negative.")


def _is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        return bool(re.fullmatch(r"https?://\S+", text) and url.hostname and url.port != 0)
    except ValueError:
        return False
