"""Chat Completions: the request body, and the reply put together from its chunks."""

from dataclasses import dataclass, field

from assistant.models.interface import AssistantMessage, Message, Request, ToolCall, ToolMessage, UserMessage
from assistant.models.provider import wire
from assistant.models.provider.adaptations import Adaptation
from assistant.models.provider.failures import check_ending
from assistant.models.provider.settings import ProviderSettings
from assistant.models.provider.wire import Json

PATH = "/chat/completions"

_REASONING_FIELDS = ("reasoning_content", "reasoning")
_PLACEHOLDER_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}


def body(request: Request, settings: ProviderSettings, adapted: frozenset[Adaptation]) -> Json:
    # max_tokens comes first because a provider that wants the other name says so; the reverse is silent.
    limit = "max_completion_tokens" if Adaptation.MAX_COMPLETION_TOKENS in adapted else "max_tokens"
    fields: Json = {"model": settings.model, "stream": True, limit: settings.max_output_tokens}
    if Adaptation.NO_STREAM_OPTIONS not in adapted:
        fields["stream_options"] = {"include_usage": True}
    if Adaptation.NO_REASONING in adapted:
        fields["reasoning_effort"] = "none"
    if request.tools:
        fields["tools"] = [
            {"type": "function", "function": wire.function(tool, strict=settings.strict)}
            for tool in request.tools
        ]
    fields["messages"] = [
        {"role": "system", "content": request.system},
        *(_message(message, adapted) for message in request.messages),
    ]
    return fields


def _message(message: Message, adapted: frozenset[Adaptation]) -> Json:
    if isinstance(message, UserMessage):
        return {"role": "user", "content": message.text}
    if isinstance(message, ToolMessage):
        return {"role": "tool", "tool_call_id": message.call_id, "content": message.content}
    fields: Json = {"role": "assistant", "content": message.text}
    if Adaptation.EMPTY_REASONING in adapted:
        fields["reasoning_content"] = " " if Adaptation.BLANK_REASONING in adapted else ""
    fields |= {name: message.replay[name] for name in _REASONING_FIELDS if name in message.replay}
    if message.calls:
        fields["tool_calls"] = [_call(call) for call in message.calls]
        if Adaptation.PLACEHOLDER_SIGNATURE in adapted:
            fields["tool_calls"][0].setdefault("extra_content", _PLACEHOLDER_SIGNATURE)
        if Adaptation.NULL_CONTENT in adapted:
            fields["content"] = message.text or None
    return fields


def _call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": wire.replayable_arguments(call)}
    return {"id": call.id, "type": "function", "function": function, **call.replay}


@dataclass
class _PartialCall:
    """One delta of a tool call, or the sum of its deltas so far."""

    index: int | None
    id: str
    name: str
    arguments: str
    replay: Json

    @classmethod
    def from_delta(cls, delta: Json) -> "_PartialCall":
        function = delta.get("function") or {}
        return cls(
            index=delta.get("index"),
            id=str(delta.get("id") or ""),
            name=str(function.get("name") or ""),
            arguments=wire.arguments_text(function.get("arguments")),
            replay={"extra_content": delta["extra_content"]} if delta.get("extra_content") else {},
        )

    def is_followed_by(self, delta: "_PartialCall") -> bool:
        """Whether the delta opens another call. Only a name can, and some providers repeat names."""
        if not (delta.name and self.name):
            return False
        if delta.name != self.name or (delta.id and self.id and delta.id != self.id):
            return True
        return bool(delta.arguments.strip()) and wire.is_json_object(self.arguments)

    def add(self, delta: "_PartialCall") -> None:
        self.id = self.id or delta.id
        self.name = self.name or delta.name
        self.arguments += delta.arguments
        self.replay |= delta.replay


@dataclass
class _Reply:
    tokens: tuple[int, int, int] = (0, 0, 0)
    text: str = ""
    reasoning: dict[str, str] = field(default_factory=dict)
    calls: list[_PartialCall] = field(default_factory=list)
    ending: str | None = None
    refused: bool = False

    def feed(self, event: Json) -> str:
        if usage := event.get("usage"):
            self.tokens = wire.token_counts(usage, "prompt_tokens", "completion_tokens")
        if not event.get("choices"):
            return ""
        choice = event["choices"][0]
        self.ending = choice.get("finish_reason") or self.ending
        delta = choice.get("delta") or choice.get("message") or {}
        self.refused |= bool(delta.get("refusal"))
        for name in _REASONING_FIELDS:
            if delta.get(name):
                self.reasoning[name] = self.reasoning.get(name, "") + delta[name]
        for entry in delta.get("tool_calls") or ():
            self._add(_PartialCall.from_delta(entry))
        text: str = delta.get("content") or ""
        self.text += text
        return text

    def _add(self, delta: _PartialCall) -> None:
        """Neither index nor id can be trusted alone: each may be missing, reused or made up afresh."""
        candidates = [call for call in self.calls if delta.index is None or call.index == delta.index]
        if not candidates and not delta.name and delta.arguments:
            candidates = self.calls
        candidates = [call for call in candidates if delta.id and call.id == delta.id] or candidates
        if candidates and not candidates[-1].is_followed_by(delta):
            candidates[-1].add(delta)
        else:
            self.calls.append(delta)

    def finish(self) -> AssistantMessage:
        check_ending("refusal" if self.refused else self.ending)
        calls = tuple(ToolCall(c.id, c.name, c.arguments, c.replay) for c in self.calls if c.name)
        return AssistantMessage(self.text, calls, self.reasoning)


def new_reply() -> wire.Reply:
    return _Reply()
