"""The person's yes or no to a confirmation card. Code settles it; no model is involved."""

from collections.abc import Iterator

from assistant.events import Event, ToolStarted
from assistant.turn.state import TurnState
from db.actions import complete_action, drop_action, is_waiting, settle_sent_action, waiting_action
from db.leases import LeaseLost
from db.refusal import Refusal
from db.tables import PendingAction
from db.tables.chat import Button
from tools.dispatch import Outcome
from tools.own.views import OutcomeUnknown
from tools.results import Card

_UNKNOWN = Card.of(OutcomeUnknown()).model_dump()


def settle(turn: TurnState) -> Iterator[Event]:
    """A yes counts only for the card that was on screen when it was sent."""
    transcript, seen = turn.transcript, turn.seen
    transcript.trace.intent = "confirm" if turn.verdict is Button.CONFIRM else "decline"
    if seen and seen.receipt:  # a double click, another tab, or this very turn before a crash
        if seen.receipt != _UNKNOWN:
            yield from transcript.say("already_done")
        yield from transcript.describe(Card(**seen.receipt))
    elif turn.verdict is Button.CANCEL:
        # A typed no drops whatever waits. A button belongs to its own card.
        if not turn.lease.turn.button or (seen and is_waiting(seen)):
            _drop(turn)
        yield from transcript.say("declined")
    elif seen and (outcome := _carry_out(turn, seen)):
        yield ToolStarted(outcome.name)
        yield transcript.record(outcome, "confirmation")
        yield from (
            transcript.say("card_changed") if outcome.needs_confirmation else transcript.report([outcome])
        )
    elif turn.waiting:
        yield from transcript.say("card_changed" if seen else "card_not_seen")
    else:
        yield from transcript.say("card_gone")


def _carry_out(turn: TurnState, seen: PendingAction) -> Outcome | None:
    """None if the card is no longer open. The checks, the write and the receipt are one transaction."""
    try:
        with turn.writing() as session:
            action = waiting_action(session, turn.lease.conversation)
            if action is None or action.id != seen.id:
                return None
            shown = (action.tool, action.arguments, Card(**action.details), action.language)
            tool = turn.setup.tools.get(action.tool)
            if tool is None:  # the operator has removed it
                drop_action(session, turn.lease.conversation)
                return None
            if not tool.is_outside:
                outcome = turn.dispatcher.confirm(session, *shown)
                if outcome.card and not outcome.needs_confirmation:
                    complete_action(action, outcome.card.model_dump())
                return outcome
            if changed := turn.dispatcher.recheck(session, *shown):
                return changed
            complete_action(action, _UNKNOWN)
    except LeaseLost:
        raise
    except Exception as error:
        if isinstance(error, Refusal):  # after any other failure, the card stays for another try
            _drop(turn)
        return turn.dispatcher.failed(seen.tool, seen.arguments, error)
    return _send_out(turn, seen)


def _send_out(turn: TurnState, action: PendingAction) -> Outcome:
    """Another system can't join our transaction. The card was used up first, so this runs at most once."""
    dispatcher = turn.dispatcher
    try:
        outcome = dispatcher.send_out(action.tool, action.arguments, action.id)
    except Exception as error:
        outcome = dispatcher.failed(action.tool, action.arguments, error)
        if not isinstance(error, Refusal):
            turn.transcript.trace.guards.append("outcome_unknown")
            return dispatcher.failed(action.tool, action.arguments, Refusal("outcome_unknown"))
    with turn.setup.database.write() as session:  # even if the lease is lost, since it has happened
        settle_sent_action(session, action.id, outcome.card.model_dump() if outcome.card else None)
    return outcome


def _drop(turn: TurnState) -> None:
    with turn.writing() as session:
        drop_action(session, turn.lease.conversation)
