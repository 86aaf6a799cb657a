"""Try a provider with a real tool round trip on made-up data, and say what to fix."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from assistant.models.interface import (
    AssistantMessage,
    Message,
    Request,
    ToolCall,
    ToolMessage,
    ToolSpec,
    UserMessage,
)
from assistant.models.provider.adaptations import Adaptation
from assistant.models.provider.failures import NO_TOOL_SUPPORT, ProviderFailure
from assistant.models.provider.model import ProviderModel
from assistant.models.provider.settings import ProviderSettings
from assistant.models.provider.wire import is_json_object

_SYSTEM = "You are a shop's assistant. Look orders up with the tool, then answer in one short sentence."
_QUESTION = UserMessage("Which city is the parcel for order A1001 in?")
_TOOL = ToolSpec(
    "query_logistics",
    "Returns the city that an order's parcel is in now.",
    {
        "type": "object",
        "properties": {"order_no": {"type": "string", "description": "The order number."}},
        "required": ["order_no"],
    },
)
_CITY = "Hangzhou"
_RESULT = f'{{"success":true,"order_no":"A1001","city":"{_CITY}"}}'
_LOOK_AHEAD = AssistantMessage(calls=(ToolCall("call_doctor", _TOOL.name, '{"order_no":"A1001"}'),))
_STRONGER_MODEL = "Set DESKHAND_MODEL to a model that is better at tool calling."


@dataclass(frozen=True)
class Finding:
    ok: bool
    title: str
    detail: str
    payloads: tuple[str, ...] = ()  # the exact request bodies behind this finding, retries included


def diagnose(settings: ProviderSettings, seconds: float = 30) -> list[Finding]:
    """Each request gets `seconds` to finish. A provider's failure is a finding, never an exception."""
    with closing(_Probe(settings, seconds)) as probe:
        return list(_round_trip(probe))


class _Probe:
    def __init__(self, settings: ProviderSettings, seconds: float) -> None:
        self.settings, self.seconds = settings, seconds
        self._sent: list[bytes] = []
        self.model = ProviderModel(settings, on_send=self._sent.append)

    def close(self) -> None:
        self.model.close()

    def ask(self, *messages: Message) -> AssistantMessage | ProviderFailure:
        request = Request(_SYSTEM, [_QUESTION, *messages], [_TOOL], time.monotonic() + self.seconds)
        try:
            return next(part for part in self.model.stream(request) if isinstance(part, AssistantMessage))
        except ProviderFailure as failure:
            return failure

    def finding(self, ok: bool, title: str, detail: str) -> Finding:
        payloads = tuple(payload.decode() for payload in self._sent)
        self._sent.clear()
        return Finding(ok, title, detail, payloads)

    def failure(self, title: str, failure: ProviderFailure) -> Finding:
        # Only made-up data was sent, so the provider's own words are safe to show.
        said = f" Reason given: {failure.said[:400]}" if failure.said else ""
        title = "No tool support" if failure.advice == NO_TOOL_SUPPORT else title
        return self.finding(False, title, f"{failure}{said}")


def _round_trip(probe: _Probe) -> Iterator[Finding]:
    started = time.monotonic()
    reply = probe.ask()
    if isinstance(reply, ProviderFailure):
        yield probe.failure("The request failed", reply)
        return
    took = f"{probe.settings.model} replied in {time.monotonic() - started:.1f} s."
    yield probe.finding(True, "The provider answers", took)
    if not reply.calls:
        yield _why_no_call(probe, reply)
        return
    if not all(call.name == _TOOL.name and is_json_object(call.arguments) for call in reply.calls):
        detail = f"It named an unknown tool or wrote broken JSON. Try DESKHAND_STRICT=true. {_STRONGER_MODEL}"
        yield Finding(False, "The model's tool call is malformed", detail)
        return
    yield Finding(True, "The model calls tools", f"It called {_TOOL.name} with {reply.calls[0].arguments}.")
    yield _answers_from(probe, reply, "its own call")
    yield _answers_from(probe, _LOOK_AHEAD, "a look-up made for it")
    if adapted := [each.description for each in Adaptation if each in probe.model.adaptations]:
        yield Finding(True, "Requests are adapted to this provider", f"Deskhand sends {'; '.join(adapted)}.")


def _answers_from(probe: _Probe, asked: AssistantMessage, source: str) -> Finding:
    reply = probe.ask(asked, *(ToolMessage(call.id, _RESULT) for call in asked.calls))
    if isinstance(reply, ProviderFailure):
        return probe.failure(f"Sending the result of {source} failed", reply)
    if _CITY.lower() in reply.text.lower():
        return probe.finding(True, f"The model uses the result of {source}", f"It said: {reply.text.strip()}")
    detail = f"Check that the server's chat template shows tool messages to the model. {_STRONGER_MODEL}"
    return probe.finding(False, f"The model ignores the result of {source}", detail)


def _why_no_call(probe: _Probe, reply: AssistantMessage) -> Finding:
    if _TOOL.name in reply.text and "{" in reply.text:
        detail = "Give the server this model's parser (vLLM: --tool-call-parser) or template (llama.cpp)."
        return Finding(False, "The server passes tool calls on as text", detail)
    # With one tool on offer "required" names it, and more servers obey that than a named choice.
    forcing = replace(probe.settings, extra_body={**probe.settings.extra_body, "tool_choice": "required"})
    with closing(_Probe(forcing, probe.seconds)) as forced:
        outcome = forced.ask()
    if isinstance(outcome, ProviderFailure):
        detail = f"Forcing a call failed too, so tool support is unknown. {_STRONGER_MODEL}"
        return forced.finding(False, "The model made no call", f"{detail} Reason: {outcome.said or outcome}")
    if outcome.calls:
        detail = f"It called the tool only when forced, so the server is set up well. {_STRONGER_MODEL}"
        return forced.finding(False, "The model declines to call tools", detail)
    detail = f"Even a forced call did not come. {NO_TOOL_SUPPORT} Ollama ignores forcing, so there the model"
    return forced.finding(False, "No tool support", f"{detail} may only be declining.")
