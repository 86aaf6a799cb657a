"""Changes to a request that some providers demand and others reject, so each waits to be asked for."""

import re
from enum import Enum

from assistant.models.provider.failures import ProviderFailure


class Adaptation(Enum):
    """Each value is a description for the operator, then the complaint that calls for it."""

    MAX_COMPLETION_TOKENS = "max_completion_tokens in place of max_tokens", r"max_completion_tokens"
    NO_REASONING = 'reasoning_effort "none"', r"reasoning_effort"
    NO_STREAM_OPTIONS = "no stream_options", r"stream_options"
    EMPTY_REASONING = "an empty reasoning_content where there is none", r"reasoning_content"
    BLANK_REASONING = "a space where reasoning_content would be empty", r"reasoning_content"
    PLACEHOLDER_SIGNATURE = "a placeholder thought signature on unsigned calls", r"thought[_ ]?signature"
    NULL_CONTENT = "null content beside tool calls", r"(content|text).*(non-?empty|is blank|not be empty)"

    def __init__(self, description: str, complaint: str) -> None:
        self.description = description
        self.complaint = re.compile(complaint, re.IGNORECASE)


def asked_for(failure: ProviderFailure, tried: frozenset[Adaptation]) -> Adaptation | None:
    """The next adaptation that might answer this rejection."""
    if failure.cause != "rejected":
        return None
    return next((a for a in Adaptation if a not in tried and a.complaint.search(failure.said)), None)
