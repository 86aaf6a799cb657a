"""The turn: read the message, look ahead, let the model word the answer, and finish whatever it leaves.

Running a turn again is safe, which is how a crash is repaired: reads change nothing, a proposal is stored
with the answer, and a confirmed write leaves a receipt.
"""

import traceback
from collections.abc import Iterator

import structlog

from assistant.events import Event
from assistant.setup import Setup
from assistant.turn import builtin, closing, confirmation, model_rounds
from assistant.turn.state import TurnState, read_turn
from assistant.turn.transcript import Transcript
from db.leases import Lease, LeaseLost
from tools.privacy.masker import Masker

log = structlog.get_logger()

MAX_ATTEMPTS = 3  # past this, the turn itself must be what kills its workers


def run_turn(setup: Setup, lease: Lease) -> Iterator[Event]:
    """Ends with Done, unless it raises LeaseLost or can't reach the database."""
    conversation = lease.conversation
    transcript = Transcript(Masker(conversation.memory.get("placeholders")), conversation.language)
    try:
        if lease.turn.attempts > MAX_ATTEMPTS:
            raise RuntimeError(f"The turn was cut short {MAX_ATTEMPTS} times.")
        yield from _answer(read_turn(setup, lease, transcript))
    except LeaseLost:
        raise
    except Exception:
        error = transcript.masker.mask(traceback.format_exc())
        log.error("turn_failed", conversation=conversation.id, error=error)
        yield from closing.give_up(setup.database, lease, transcript)


def _answer(turn: TurnState) -> Iterator[Event]:
    if turn.lease.conversation.held_by:
        yield closing.leave_to_staff(turn)
        return

    if turn.verdict:
        yield from confirmation.settle(turn)
    elif not turn.is_only_photos:
        yield from builtin.look_ahead(turn)
        ending = None
        if turn.setup.model and not turn.plan.needs_no_model:
            closing.checkpoint(turn)
            ending = yield from model_rounds.ask(turn, turn.setup.model)
        if ending and not ending.fault:
            yield from builtin.fill_gaps(turn, states_facts=ending.states_facts)
        else:
            yield from builtin.answer(turn)
    yield from closing.close(turn)
