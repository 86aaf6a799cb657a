"""What the manager asks of a model, and what it gets back."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON text as the model wrote it, so it may be broken
    replay: dict[str, Any] = field(default_factory=dict)  # what the provider wants back with this call


@dataclass(frozen=True)
class UserMessage:
    text: str


@dataclass(frozen=True)
class AssistantMessage:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    replay: dict[str, Any] = field(default_factory=dict)  # reasoning that the provider wants back


@dataclass(frozen=True)
class ToolMessage:
    call_id: str
    content: str


Message = UserMessage | AssistantMessage | ToolMessage


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: Mapping[str, Any]  # a flat JSON Schema


@dataclass
class Usage:
    """A turn's running total. The model adds to it, even when it then fails."""

    requests: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class Request:
    system: str
    messages: Sequence[Message]  # whole turns, oldest first, each opening with a user message
    tools: Sequence[ToolSpec]
    deadline: float  # on the time.monotonic() clock
    usage: Usage = field(default_factory=Usage)


Cause = Literal[
    "auth",
    "quota",
    "rate_limit",
    "server",
    "connection",
    "timeout",
    "cut_stream",
    "truncated",
    "moderation",
    "context_overflow",
    "rejected",
    "outage",
]


class ModelFailure(Exception):
    """The model gave no usable answer. The message tells the operator why, and what to do."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Model(Protocol):
    def stream(self, request: Request) -> Generator[str | AssistantMessage]:
        """Yield text as it arrives, then the whole message once. Raise only ModelFailure."""
        ...
