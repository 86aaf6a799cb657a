"""Ends a turn: settles which confirmation card stands, updates the memory, and stores the answer."""

from collections.abc import Iterator

import structlog

from assistant.answer import Answer
from assistant.dialogue.goals import GOALS
from assistant.dialogue.memory import Memory
from assistant.events import Done, Event, Proposed
from assistant.intents import Intent
from assistant.turn.photos import place_photos
from assistant.turn.state import TurnState
from assistant.turn.transcript import Transcript
from db.actions import drop_action, propose_action, waiting_action
from db.database import Database, Session
from db.handoffs import leave_queue
from db.leases import Lease, finish_turn, save_turn
from db.records import Records
from db.tables import PendingAction
from tools.results import Card

log = structlog.get_logger()


def checkpoint(turn: TurnState) -> None:
    """Stores the cards so far before the slow part, so that a refresh or another process shows them."""
    if cards := turn.transcript.cards:
        with turn.setup.database.write() as session:
            save_turn(session, turn.lease, cards=[card.model_dump() for card in cards])


def close(turn: TurnState) -> Iterator[Event]:
    """The card and the words that show it are stored together, and only then sent."""
    with turn.writing() as session:
        action = _settle_card(session, turn)
        if turn.plan.leaves_queue:
            leave_queue(Records(session, turn.dispatcher.principal), turn.lease.conversation.id)
        for outcome in turn.transcript.outcomes:
            if outcome.card:
                turn.memory.notice(outcome.card)
        last_words = list(place_photos(session, turn, is_mid_request=bool(action or turn.plan.draft)))
        last_words += _last_words(turn.transcript, action)
        _remember(turn, shows_card=action is not None)
        answer = _store(session, turn.lease, turn.transcript, turn.memory, action)
    done = _done(answer)
    yield from last_words
    if answer.proposal:
        yield Proposed(answer.proposal)
    yield done


def store_proposal(session: Session, lease: Lease, transcript: Transcript) -> None:
    """Ends a turn that holds nothing but a proposal made elsewhere."""
    action = _propose(session, lease, transcript)
    list(_last_words(transcript, action))
    _store(session, lease, transcript, Memory(), action)


def leave_to_staff(turn: TurnState) -> Done:
    turn.transcript.trace.answered_by = "staff"
    turn.memory.draft = None
    with turn.setup.database.write() as session:
        answer = _store(session, turn.lease, turn.transcript, turn.memory)
    return _done(answer)


def give_up(database: Database, lease: Lease, transcript: Transcript) -> Iterator[Event]:
    """Ends a turn that can't be answered. The memory starts afresh, in case it was the cause."""
    transcript.trace.guards.append("turn_failed")
    yield from transcript.say("turn_failed")
    with database.write() as session:
        answer = _store(session, lease, transcript, Memory())
    yield _done(answer)


def _settle_card(session: Session, turn: TurnState) -> PendingAction | None:
    conversation, transcript, plan = turn.lease.conversation, turn.transcript, turn.plan
    if action := _propose(session, turn.lease, transcript):
        return action
    if turn.waiting and (transcript.has_handed_off or (plan.replaces_card and plan.is_sure)):
        drop_action(session, conversation)
    return turn.waiting and waiting_action(session, conversation)


def _propose(session: Session, lease: Lease, transcript: Transcript) -> PendingAction | None:
    if not ((proposal := transcript.proposal) and proposal.card):
        return None
    details, language = proposal.card.model_dump(), transcript.trace.language
    return propose_action(session, lease.conversation, proposal.name, proposal.arguments, details, language)


def _last_words(transcript: Transcript, action: PendingAction | None) -> Iterator[Event]:
    if action:
        is_new = transcript.proposal is not None
        if not is_new:
            yield from transcript.say("card_still_waiting")
        yield from transcript.describe(Card(**action.details), with_summary=is_new)
        yield from transcript.say("how_to_confirm", repeats_card=True)
        transcript.choices = []
    elif not transcript.reply:
        yield from transcript.say("turn_failed")


def _remember(turn: TurnState, *, shows_card: bool) -> None:
    memory, plan, transcript, trace = turn.memory, turn.plan, turn.transcript, turn.transcript.trace
    cards = [outcome.card for outcome in transcript.outcomes if outcome.card]
    memory.notice_list(cards, transcript.reply)
    if plan.listed and transcript.choices:
        memory.listed = plan.listed

    # A yes must have one meaning, so an offer gives way to a card, and stands only if it was made.
    is_offer = plan.draft is not None and plan.draft.awaiting == "yes"
    is_void = is_offer and (shows_card or not transcript.choices)
    memory.draft = None if transcript.has_acted or is_void else plan.draft
    memory.last_intent = next((each for each in reversed(plan.intents) if each in GOALS), memory.last_intent)

    is_understood = turn.verdict or turn.is_only_photos or cards or plan.intents not in ([], [Intent.OTHER])
    is_miss = trace.answered_by == "builtin" and not is_understood
    memory.misses = memory.misses + 1 if is_miss else 0
    trace.is_unanswered = is_miss or any(step.result.get("code") == "no_policy" for step in trace.steps)


def _store(
    session: Session,
    lease: Lease,
    transcript: Transcript,
    memory: Memory,
    action: PendingAction | None = None,
) -> Answer:
    trace = transcript.finished_trace()
    memory.placeholders = transcript.masker.placeholders
    finish_turn(
        session,
        lease,
        memory=memory.model_dump(mode="json"),
        language=trace.language,
        reply=transcript.reply.strip(),
        caption=transcript.caption.strip(),
        cards=[card.model_dump() for card in transcript.cards],
        choices=transcript.choices,
        shown_action_id=action.id if action else None,
        trace=trace.model_dump(mode="json"),
        has_failed=trace.has_failed,
        is_unanswered=trace.is_unanswered,
        model_calls=trace.usage.requests,
        tokens=trace.usage.input_tokens + trace.usage.output_tokens,
    )
    return Answer.of(lease.turn, action)


def _done(answer: Answer) -> Done:
    trace = answer.trace.model_dump(mode="json")
    log.info("turn", conversation=answer.conversation_id, turn=answer.turn_id, **trace)
    return Done(answer)
