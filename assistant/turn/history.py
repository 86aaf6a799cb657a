"""Earlier turns as a model sees them. They come from the traces, so they are masked and whole."""

import json
from collections.abc import Sequence

from assistant.models.interface import AssistantMessage, Message, ToolCall, ToolMessage, UserMessage
from assistant.trace import Step, Trace
from db.tables import Turn
from tools.results import Card

TURNS_REMEMBERED = 6


class History:
    def __init__(self, turns: Sequence[Turn]) -> None:
        self.said = [turn.text for turn in turns if turn.text]
        self.has_photos = any(turn.photo_ids for turn in turns)
        self.numbers = [
            number for turn in turns for card in turn.cards for _, number in Card(**card).numbers()
        ]
        self._last_reply, self._choices = (turns[-1].reply, turns[-1].choices) if turns else ("", [])
        self.last_question = self._last_reply if is_question(self._last_reply) else ""
        self.traces: list[Trace] = []
        for trace in (Trace.model_validate(turn.trace) for turn in turns):
            if trace.fallback == "moderation":
                # The provider doesn't say which part it refused, and would refuse any request that held it.
                self.traces.clear()
            elif trace.input and trace.reply:
                self.traces.append(trace)

    @property
    def ends_with_proposal(self) -> bool:
        return bool(self.traces) and self.traces[-1].has_proposal

    def spelled_out(self, text: str) -> str:
        """A bare "2" after a numbered list of choices means the second."""
        numbered = (
            choice for choice in self._choices if f"{text.strip()}. {choice}" in self._last_reply.splitlines()
        )
        return next(numbered, text)

    def messages(self) -> list[Message]:
        """Only the last turn keeps its results: older ones are stale, and look-ahead fetches them afresh."""
        messages: list[Message] = []
        for trace in self.traces:
            messages.append(UserMessage(trace.input))
            if trace is self.traces[-1]:
                messages += completed_calls(
                    [step for step in trace.steps if step.result["success"]], "earlier"
                )
            messages.append(AssistantMessage(trace.reply))
        return messages


def completed_calls(steps: Sequence[Step], id_prefix: str) -> list[Message]:
    """Calls that code made or is replaying, as one round with its results."""
    calls = tuple(
        ToolCall(f"{id_prefix}{place:02d}", step.name, compact_json(step.arguments))
        for place, step in enumerate(steps)
    )
    return [AssistantMessage(calls=calls), *results_of(calls, steps)] if calls else []


def results_of(calls: Sequence[ToolCall], steps: Sequence[Step]) -> list[Message]:
    return [ToolMessage(call.id, compact_json(step.result)) for call, step in zip(calls, steps, strict=True)]


def is_question(reply: str) -> bool:
    return reply.rstrip().endswith(("?", "？"))


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
