"""Customers' ratings, and the turns that staff look back over."""

from collections.abc import Sequence
from typing import Literal

from sqlalchemy import ColumnElement, func, select, true

from db.conversations import get_conversation, get_turn
from db.database import Session
from db.principals import Principal
from db.tables import Turn

Selection = Literal["all", "failed", "thumbs_down", "unanswered"]

SELECTIONS: dict[Selection, ColumnElement[bool]] = {
    "all": true(),
    "failed": Turn.has_failed == true(),
    "thumbs_down": Turn.rating == -1,
    "unanswered": Turn.is_unanswered == true(),
}


def rate(
    session: Session, principal: Principal, conversation_id: str, turn_id: int, is_good: bool | None
) -> None:
    turn = get_turn(session, get_conversation(session, principal, conversation_id), turn_id)
    turn.rating = None if is_good is None else 1 if is_good else -1


def count_turns(session: Session, selection: Selection, conversation_id: str | None = None) -> int:
    return session.scalar(select(func.count(Turn.id)).where(*_answered(selection, conversation_id))) or 0


def answered_turns(
    session: Session, selection: Selection, offset: int, limit: int, conversation_id: str | None = None
) -> Sequence[Turn]:
    """Latest first."""
    query = select(Turn).where(*_answered(selection, conversation_id)).order_by(Turn.id.desc())
    return session.scalars(query.offset(offset).limit(limit)).all()


def _answered(selection: Selection, conversation_id: str | None) -> list[ColumnElement[bool]]:
    within = [Turn.conversation_id == conversation_id] if conversation_id else []
    return [SELECTIONS[selection], Turn.text != "", Turn.finished_at.is_not(None), *within]
