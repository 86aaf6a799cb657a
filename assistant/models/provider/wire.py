"""What both APIs share: JSON text, tool schemas, and tool calls on their way in and out."""

import json
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

from assistant.models.interface import AssistantMessage, Message, Request, ToolCall, ToolSpec
from assistant.models.provider.adaptations import Adaptation
from assistant.models.provider.settings import ProviderSettings

Json = dict[str, Any]


class Reply(Protocol):
    """One streamed reply, being put together."""

    tokens: tuple[int, int, int]  # input, cached, output

    def feed(self, event: Json) -> str:
        """Take in one event, and return the text that it adds."""
        ...

    def finish(self) -> AssistantMessage:
        """The whole message. Raises ProviderFailure if the reply is not whole."""
        ...


class Api(Protocol):
    """The shape of the `chat` and `responses` modules."""

    PATH: str

    def body(self, request: Request, settings: ProviderSettings, adapted: frozenset[Adaptation]) -> Json: ...

    def new_reply(self) -> Reply: ...


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def token_counts(usage: Json, input_name: str, output_name: str) -> tuple[int, int, int]:
    cached = (usage.get(f"{input_name}_details") or {}).get("cached_tokens")
    return int(usage.get(input_name) or 0), int(cached or 0), int(usage.get(output_name) or 0)


def arguments_text(arguments: Any) -> str:
    """Some servers send an object where the API has a string."""
    return arguments if isinstance(arguments, str) else "" if arguments is None else to_json(arguments)


def is_json_object(text: str) -> bool:
    try:
        value = json.loads(text)
        to_json(value)  # Python reads NaN, which is not JSON
    except (ValueError, RecursionError):
        return False
    return isinstance(value, dict)


def replayable_arguments(call: ToolCall) -> str:
    """Providers reject history with broken arguments. The call's result already reports the fault."""
    return call.arguments if is_json_object(call.arguments) else "{}"


def tidy_calls(calls: Iterable[ToolCall], history: Sequence[Message]) -> tuple[ToolCall, ...]:
    """Give each call arguments, and an id that no other call in the conversation has."""
    taken = {""} | {call.id for m in history if isinstance(m, AssistantMessage) for call in m.calls}
    tidied = []
    for call in calls:
        call_id = f"call_{secrets.token_hex(8)}" if call.id in taken else call.id
        taken.add(call_id)
        tidied.append(replace(call, id=call_id, arguments=call.arguments.strip() or "{}"))
    return tuple(tidied)


def function(tool: ToolSpec, *, strict: bool) -> Json:
    declared = {"name": tool.name, "description": tool.description, "parameters": dict(tool.parameters)}
    return declared | {"parameters": _closed(tool.parameters), "strict": True} if strict else declared


def _closed(schema: Mapping[str, Any]) -> Json:
    """Strict mode wants closed objects with every field required, so optional fields become nullable."""
    closed = {key: value for key, value in schema.items() if key != "default"}
    if "items" in schema:
        closed["items"] = _closed(schema["items"])
    if schema.get("type") == "object":
        fields = {
            name: _closed(field) if name in schema.get("required", ()) else _nullable(_closed(field))
            for name, field in schema.get("properties", {}).items()
        }
        closed |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    return closed


def _nullable(schema: Json) -> Json:
    if not isinstance(schema.get("type"), str):
        return {"anyOf": [schema, {"type": "null"}]}
    choices = {"enum": [*schema["enum"], None]} if "enum" in schema else {}
    return schema | {"type": [schema["type"], "null"]} | choices
