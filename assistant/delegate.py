"""Tool calls from a model outside Deskhand, on behalf of a member of staff. It can read, and propose."""

import json
from dataclasses import dataclass
from typing import Any

from assistant.turn.closing import store_proposal
from assistant.turn.transcript import Transcript
from db.access.staff import active_staff
from db.conversations import add_turn, start_conversation
from db.database import Database
from db.leases import lease_next_turn
from db.people import preferred_language
from db.shop import Shop
from prompts import say
from tools.dispatch import Dispatcher, Outcome
from tools.grounding import Evidence
from tools.privacy.masker import Masker
from tools.results import Flat
from tools.tool import Tool


@dataclass(frozen=True)
class Delegated:
    result: Flat  # masked
    conversation_id: str | None = None  # where a write now waits for the person's yes


class Delegate:
    def __init__(self, database: Database, shop: Shop, tools: list[Tool], staff_name: str) -> None:
        with database.read() as session:
            self._staff = active_staff(session, staff_name)
            language = preferred_language(session, self._staff)
        # A write with no confirmation card isn't for an outside model to make.
        self.tools = {each.name: each for each in tools if each.preview or not each.writes}
        self._dispatcher = Dispatcher(
            self.tools, database, shop, self._staff, "", language, Masker(), Evidence([])
        )

    def call(self, name: str, arguments: dict[str, Any]) -> Delegated:
        dispatcher = self._dispatcher
        try:
            with dispatcher.database.read() as session:
                active_staff(session, self._staff.name)
            # We don't hear what the person tells that model, so the card is the check on its arguments.
            outcome = dispatcher.call(
                name, json.dumps(dispatcher.masker.restore_all(arguments)), by_model=False
            )
            return Delegated(
                outcome.result, self._leave_card(outcome) if outcome.needs_confirmation else None
            )
        except Exception as error:
            return Delegated(dispatcher.failed(name, arguments, error).result)

    def _leave_card(self, proposal: Outcome) -> str:
        """In a conversation of its own, because a new card would replace one that still waits."""
        language = self._dispatcher.language
        transcript = Transcript(self._dispatcher.masker, language)
        transcript.trace.input = say(language, "notices.delegated", tool=proposal.name)
        transcript.trace.answered_by = "model"
        transcript.record(proposal, "model")
        with self._dispatcher.database.write() as session:
            conversation = start_conversation(session, self._staff, language)
            turn = add_turn(session, conversation, transcript.trace.input, None, None)
            lease = lease_next_turn(session, conversation.id, up_to=turn.id)
            assert lease  # no one else can see the conversation yet
            store_proposal(session, lease, transcript)
        return conversation.id
