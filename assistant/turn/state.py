"""What a turn works with, read from the database once, at its start."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from assistant.dialogue.hedges import hedges_for
from assistant.dialogue.memory import Memory
from assistant.dialogue.plan import Plan
from assistant.dialogue.planner import Planner
from assistant.reading import Reading, read_message
from assistant.reading.text import is_keeping_it, is_plain_no, is_plain_thanks, is_plain_yes, is_yes_to
from assistant.setup import Setup
from assistant.turn.history import TURNS_REMEMBERED, History
from assistant.turn.transcript import Transcript
from db import people
from db.actions import get_action, waiting_action
from db.conversations import latest_turns
from db.database import Session
from db.leases import Lease, check_lease, lock_lease
from db.principals import Staff, principal_of
from db.records import Records
from db.tables import PendingAction, Turn
from db.tables.chat import Button
from prompts import LANGUAGES, say
from tools.desk import Desk
from tools.dispatch import Dispatcher
from tools.grounding import Evidence
from tools.privacy.patterns import name_candidates


@dataclass(frozen=True)
class TurnState:
    setup: Setup
    lease: Lease
    deadline: float  # on the time.monotonic() clock
    transcript: Transcript
    dispatcher: Dispatcher
    history: History
    memory: Memory
    waiting: PendingAction | None  # the confirmation card that was open when the turn began
    seen: PendingAction | None  # the one on screen when the message was sent
    verdict: Button | None  # set if the message is only a yes or a no
    plan: Plan

    @property
    def is_only_photos(self) -> bool:
        return _is_only_photos(self.lease.turn)

    @property
    def was_a_policy_question(self) -> bool:
        """We read a problem to report, but the model found a policy page that answers it."""
        is_report = any(intent.label == "new_work_order" for intent in self.plan.intents)
        found = (
            step for step in self.transcript.trace.steps if step.caller == "model" and step.result["success"]
        )
        return is_report and [step.name for step in found] == ["query_policy"]

    @property
    def ends_in_a_card(self) -> bool:
        return self.plan.is_sure and self.plan.write is not None and not self.was_a_policy_question

    def check_lease(self) -> None:
        """Call it before saying anything, since staff may have claimed the conversation meanwhile."""
        with self.setup.database.read() as session:
            check_lease(session, self.lease)

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """A transaction that runs only while the lease is held."""
        with self.setup.database.write() as session:
            lock_lease(session, self.lease)
            yield session


def read_turn(setup: Setup, lease: Lease, transcript: Transcript) -> TurnState:
    deadline = time.monotonic() + setup.turn_seconds
    conversation, turn, trace, masker = lease.conversation, lease.turn, transcript.trace, transcript.masker
    principal = principal_of(conversation.owner)
    with setup.database.read() as session:
        masker.learn(people.own_details(session, principal))
        records = Records(session, principal)
        memory = Memory.model_validate(conversation.memory)
        history = History(latest_turns(session, conversation, TURNS_REMEMBERED, before=turn.id))
        waiting = waiting_action(session, conversation)
        seen = get_action(session, conversation, turn.seen_action_id)

        text = history.spelled_out(turn.text)
        reading = read_message(records, setup.classifier, text, conversation.language)
        numbers = [*history.numbers, *memory.focus.values()]
        numbers += [reference.number for reference in reading.whole.references]
        masker.keep(numbers)
        if isinstance(principal, Staff):
            masker.learn(_customers_named(session, reading))
        trace.input = masker.mask(turn.text)
        trace.language = conversation.language if turn.button else reading.language
        trace.intent = reading.guess.intent.label

        verdict = _verdict(turn, waiting, history, has_draft=memory.draft is not None)
        desk = Desk(records, setup.shop, trace.language, conversation.id)
        if verdict:
            plan = Plan()
        elif _is_only_photos(turn):
            plan = Plan(draft=memory.draft)
        else:
            plan = Planner(desk, reading, memory, waiting, history.said).plan()
            plan.background[:0] = hedges_for(desk, plan, reading.whole) if setup.model else []

    evidence = Evidence([*history.said, text], numbers, history.last_question)
    dispatcher = Dispatcher(
        setup.tools, setup.database, setup.shop, principal, conversation.id, trace.language, masker, evidence
    )
    return TurnState(
        setup, lease, deadline, transcript, dispatcher, history, memory, waiting, seen, verdict, plan
    )


def _customers_named(session: Session, reading: Reading) -> people.PersonalDetails:
    details = people.details_behind(session, [reference.key for reference in reading.whole.references])
    details.names |= people.known_names(session, name_candidates(reading.whole.typed))
    return details


def _is_only_photos(turn: Turn) -> bool:
    stand_ins = (say(language, "notices.photos_sent", count=len(turn.photo_ids)) for language in LANGUAGES)
    return bool(turn.photo_ids) and turn.text in stand_ins


def _verdict(
    turn: Turn, waiting: PendingAction | None, history: History, *, has_draft: bool
) -> Button | None:
    if turn.button:
        return turn.button
    has_card = bool(waiting or turn.seen_action_id)
    # After a side question, "ok thanks" is for its answer, not for the card that was shown again.
    is_for_an_answer = waiting and is_plain_thanks(turn.text) and not history.ends_with_proposal
    if has_card and is_plain_yes(turn.text) and not is_for_an_answer:
        return Button.CONFIRM
    if waiting and is_yes_to(turn.text, waiting.tool, str(waiting.details["fields"].get("refund_type"))):
        return Button.CONFIRM
    is_withdrawal = waiting is not None and waiting.tool == "withdraw_refund_request"
    is_no = is_plain_no(turn.text) or (is_keeping_it(turn.text) and not is_withdrawal)
    return Button.CANCEL if is_no and (has_card or has_draft) else None
