"""A conversation as the evaluation sees it, whichever loop is answering."""

from collections.abc import Generator
from typing import NamedTuple, Protocol

from assistant.manager import Manager
from assistant.models.interface import AssistantMessage, Message, Model, Request, ToolMessage
from assistant.trace import Trace
from db.principals import Principal


class Exchange(NamedTuple):
    reply: str  # as a text-only channel shows it
    trace: Trace
    shows_card: bool


class Chat(Protocol):
    id: str

    def say(self, text: str) -> Exchange: ...


class DeskhandChat:
    def __init__(self, manager: Manager, principal: Principal, language: str) -> None:
        self.id = manager.start(principal, language)
        self._manager, self._principal = manager, principal
        self._card_id: str | None = None

    def say(self, text: str) -> Exchange:
        answer = self._manager.ask(self._principal, self.id, text, self._card_id)
        self._card_id = answer.proposal.id if answer.proposal else None
        return Exchange(answer.reply, answer.trace, shows_card=answer.proposal is not None)


class WatchedModel:
    """Keeps what was sent to a model, to be searched for personal data."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._sent: list[str] = []

    def stream(self, request: Request) -> Generator[str | AssistantMessage]:
        self._sent += [request.system, *map(_text_of, request.messages)]
        return self._model.stream(request)

    def take_sent(self) -> str:
        sent, self._sent = self._sent, []
        return "\n".join(sent)


def _text_of(message: Message) -> str:
    if isinstance(message, ToolMessage):
        return message.content
    calls = message.calls if isinstance(message, AssistantMessage) else ()
    return "\n".join([message.text, *(call.arguments for call in calls)])
