"""The baseline: call the model, run the tools it asks for, and repeat.

It shares Deskhand's system prompt, tools, masking, limits and confirmation step. It offers all the role's
tools and sends the whole history, and has no look-ahead, grounding, reply check or fallback.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from assistant.evaluation.chats import Exchange
from assistant.models.interface import (
    AssistantMessage,
    Message,
    Model,
    ModelFailure,
    Request,
    ToolCall,
    ToolSpec,
    UserMessage,
)
from assistant.reading.text import is_plain_no, is_plain_yes
from assistant.setup import Setup
from assistant.turn.history import completed_calls, results_of
from assistant.turn.model_rounds import MAX_ROUNDS
from assistant.turn.transcript import Transcript
from db.conversations import start_conversation
from db.people import own_details
from db.principals import Principal, Staff
from db.refusal import Refusal
from prompts import say
from tools.dispatch import Dispatcher, Outcome
from tools.grounding import Evidence
from tools.privacy.masker import Masker
from tools.registry import tools_for
from tools.tool import Area, Tool


class _Unchecked(Evidence):
    def check(self, tool: Tool, arguments: dict[str, Any]) -> None:
        """Takes the model's word for every number and reason."""


class PlainLoop:
    def __init__(self, setup: Setup, model: Model, principal: Principal, language: str) -> None:
        self._setup, self._model, self._language = setup, model, language
        self._masker = Masker()
        with setup.database.write() as session:
            self.id = start_conversation(session, principal, language).id
            self._masker.learn(own_details(session, principal))
        self._dispatcher = Dispatcher(
            setup.tools,
            setup.database,
            setup.shop,
            principal,
            self.id,
            language,
            self._masker,
            _Unchecked([]),
        )
        self._system = say("en", "system.prompt", shop=setup.shop.name, is_staff=isinstance(principal, Staff))
        offered = tools_for(setup.tools, principal, Area.ALL)
        self._tools = [ToolSpec(each.name, each.description, each.schema) for each in offered]
        self._messages: list[Message] = []
        self._waiting: Outcome | None = None

    def say(self, text: str) -> Exchange:
        transcript = Transcript(self._masker, self._language)
        transcript.trace.input = self._masker.mask(text)
        self._messages.append(UserMessage(transcript.trace.input))
        if self._waiting and is_plain_yes(text):
            self._confirm(transcript, self._waiting)
        elif self._waiting and is_plain_no(text):
            self._waiting = None
            list(transcript.say("declined"))
        else:
            self._run_rounds(transcript)
        self._waiting = None if transcript.has_handed_off else transcript.proposal or self._waiting
        if self._waiting and self._waiting.card:
            list(transcript.describe(self._waiting.card))
            list(transcript.say("how_to_confirm"))
        trace = transcript.finished_trace()
        if not isinstance(self._messages[-1], AssistantMessage):
            self._messages.append(AssistantMessage(trace.reply or say("en", "dialogue.turn_failed")))
        return Exchange(transcript.reply, trace, shows_card=self._waiting is not None)

    def _run_rounds(self, transcript: Transcript) -> None:
        trace = transcript.trace
        request = Request(
            self._system, (), self._tools, time.monotonic() + self._setup.turn_seconds, trace.usage
        )
        for _ in range(MAX_ROUNDS):
            try:
                *_, message = self._model.stream(replace(request, messages=tuple(self._messages)))
            except ModelFailure as failure:
                trace.fallback = failure.cause
                return
            assert isinstance(message, AssistantMessage)
            trace.answered_by = "model"
            self._messages.append(message)
            list(transcript.paragraph(self._masker.restore(message.text)))
            if not message.calls:
                return
            self._call_tools(transcript, message.calls)
            if transcript.has_acted:
                list(transcript.report(transcript.shown if transcript.has_handed_off else []))
                return
        trace.fallback = "round_limit"

    def _call_tools(self, transcript: Transcript, calls: Sequence[ToolCall]) -> None:
        for call in calls:
            transcript.record(self._dispatcher.call(call.name, call.arguments), "model", call.arguments)
        self._messages += results_of(calls, transcript.trace.steps[-len(calls) :])

    def _confirm(self, transcript: Transcript, waiting: Outcome) -> None:
        assert waiting.card
        try:
            with self._setup.database.write() as session:
                outcome = self._dispatcher.confirm(
                    session, waiting.name, waiting.arguments, waiting.card, self._language
                )
        except Refusal as refusal:
            outcome = self._dispatcher.failed(waiting.name, waiting.arguments, refusal)
        self._waiting = None
        transcript.record(outcome, "confirmation")
        list(transcript.report(transcript.shown))
        self._messages += completed_calls(transcript.trace.steps, f"yes{len(self._messages):04d}")
