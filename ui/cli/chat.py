"""`deskhand chat`: the conversation in a terminal, or as JSON lines for a program."""

import io
import json
import sys
import time
from collections.abc import Iterator
from typing import Any

import click
import structlog

from assistant.answer import Answer
from assistant.events import Done, Text
from assistant.manager import Manager
from assistant.reading.text import detect_language
from assistant.trace import Trace
from db.people import find_customer, preferred_language
from db.principals import Principal, Staff
from db.refusal import Refusal
from db.text import storable
from prompts import say
from ui.cli import BadInput
from ui.logs import configure_logs
from ui.settings import load_settings
from ui.wiring import build_manager

log = structlog.get_logger()

# JSON allows these raw, but some readers of lines would split on them.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


@click.command()
@click.option(
    "--customer", metavar="ID", type=storable, help="Chat as this customer (an id or an e-mail address)."
)
@click.option("--staff", metavar="NAME", type=storable, help="Chat as this member of staff.")
@click.option("--conversation", metavar="ID", type=storable, help="Resume this conversation.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each line read.")
@click.option("--each-new", is_flag=True, help="Open a new conversation for each line.")
def chat_command(
    customer: str | None, staff: str | None, conversation: str | None, as_json: bool, each_new: bool
) -> None:
    """Chat in the terminal, one message a line."""
    if bool(customer) == bool(staff):
        raise click.UsageError("Give either --customer ID or --staff NAME.")
    if conversation is not None and each_new:
        raise click.UsageError("--conversation and --each-new can't be used together.")
    _use_utf8()
    settings = load_settings()
    is_interactive = sys.stdin.isatty() and not as_json
    configure_logs(settings.log_level or ("warning" if is_interactive else "info"))
    database = settings.open_database()
    with database.read() as session:
        principal = find_customer(session, customer) if customer else Staff(str(staff))
        if principal is None:
            raise BadInput(f"There is no customer {customer}. Customers come from `deskhand import orders`.")
        language = preferred_language(session, principal)
    chat = _Chat(build_manager(settings, database, settings.shop), principal, language, each_new)
    if conversation is not None:
        chat.resume(conversation)
    if not as_json:
        chat.print_news()

    for line in _lines(prompt=is_interactive):
        if as_json:
            click.echo(json.dumps(chat.as_json(line), ensure_ascii=False).translate(_LINE_SEPARATORS))
        else:
            chat.print_reply(line)
    if is_interactive and chat.conversation_id:
        click.echo(f"\nResume with --conversation {chat.conversation_id}", err=True)


class _Chat:
    def __init__(self, manager: Manager, principal: Principal, language: str, each_new: bool) -> None:
        self.conversation_id: str | None = None
        self._manager = manager
        self._principal = principal
        self._language = language
        self._each_new = each_new
        self._last: Answer | None = None
        self._last_news_id = 0

    def resume(self, conversation_id: str) -> None:
        try:
            answers = self._manager.answers(self._principal, conversation_id)
        except Refusal:
            raise BadInput(f"There is no conversation {conversation_id} for this person.") from None
        self.conversation_id = conversation_id
        self._last = next((answer for answer in reversed(answers) if answer.is_finished), None)

    def print_news(self) -> None:
        """Staff replies and notices that have come since the last thing shown."""
        answers = self._manager.answers(self._principal, self.conversation_id) if self.conversation_id else []
        shown = max(self._last_news_id, *(each.turn_id for each in answers if each.question), 0)
        for answer in answers:
            if answer.turn_id > shown:
                _print(f"{answer.author}: {answer.reply}\n" if answer.author else f"{answer.reply}\n")
                self._last, self._last_news_id = answer, answer.turn_id

    def print_reply(self, line: str) -> None:
        self.print_news()
        try:
            has_streamed = False
            for event in self._events(line):
                if isinstance(event, Text):
                    has_streamed = True
                    _print(event.text)
                elif not has_streamed:  # another process answered it
                    _print(event.answer.reply)
        except Refusal as refusal:
            _print(self._sentence(refusal, line))
        click.echo()

    def as_json(self, line: str) -> dict[str, Any]:
        started = time.perf_counter()
        try:
            *_, done = self._events(line)
            assert isinstance(done, Done)
            reply, trace = done.answer.reply, done.answer.trace
            error = "turn_failed" if "turn_failed" in trace.guards else None
        except Refusal as refusal:
            reply, trace, error = self._sentence(refusal, line), Trace(), refusal.code
        except Exception as failure:  # the database is out of reach, and this line is still owed its answer
            log.error("turn_failed", error=type(failure).__name__)
            reply, trace, error = say(self._language, "dialogue.turn_failed"), Trace(), "turn_failed"
        card = self._last and self._last.proposal
        return {
            "conversation_id": self.conversation_id,
            "reply": reply,
            "intent": trace.intent,
            "answered_by": trace.answered_by,
            "model_calls": trace.usage.requests,
            "tool_calls": [step.model_dump(include={"name", "arguments", "result"}) for step in trace.steps],
            "pending_action": {
                "id": card.id,
                "tool": card.tool,
                "arguments": card.arguments,
                "details": card.card.fields,
            }
            if card and card.is_waiting
            else None,
            "error": error,
            "elapsed_ms": round((time.perf_counter() - started) * 1000, 1),
        }

    def _events(self, line: str) -> Iterator[Text | Done]:
        if self._each_new or self.conversation_id is None:
            self.conversation_id, self._last = self._manager.start(self._principal, self._language), None
        card = self._last and self._last.proposal
        receipt = self._manager.send(self._principal, self.conversation_id, line, card.id if card else None)
        for event in self._manager.follow(receipt):
            if isinstance(event, Done):
                self._last = event.answer
            if isinstance(event, Text | Done):
                yield event

    def _sentence(self, refusal: Refusal, line: str) -> str:
        return refusal.sentence(
            detect_language(line[:200], self._last.trace.language if self._last else self._language)
        )


def _use_utf8() -> None:
    """Whatever the locale. A byte-order mark is skipped, and only a line feed ends a line."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline="\n")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def _lines(*, prompt: bool) -> Iterator[str]:
    while True:
        if prompt:
            click.echo("> ", nl=False)
        if not (line := sys.stdin.readline()):
            return
        yield line.rstrip("\r\n")


def _print(text: str) -> None:
    """A record's text must not reach the terminal as escape codes."""
    click.echo(
        "".join(char for char in text if char.isprintable() or (char.isspace() and char != "\r")), nl=False
    )
