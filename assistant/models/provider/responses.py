"""The Responses API, used without server-side state: the request body, and the reply from its events."""

from dataclasses import dataclass, field

from assistant.models.interface import AssistantMessage, Message, Request, ToolCall, ToolMessage, UserMessage
from assistant.models.provider import wire
from assistant.models.provider.adaptations import Adaptation
from assistant.models.provider.failures import ProviderFailure, check_ending
from assistant.models.provider.settings import ProviderSettings
from assistant.models.provider.wire import Json

PATH = "/responses"


def body(request: Request, settings: ProviderSettings, adapted: frozenset[Adaptation]) -> Json:
    fields: Json = {
        "model": settings.model,
        "stream": True,
        "store": False,
        "max_output_tokens": settings.max_output_tokens,
    }
    if request.tools:
        # Unlike Chat Completions, this API requires `strict` either way.
        fields["tools"] = [
            {"type": "function", "strict": False, **wire.function(tool, strict=settings.strict)}
            for tool in request.tools
        ]
    fields["instructions"] = request.system
    fields["input"] = [item for message in request.messages for item in _items(message)]
    return fields


def _items(message: Message) -> list[Json]:
    if isinstance(message, UserMessage):
        return [{"role": "user", "content": message.text}]
    if isinstance(message, ToolMessage):
        return [{"type": "function_call_output", "call_id": message.call_id, "output": message.content}]
    items = list(message.replay.get("reasoning_items", ()))
    if message.text:
        phase = {"phase": message.replay["phase"]} if "phase" in message.replay else {}
        items.append({"type": "message", "role": "assistant", "content": message.text, **phase})
    return items + [_call(call) for call in message.calls]


def _call(call: ToolCall) -> Json:
    arguments = wire.replayable_arguments(call)
    return {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments}


@dataclass
class _Reply:
    tokens: tuple[int, int, int] = (0, 0, 0)
    text: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    replay: Json = field(default_factory=dict)
    response: Json | None = None  # set by the closing event
    refused: bool = False

    def feed(self, event: Json) -> str:
        match event.get("type"):
            case "response.output_text.delta":
                text: str = event["delta"]
                self.text += text
                return text
            case "response.refusal.delta":
                self.refused = True
            case "response.output_item.done":
                self._add(event["item"])
            case "response.completed" | "response.incomplete":
                self.response = event["response"]
                usage = event["response"].get("usage") or {}
                self.tokens = wire.token_counts(usage, "input_tokens", "output_tokens")
        return ""

    def _add(self, item: Json) -> None:
        if item["type"] == "function_call":
            arguments = wire.arguments_text(item.get("arguments"))
            self.calls.append(ToolCall(str(item.get("call_id") or ""), str(item["name"]), arguments))
        # Nothing is stored, so reasoning that is only an id would refer to nothing.
        elif item["type"] == "reasoning" and (item.get("encrypted_content") or item.get("content")):
            kept = {key: value for key, value in item.items() if key != "status" and value is not None}
            self.replay.setdefault("reasoning_items", []).append(kept)
        elif item.get("phase"):
            self.replay["phase"] = item["phase"]

    def finish(self) -> AssistantMessage:
        if self.response is None:
            raise ProviderFailure("cut_stream")
        if self.refused:
            check_ending("refusal")
        if self.response.get("status") == "incomplete":
            check_ending((self.response.get("incomplete_details") or {}).get("reason") or "length")
            raise ProviderFailure("truncated")
        return AssistantMessage(self.text, tuple(self.calls), self.replay)


def new_reply() -> wire.Reply:
    return _Reply()
