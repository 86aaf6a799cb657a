"""A turn as the API shows it: one JSON body, or a stream of events."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any, Literal

from fastapi.sse import format_sse_event
from pydantic import BaseModel, Field
from pydantic_core import to_json

from assistant.answer import Answer, Proposal
from assistant.events import Done, Event, Proposed, Text, ToolFinished, ToolStarted
from db.tables.chat import ActionStatus
from tools.results import Card
from ui.web.workers import LiveTurn

_KEEP_ALIVE_SECONDS = 15


class Action(BaseModel):
    id: str
    tool: str
    status: ActionStatus = Field(description="Only a pending one can be confirmed")
    arguments: dict[str, Any]
    details: dict[str, Any] = Field(description="Show these before asking for a yes")

    @classmethod
    def of(cls, proposal: Proposal) -> "Action":
        return cls(
            id=proposal.id,
            tool=proposal.tool,
            status=proposal.status,
            arguments=proposal.arguments,
            details=proposal.card.fields,
        )


class Turn(BaseModel):
    id: int
    conversation_id: str
    sent_at: datetime
    message: str = Field(description="Empty for a notice or a reply from staff")
    is_finished: bool
    reply: str = Field(description="The whole answer, as plain text")
    caption: str = Field(description="The same, less what the cards and choices show")
    cards: list[Card]
    choices: list[str] = Field(description="Answers to offer; send one back as a message")
    action: Action | None
    answered_by: Literal["model", "builtin", "staff"] | None
    author: str | None = Field(description="The member of staff who wrote the reply")

    @classmethod
    def of(cls, answer: Answer) -> "Turn":
        return cls(
            id=answer.turn_id,
            conversation_id=answer.conversation_id,
            sent_at=answer.sent_at,
            message=answer.question,
            is_finished=answer.is_finished,
            reply=answer.reply,
            caption=answer.caption,
            cards=answer.cards,
            choices=answer.choices,
            action=Action.of(answer.proposal) if answer.proposal else None,
            answered_by=answer.trace.answered_by if answer.is_finished else None,
            author=answer.author,
        )


async def wait_for_answer(live: LiveTurn, seconds: float) -> Answer | None:
    with _queue_of(live) as events, suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while event := await events.get():
                if isinstance(event, Done):
                    return event.answer
    return None


async def stream(stored: Answer, live: LiveTurn) -> AsyncIterator[bytes]:
    yield _message("accepted", Turn.of(stored))
    with _queue_of(live) as events:
        while True:
            try:
                event = await asyncio.wait_for(events.get(), _KEEP_ALIVE_SECONDS)
            except TimeoutError:
                yield format_sse_event(comment="waiting")
                continue
            if event is None:
                return
            yield _message(*_spelled(event))


@contextmanager
def _queue_of(live: LiveTurn) -> Iterator[asyncio.Queue[Event | None]]:
    """Waiting this way holds no thread, so slow turns don't keep other requests out."""
    loop, events = asyncio.get_running_loop(), asyncio.Queue[Event | None]()
    with live.listening(lambda event: loop.call_soon_threadsafe(events.put_nowait, event)):
        yield events


def _spelled(event: Event) -> tuple[str, object]:
    match event:
        case ToolStarted():
            return "tool_started", event
        case ToolFinished():
            return "tool_finished", event
        case Text():
            return "text", event
        case Proposed():
            return "action", Action.of(event.proposal)
        case Done():
            return "done", Turn.of(event.answer)


def _message(name: str, data: object) -> bytes:
    return format_sse_event(event=name, data_str=to_json(data).decode())
