"""Ends a turn: shows the confirmation card, updates the memory, and stores everything under the lease."""

import time
from collections.abc import Iterator

import structlog

from assistant.answer import Answer
from assistant.dialogue.goals import GOALS
from assistant.dialogue.memory import Memory
from assistant.dialogue.plan import Plan
from assistant.events import Done, Event, Proposed
from assistant.intents import Intent
from assistant.turn.transcript import Transcript
from db.actions import drop_action, propose_action, waiting_action
from db.database import Database, Session
from db.leases import Lease, update_conversation, update_turn
from db.tables import PendingAction
from db.tables.base import now
from tools.privacy.masker import Masker
from tools.results import Card

log = structlog.get_logger()


class Closing:
    def __init__(
        self, database: Database, lease: Lease, transcript: Transcript, memory: Memory, masker: Masker
    ) -> None:
        self._started = time.perf_counter()
        self._database = database
        self._lease = lease
        self._transcript = transcript
        self._memory = memory
        self._masker = masker
        self._shows_card = False

    def checkpoint(self) -> None:
        """Stores the cards so far before the slow part, so that a refresh or another process shows them."""
        self._transcript.trace.input = self._masker.mask(self._lease.turn.text)
        if self._transcript.cards:
            with self._database.write() as session:
                update_conversation(session, self._lease)
                update_turn(
                    session, self._lease, cards=[card.model_dump() for card in self._transcript.cards]
                )

    def close(self, plan: Plan, *, had_card: bool) -> Iterator[Event]:
        transcript = self._transcript
        if proposal := transcript.proposal:
            assert proposal.card
            yield from transcript.describe(proposal.card)
            self._shows_card = True
        elif had_card and not self._drops_card(plan):
            with self._database.read() as session:
                waiting = waiting_action(session, self._lease.conversation)
            if waiting:
                yield from transcript.say("card_still_waiting")
                yield from transcript.describe(Card(**waiting.details), with_summary=False)
                self._shows_card = True
        if self._shows_card:
            transcript.choices = []
            yield from transcript.say("how_to_confirm", repeats_card=True)
        self._remember(plan)
        done = self.store(plan)
        if done.answer.proposal:
            yield Proposed(done.answer.proposal)
        yield done

    def store(self, plan: Plan, *, keep_input: bool = True) -> Done:
        lease, transcript, trace = self._lease, self._transcript, self._transcript.trace
        if keep_input:
            trace.input = self._masker.mask(lease.turn.text)
        trace.reply = self._masker.mask(transcript.reply)
        trace.elapsed_ms = round((time.perf_counter() - self._started) * 1000, 2)
        self._memory.placeholders = self._masker.placeholders
        with self._database.write() as session:
            memory = self._memory.model_dump(mode="json")
            update_conversation(
                session, lease, memory=memory, language=trace.language, lease_token=None, lease_until=None
            )
            action = self._store_card(session, plan)
            update_turn(
                session,
                lease,
                reply=transcript.reply.strip(),
                caption=transcript.caption.strip(),
                cards=[card.model_dump() for card in transcript.cards],
                choices=transcript.choices,
                shown_action_id=action.id if action else None,
                trace=trace.model_dump(mode="json"),
                finished_at=now(),
            )
        log.info("turn", conversation=lease.conversation.id, turn=lease.turn.id, **lease.turn.trace)
        return Done(Answer.of(lease.turn, action))

    def _drops_card(self, plan: Plan) -> bool:
        return self._transcript.has_handed_off or (plan.replaces_card and plan.is_sure)

    def _store_card(self, session: Session, plan: Plan) -> PendingAction | None:
        conversation, proposal = self._lease.conversation, self._transcript.proposal
        if proposal and proposal.card:
            details, language = proposal.card.model_dump(), self._transcript.trace.language
            return propose_action(session, conversation, proposal.name, proposal.arguments, details, language)
        if self._drops_card(plan):
            drop_action(session, conversation)
        return waiting_action(session, conversation) if self._shows_card else None

    def _remember(self, plan: Plan) -> None:
        memory, transcript, trace = self._memory, self._transcript, self._transcript.trace
        cards = [outcome.card for outcome in transcript.outcomes if outcome.card]
        for card in cards:
            memory.notice(card)
        memory.notice_list(cards, transcript.reply)
        if plan.listed and transcript.choices:
            memory.listed = plan.listed

        # A yes must have one meaning, so an offer gives way to a card, and stands only if it was made.
        is_offer = plan.draft is not None and plan.draft.awaiting == "yes"
        is_void = is_offer and (self._shows_card or not transcript.choices)
        memory.draft = None if transcript.proposal or transcript.has_handed_off or is_void else plan.draft
        memory.last_intent = next(
            (each for each in reversed(plan.intents) if each in GOALS), memory.last_intent
        )

        is_miss = trace.answered_by == "builtin" and trace.intent not in ("confirm", "decline") and not cards
        is_miss &= plan.intents in ([], [Intent.OTHER])
        memory.misses = memory.misses + 1 if is_miss else 0
        trace.is_unanswered = is_miss or any(step.result.get("code") == "no_policy" for step in trace.steps)
