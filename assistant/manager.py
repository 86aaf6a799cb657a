"""The conversation manager: takes messages, and answers each conversation's in order, one at a time."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from assistant.answer import Answer
from assistant.events import Done, Event
from assistant.heartbeat import Heartbeat
from assistant.setup import Setup
from assistant.turn.runner import run_turn
from db import conversations
from db.access.rate_limits import sender_of
from db.actions import get_actions
from db.database import Session
from db.leases import Lease, LeaseLost, abandoned_turns, is_leased, lease_next_turn
from db.photos import add_photos, clean_photos
from db.principals import Principal, principal_of
from db.refusal import Refusal
from db.tables import Conversation, Turn
from db.tables.chat import Button
from db.text import storable
from prompts import say

MAX_MESSAGE_LENGTH = 4000
# Waiters look less and less often, or a crowd of them would starve the turn that they wait for.
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.025, 0.8


@dataclass(frozen=True)
class Receipt:
    """Proof that a message is stored. `follow` it to get the answer."""

    principal: Principal
    conversation_id: str
    turn_id: int


class Manager:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._database = setup.database
        self._heartbeat = Heartbeat(setup.database)

    def start(self, principal: Principal, language: str) -> str:
        with self._database.write() as session:
            return conversations.start_conversation(session, principal, language).id

    def send(
        self,
        principal: Principal,
        conversation_id: str,
        message: str | Button,
        seen_action_id: str | None = None,
        photos: Sequence[bytes] = (),
        request_key: str | None = None,
    ) -> Receipt:
        """Stores a message or a button press. `seen_action_id` is the card that was on screen at the time.

        Sending it again with the same `request_key` stores nothing, and returns the same receipt.
        """
        button = message if isinstance(message, Button) else None
        text = "" if photos and not message.strip() else checked_text(message)
        jpegs = clean_photos(photos)
        with self._database.write() as session:
            conversation = conversations.get_conversation(session, principal, conversation_id)
            if sent := conversations.turn_sent_with(session, conversation, request_key):
                if (sent.button or sent.text, sent.seen_action_id) != (button or text, seen_action_id):
                    raise Refusal("idempotency_key_reused")
                return Receipt(principal, conversation_id, sent.id)
            for limit in self.setup.message_limits:
                limit.spend(session, sender_of(principal))
            if button:
                text = say(conversation.language, f"dialogue.{button}_button")
            text = text or say(conversation.language, "notices.photos_sent", count=len(jpegs))
            photo_ids = add_photos(session, conversation, jpegs)
            turn = conversations.add_turn(
                session, conversation, text, button, seen_action_id, photo_ids, request_key
            )
            return Receipt(principal, conversation_id, turn.id)

    def follow(self, receipt: Receipt) -> Iterator[Event]:
        """Yields the message's events, ending with Done. Earlier unanswered messages are answered first.

        Any number of followers may share a receipt. One runs the turn, and the others get only Done.
        """
        pause = _FIRST_PAUSE_SECONDS
        while True:
            with self._database.read() as session:
                conversation = conversations.get_conversation(
                    session, receipt.principal, receipt.conversation_id
                )
                turn = conversations.get_turn(session, conversation, receipt.turn_id)
                if turn.finished_at:
                    [answer] = _answers(session, conversation, [turn])
                    break
            if is_leased(conversation):
                time.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
            elif lease := self._lease(conversation, turn):
                is_own = lease.turn.id == turn.id
                with suppress(LeaseLost), self._heartbeat.keeping(lease):
                    yield from (event for event in run_turn(self.setup, lease) if is_own)
                    if is_own:
                        return
        yield Done(answer)

    def ask(
        self,
        principal: Principal,
        conversation_id: str,
        message: str | Button,
        seen_action_id: str | None = None,
    ) -> Answer:
        *_, done = self.follow(self.send(principal, conversation_id, message, seen_action_id))
        assert isinstance(done, Done)
        return done.answer

    def answer(self, receipt: Receipt) -> Answer:
        """The turn as it stands, finished or not."""
        with self._database.read() as session:
            conversation = conversations.get_conversation(session, receipt.principal, receipt.conversation_id)
            turn = conversations.get_turn(session, conversation, receipt.turn_id)
            return _answers(session, conversation, [turn])[0]

    def abandoned(self, limit: int = 50) -> list[Receipt]:
        """Stored messages that no one is answering, because their process died."""
        with self._database.read() as session:
            return [
                Receipt(principal_of(owner), conversation_id, turn_id)
                for owner, conversation_id, turn_id in abandoned_turns(session, limit)
            ]

    def answers(self, principal: Principal, conversation_id: str, limit: int = 50) -> list[Answer]:
        """The latest turns, oldest first, unfinished ones included."""
        with self._database.read() as session:
            conversation = conversations.get_conversation(session, principal, conversation_id)
            return _answers(session, conversation, conversations.latest_turns(session, conversation, limit))

    def conversations(self, principal: Principal) -> Sequence[Conversation]:
        with self._database.read() as session:
            return conversations.list_conversations(session, principal)

    def _lease(self, conversation: Conversation, turn: Turn) -> Lease | None:
        with self._database.write() as session:
            return lease_next_turn(session, conversation.id, up_to=turn.id)


def checked_text(text: str) -> str:
    if len(text) > MAX_MESSAGE_LENGTH:
        raise Refusal("message_too_long", length=len(text), limit=MAX_MESSAGE_LENGTH)
    if text := storable(text).strip():
        return text
    raise Refusal("empty_message")


def _answers(session: Session, conversation: Conversation, turns: list[Turn]) -> list[Answer]:
    actions = get_actions(
        session, conversation, {turn.shown_action_id for turn in turns if turn.shown_action_id}
    )
    return [Answer.of(turn, actions.get(turn.shown_action_id or "")) for turn in turns]
