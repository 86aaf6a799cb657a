"""A model's part of a turn: rounds of tool calls, then a reply that is checked a sentence at a time."""

import traceback
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime

import structlog

from assistant.events import Event, ToolStarted
from assistant.models.interface import (
    AssistantMessage,
    Model,
    ModelFailure,
    Request,
    ToolCall,
    ToolSpec,
    UserMessage,
)
from assistant.reply_check import Facts, ReplyCheck, leaked_calls
from assistant.trace import Trace
from assistant.turn.history import completed_calls, results_of
from assistant.turn.state import TurnState
from db.leases import LeaseLost
from db.principals import Staff
from db.text import storable
from prompts import say
from tools.arguments import BadCall
from tools.registry import tools_for

log = structlog.get_logger()

MAX_ROUNDS = 4
MAX_CALLS_A_ROUND = 8
_LONGEST_PREAMBLE = 160  # characters. A model that has said this much is not about to call a tool


@dataclass(frozen=True)
class Ending:
    fault: str | None = None  # why the model's answer can't stand
    states_facts: bool = False
    is_unheard: bool = False  # it only talked, where a confirmation card was due


def ask(turn: TurnState, model: Model) -> Generator[Event, None, Ending]:
    """However the model fails, this returns, so that the built-in model can take over."""
    trace, detail = turn.transcript.trace, ""
    try:
        ending = yield from _rounds(turn, model)
        trace.guards += [ending.fault] if ending.fault else []
    except LeaseLost:
        raise
    except ModelFailure as failure:
        ending, detail = Ending(failure.cause), str(failure)
    except Exception:
        ending, detail = Ending("error"), traceback.format_exc()
    if ending.fault:
        detail = turn.transcript.masker.mask(detail)
        log.warning(
            "model_failed", conversation=turn.lease.conversation.id, cause=ending.fault, detail=detail
        )
    trace.answered_by = "builtin" if ending.fault or ending.is_unheard else "model"
    trace.fallback = ending.fault
    return ending


def _rounds(turn: TurnState, model: Model) -> Generator[Event, None, Ending]:
    transcript, request = turn.transcript, _first_request(turn)
    for _ in range(MAX_ROUNDS):
        check, said_before = ReplyCheck(_facts(turn)), transcript.reply
        message = yield from _stream(turn, model, request, check)
        if not message.calls and turn.ends_in_a_card:
            return Ending(check.fault, is_unheard=True)
        if not message.calls:
            is_empty = transcript.reply == said_before
            return Ending(check.fault or ("empty" if is_empty else None), check.states_facts)
        if _only_repeats(transcript.trace, message.calls):
            return Ending("repeated_call")
        yield from _call_tools(turn, message.calls)
        if transcript.has_acted:
            return Ending()
        results = results_of(message.calls, transcript.trace.steps[-len(message.calls) :])
        request = replace(request, messages=(*request.messages, message, *results))
    return Ending("round_limit")


def _only_repeats(trace: Trace, calls: Sequence[ToolCall]) -> bool:
    """A model that asks again for what it has just been given is in a loop, and more rounds won't end it."""
    made = {(step.name, step.raw_arguments) for step in trace.steps if step.caller == "model"}
    return all((call.name, call.arguments) in made for call in calls)


def _first_request(turn: TurnState) -> Request:
    principal, trace = turn.dispatcher.principal, turn.transcript.trace
    offered = tools_for(turn.setup.tools, principal, turn.plan.area)
    return Request(
        system=say("en", "system.prompt", shop=turn.setup.shop.name, is_staff=isinstance(principal, Staff)),
        messages=(
            *turn.history.messages(),
            UserMessage(turn.transcript.mask_input()),
            *completed_calls(trace.steps, "looking"),
        ),
        tools=[ToolSpec(each.name, each.description, each.schema) for each in offered],
        deadline=turn.deadline,
        usage=trace.usage,
    )


def _stream(
    turn: TurnState, model: Model, request: Request, check: ReplyCheck
) -> Generator[Event, None, AssistantMessage]:
    """Shows the sentences that pass, and returns the message as the next round should see it."""
    message, transcript = AssistantMessage(), turn.transcript
    said_before, length = transcript.reply, 0
    # Beside a card, words can only repeat it or, like "this can't be cancelled", contradict it.
    is_muted = turn.ends_in_a_card

    def show(sentences: Sequence[str]) -> Iterator[Event]:
        for sentence in () if is_muted else sentences:
            turn.check_lease()
            text = transcript.masker.restore(storable(sentence))
            yield from (
                transcript.paragraph(text) if transcript.reply == said_before else transcript.write(text)
            )

    with closing(model.stream(request)) as stream:
        for piece in stream:
            if isinstance(piece, AssistantMessage):
                message = piece
                continue
            yield from show(check.feed(piece))
            if check.fault not in (None, "markup"):  # markup may be a call, and is worth reading to its end
                return AssistantMessage()
            length += len(piece)
            if is_muted and check.has_passed_any and not check.fault and length > _LONGEST_PREAMBLE:
                return AssistantMessage()
    yield from show(check.finish())
    turn.check_lease()

    calls = message.calls
    if check.fault == "markup" and not calls:
        calls = _written_calls(turn, message.text, request.tools)
    return replace(message, text="" if check.fault else message.text, calls=calls[:MAX_CALLS_A_ROUND])


def _written_calls(turn: TurnState, text: str, offered: Sequence[ToolSpec]) -> tuple[ToolCall, ...]:
    """The calls that a model printed instead of making. Text that names any other tool is only text."""
    trace, names = turn.transcript.trace, {tool.name for tool in offered}
    found = [call for call in leaked_calls(text) if call[0] in names]
    trace.guards += ["leaked_call"] if found else []
    return tuple(ToolCall(f"written{place:02d}", *call) for place, call in enumerate(found, len(trace.steps)))


def _call_tools(turn: TurnState, calls: Sequence[ToolCall]) -> Iterator[Event]:
    """Reads run side by side. Of the writes, only the first that goes through counts."""
    dispatcher, tools = turn.dispatcher, turn.setup.tools
    yield from (ToolStarted(call.name) for call in calls if call.name in tools)
    with ThreadPoolExecutor(MAX_CALLS_A_ROUND, "deskhand-read") as pool:
        reads = {
            place: pool.submit(dispatcher.call, call.name, call.arguments)
            for place, call in enumerate(calls)
            if not (call.name in tools and tools[call.name].writes)
        }
    for place, call in enumerate(calls):
        if place in reads:
            outcome = reads[place].result()
        elif turn.transcript.has_acted:
            outcome = dispatcher.failed(call.name, {}, BadCall("one_write_at_a_time"))
        else:
            outcome = dispatcher.call(call.name, call.arguments)
        yield turn.transcript.record(outcome, "model", call.arguments)


def _facts(turn: TurnState) -> Facts:
    trace, earlier = turn.transcript.trace, turn.history.traces
    return Facts(
        language=trace.language,
        said=[*(each.input for each in earlier), trace.input],
        results=[(step.name, step.result) for step in trace.steps],
        earlier=[(step.name, step.result) for each in earlier for step in each.steps],
        placeholders=turn.transcript.masker.placeholders,
        today=datetime.now(turn.setup.shop.zone).date(),
    )
