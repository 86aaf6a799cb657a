"""Attaches the photos that a conversation holds to the work order or refund that it is about."""

from collections.abc import Iterator
from contextlib import suppress

from assistant.events import Event
from assistant.turn.state import TurnState
from db.database import Session
from db.photos import attach_photos
from db.records import Records
from db.refusal import Refusal
from prompts import say


def place_photos(session: Session, turn: TurnState, *, is_mid_request: bool) -> Iterator[Event]:
    """In the middle of a request they wait, since they belong to the record that it will create."""
    language, sent = turn.transcript.trace.language, len(turn.lease.turn.photo_ids)
    if not (sent or turn.history.has_photos or turn.verdict):
        return
    number, count = (None, 0) if is_mid_request else _attach_to_focus(session, turn)
    if count:
        yield from turn.transcript.paragraph(
            say(language, "notices.photos_attached", number=number, count=count)
        )
    elif sent:
        yield from turn.transcript.paragraph(say(language, "notices.photos_kept", count=sent))
        if not is_mid_request:
            yield from turn.transcript.paragraph(say(language, "notices.photos_which"))


def _attach_to_focus(session: Session, turn: TurnState) -> tuple[str | None, int]:
    records = Records(session, turn.dispatcher.principal)
    for kind, number in turn.memory.focus.items():
        if kind in ("work_order", "refund"):
            with suppress(Refusal):
                record = records.refund(number) if kind == "refund" else records.work_order(number)
                return number, attach_photos(records, turn.lease.conversation.id, record)
    return None, 0
