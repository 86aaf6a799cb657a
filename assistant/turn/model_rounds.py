"""A model's part of a turn: rounds of tool calls, then a reply that is checked a sentence at a time."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime

from assistant.events import Event, ToolStarted
from assistant.models.interface import (
    AssistantMessage,
    Message,
    Model,
    Request,
    ToolCall,
    ToolSpec,
    UserMessage,
)
from assistant.reply_check import Facts, ReplyCheck, leaked_calls
from assistant.turn.history import History, completed_calls, results_of
from assistant.turn.transcript import Transcript
from db.principals import Staff
from prompts import say
from tools.arguments import BadCall, storable
from tools.dispatch import Dispatcher, Outcome
from tools.registry import tools_for
from tools.tool import Area

MAX_ROUNDS = 4
_MAX_CALLS_A_ROUND = 8

_readers = ThreadPoolExecutor(max_workers=16, thread_name_prefix="deskhand-read")


@dataclass(frozen=True)
class Ending:
    fault: str | None = None  # why the model's answer can't stand
    states_facts: bool = False


class ModelRounds:
    def __init__(
        self, model: Model, dispatcher: Dispatcher, transcript: Transcript, history: History
    ) -> None:
        self._model = model
        self._dispatcher = dispatcher
        self._transcript = transcript
        self._history = history

    def run(self, area: Area, deadline: float) -> Generator[Event, None, Ending]:
        """Raises ModelFailure if the provider fails."""
        dispatcher, trace = self._dispatcher, self._transcript.trace
        system = say(
            "en", "system.prompt", shop=dispatcher.shop.name, is_staff=isinstance(dispatcher.principal, Staff)
        )
        offered = tools_for(dispatcher.tools, dispatcher.principal, area)
        specs = [ToolSpec(each.name, each.description, each.schema) for each in offered]
        messages: list[Message] = [
            *self._history.messages(),
            UserMessage(trace.input),
            *completed_calls(trace.steps, "looking"),
        ]
        for _ in range(MAX_ROUNDS):
            check = ReplyCheck(self._facts())
            message = yield from self._stream(
                Request(system, tuple(messages), specs, deadline, trace.usage), check
            )
            if not message.calls:
                fault = check.fault or (None if self._transcript.reply.strip() else "empty")
                return Ending(fault, check.states_facts)
            yield from self._call_tools(message.calls)
            if self._transcript.proposal or self._transcript.has_handed_off:
                return Ending()
            messages += [message, *results_of(message.calls, trace.steps[-len(message.calls) :])]
        return Ending("round_limit")

    def _stream(self, request: Request, check: ReplyCheck) -> Generator[Event, None, AssistantMessage]:
        message = AssistantMessage()
        with closing(self._model.stream(request)) as stream:
            for piece in stream:
                if isinstance(piece, AssistantMessage):
                    message = piece
                    continue
                yield from self._show(check.feed(piece))
                # Markup may be a call written as text, and is worth reading to its end.
                if check.fault not in (None, "markup"):
                    return message
        yield from self._show(check.finish())
        if check.fault == "markup" and not message.calls:
            self._transcript.trace.guards.append("leaked_markup")
            found = enumerate(leaked_calls(message.text), start=len(self._transcript.trace.steps))
            return AssistantMessage(
                calls=tuple(ToolCall(f"written{place:02d}", *call) for place, call in found)
            )
        return replace(message, text="") if check.fault else message

    def _show(self, sentences: Sequence[str]) -> Iterator[Event]:
        for sentence in sentences:
            yield self._transcript.write(self._dispatcher.masker.restore(storable(sentence)))

    def _call_tools(self, calls: Sequence[ToolCall]) -> Iterator[Event]:
        """Reads run side by side. Of the writes, only the first that goes through counts."""
        yield from (ToolStarted(call.name) for call in calls if call.name in self._dispatcher.tools)
        reads = {
            place: _readers.submit(self._dispatcher.call, call.name, call.arguments)
            for place, call in enumerate(calls[:_MAX_CALLS_A_ROUND])
            if len(calls) > 1 and not self._writes(call)
        }
        for place, call in enumerate(calls):
            outcome = reads[place].result() if place in reads else self._call_in_turn(call, place)
            yield self._transcript.record(outcome, "model", call.arguments)

    def _call_in_turn(self, call: ToolCall, place: int) -> Outcome:
        if place >= _MAX_CALLS_A_ROUND:
            return self._dispatcher.failed(call.name, {}, BadCall("too_many_calls"))
        if self._transcript.proposal or self._transcript.has_handed_off:
            return self._dispatcher.failed(call.name, {}, BadCall("one_write_at_a_time"))
        return self._dispatcher.call(call.name, call.arguments)

    def _writes(self, call: ToolCall) -> bool:
        return call.name in self._dispatcher.tools and self._dispatcher.tools[call.name].writes

    def _facts(self) -> Facts:
        trace, earlier = self._transcript.trace, self._history.traces
        return Facts(
            language=trace.language,
            said=[*(each.input for each in earlier), trace.input],
            results=[(step.name, step.result) for step in trace.steps],
            earlier=[(step.name, step.result) for each in earlier for step in each.steps],
            placeholders=self._dispatcher.masker.placeholders,
            today=datetime.now(self._dispatcher.shop.zone).date(),
        )
