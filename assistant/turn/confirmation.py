"""The person's yes or no to a confirmation card. Code settles it; no model is involved."""

from collections.abc import Iterator

from assistant.events import Event, ToolStarted
from assistant.reading.text import is_keeping_it, is_plain_no, is_plain_yes
from assistant.turn.transcript import Transcript
from db.actions import complete_action, drop_action, get_actions, is_waiting
from db.leases import Lease, LeaseLost, update_conversation
from db.refusal import Refusal
from db.tables import PendingAction, Turn
from db.tables.chat import Button
from tools.dispatch import Dispatcher
from tools.results import Card


def verdict_of(turn: Turn, waiting: PendingAction | None, *, has_draft: bool) -> Button | None:
    """What a message says to the card or the question before it, if it says only that."""
    if turn.button:
        return turn.button
    if (waiting or turn.seen_action_id) and is_plain_yes(turn.text):
        return Button.CONFIRM
    if not (waiting or has_draft):
        return None
    is_withdrawal = waiting is not None and waiting.tool == "withdraw_refund_request"
    return (
        Button.CANCEL if is_plain_no(turn.text) or (is_keeping_it(turn.text) and not is_withdrawal) else None
    )


def confirm(
    lease: Lease, dispatcher: Dispatcher, transcript: Transcript, seen: PendingAction | None
) -> Iterator[Event]:
    """Confirms only the card that was on screen when the message was sent."""
    if seen is None:
        yield from transcript.say("card_not_seen")
    elif seen.receipt:
        yield from _repeat_receipt(transcript, Card(**seen.receipt))
    elif not is_waiting(seen):
        yield from transcript.say("card_gone")
    else:
        yield ToolStarted(seen.tool)
        yield from _carry_out(lease, dispatcher, transcript, seen)


def cancel(
    lease: Lease, dispatcher: Dispatcher, transcript: Transcript, seen: PendingAction | None
) -> Iterator[Event]:
    if seen and seen.receipt:  # too late: another tab confirmed it
        yield from _repeat_receipt(transcript, Card(**seen.receipt))
        return
    if not lease.turn.button or (seen and is_waiting(seen)):
        _drop(lease, dispatcher)
    yield from transcript.say("declined")


def _carry_out(
    lease: Lease, dispatcher: Dispatcher, transcript: Transcript, seen: PendingAction
) -> Iterator[Event]:
    try:
        # The lease check, the rules, the write and the receipt commit together or not at all.
        with dispatcher.database.write() as session:
            update_conversation(session, lease)
            action = get_actions(session, lease.conversation, [seen.id])[seen.id]
            outcome = dispatcher.confirm(
                session, action.tool, action.arguments, Card(**action.details), action.language
            )
            if outcome.card and not outcome.needs_confirmation:
                complete_action(action, outcome.card.model_dump())
    except LeaseLost:
        raise
    except Exception as error:
        outcome = dispatcher.failed(seen.tool, seen.arguments, error)
        if isinstance(error, Refusal):
            _drop(lease, dispatcher)
    yield transcript.record(outcome, "confirmation")
    yield from transcript.say("card_changed") if outcome.needs_confirmation else transcript.report([outcome])


def _drop(lease: Lease, dispatcher: Dispatcher) -> None:
    with dispatcher.database.write() as session:
        update_conversation(session, lease)
        drop_action(session, lease.conversation)


def _repeat_receipt(transcript: Transcript, receipt: Card) -> Iterator[Event]:
    yield from transcript.say("already_done")
    yield from transcript.describe(receipt)
