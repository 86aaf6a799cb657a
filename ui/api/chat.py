"""Conversations, for customers."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Header, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse
from pydantic import BaseModel, Field

from assistant.manager import MAX_MESSAGE_LENGTH, Receipt
from db.actions import get_action
from db.conversations import get_conversation
from db.people import preferred_language
from db.refusal import Refusal
from db.tables.chat import Button
from ui.api.callers import Caller, ThisSite
from ui.api.turns import Turn, stream, wait_for_answer

router = APIRouter(prefix="/conversations", tags=["chat"])

_ID_PATTERN = r"^[0-9A-Za-z_-]{1,64}$"
Id = Annotated[str, Path(pattern=_ID_PATTERN)]
RequestKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        pattern=r"^[ -~]{1,200}$",
        description="A retry with the same key, in the same conversation, is the same turn",
    ),
]
_TURN_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"description": "The answered turn, or its events", "content": {"text/event-stream": {}}},
    202: {"description": "Stored, and still being answered", "model": Turn},
}


class NewConversation(BaseModel, extra="forbid"):
    language: Literal["zh", "en"] | None = Field(default=None, description="Until a message shows otherwise")


class Conversation(BaseModel, from_attributes=True):
    id: str
    title: str | None = None
    updated_at: datetime | None = None


class Thread(BaseModel):
    id: str
    turns: list[Turn] = Field(description="The latest, oldest first")


class Message(BaseModel, extra="forbid"):
    text: str = Field(description=f"Up to {MAX_MESSAGE_LENGTH:,} characters")
    seen_action_id: str | None = Field(
        default=None,
        pattern=_ID_PATTERN,
        description="The action on screen. Without it, a typed yes confirms nothing",
    )


@dataclass
class _Answering:
    """Hands a stored turn to a worker, and reports on it in the form that the client asked for."""

    site: ThisSite
    request: Request
    response: Response
    wait: Annotated[int, Query(ge=0, le=60, description="Seconds to wait for the answer")] = 40

    async def report(self, receipt: Receipt) -> Turn | Response:
        # This also checks whose turn it is, which joining a running worker would not.
        answer = await run_in_threadpool(self.site.manager.answer, receipt)
        if "text/event-stream" in self.request.headers.get("accept", ""):
            events = stream(answer, self.site.workers.follow(receipt))
            return EventSourceResponse(events, headers={"X-Accel-Buffering": "no"})
        if not answer.is_finished:
            answer = await wait_for_answer(self.site.workers.follow(receipt), self.wait) or answer
        self.response.status_code = 200 if answer.is_finished else 202
        return Turn.of(answer)


Answering = Annotated[_Answering, Depends()]


@router.post("", status_code=201)
def start_conversation(site: ThisSite, caller: Caller, body: NewConversation | None = None) -> Conversation:
    with site.database.read() as session:
        language = (body and body.language) or preferred_language(session, caller)
    return Conversation(id=site.manager.start(caller, language))


@router.get("")
def list_conversations(site: ThisSite, caller: Caller) -> list[Conversation]:
    """The latest 30 in which something was said."""
    return [Conversation.model_validate(each) for each in site.manager.conversations(caller)]


@router.get("/{conversation_id}")
def read_conversation(
    site: ThisSite, caller: Caller, conversation_id: Id, limit: Annotated[int, Query(ge=1, le=500)] = 50
) -> Thread:
    """Replies from staff and news of a refund appear here too."""
    answers = site.manager.answers(caller, conversation_id, limit)
    return Thread(id=conversation_id, turns=[Turn.of(each) for each in answers])


@router.post("/{conversation_id}/messages", response_model=Turn, responses=_TURN_RESPONSES)
async def send_message(
    caller: Caller, conversation_id: Id, body: Message, answering: Answering, key: RequestKey = None
) -> Turn | Response:
    """Any 2xx means that the message is stored and will be answered."""
    send = answering.site.manager.send
    return await answering.report(
        await run_in_threadpool(
            send, caller, conversation_id, body.text, body.seen_action_id, request_key=key
        )
    )


@router.get("/{conversation_id}/turns/{turn_id}", response_model=Turn, responses=_TURN_RESPONSES)
async def read_turn(
    caller: Caller, conversation_id: Id, turn_id: Annotated[int, Path(ge=1, lt=2**31)], answering: Answering
) -> Turn | Response:
    """Picks a turn up again after a 202 or a dropped connection."""
    return await answering.report(Receipt(caller, conversation_id, turn_id))


@router.post(
    "/{conversation_id}/actions/{action_id}/{button}", response_model=Turn, responses=_TURN_RESPONSES
)
async def settle_action(
    caller: Caller,
    conversation_id: Id,
    action_id: Id,
    button: Button,
    answering: Answering,
    key: RequestKey = None,
) -> Turn | Response:
    """Confirms or cancels an action. However often it is confirmed, it is carried out once."""
    site = answering.site

    def press() -> Receipt:
        with site.database.read() as session:
            if not get_action(session, get_conversation(session, caller, conversation_id), action_id):
                raise Refusal("no_such_action")
        return site.manager.send(caller, conversation_id, button, action_id, request_key=key)

    return await answering.report(await run_in_threadpool(press))
