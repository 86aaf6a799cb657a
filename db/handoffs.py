"""Requests for a person."""

from sqlalchemy import select

from db.database import Session
from db.tables import Handoff


def open_handoff(session: Session, conversation_id: str) -> Handoff | None:
    return session.scalar(
        select(Handoff).where(Handoff.conversation_id == conversation_id, Handoff.closed_at.is_(None))
    )


def request_handoff(session: Session, conversation_id: str, summary: str) -> Handoff:
    handoff = open_handoff(session, conversation_id) or Handoff(
        conversation_id=conversation_id, summary=summary
    )
    session.add(handoff)
    session.flush()
    return handoff
