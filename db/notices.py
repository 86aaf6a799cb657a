"""Messages that reach a conversation from outside a turn: a staff reply, or news of a decision."""

from db.database import Session
from db.tables import Conversation, Turn
from db.tables.base import now
from prompts import say


def post(session: Session, conversation: Conversation, text: str, author: str | None = None) -> None:
    conversation.updated_at = now()
    trace = {"answered_by": "staff", "language": conversation.language}
    session.add(
        Turn(
            conversation_id=conversation.id,
            text="",
            reply=text,
            caption=text,
            author=author,
            trace=trace,
            finished_at=conversation.updated_at,
        )
    )


def post_notice(session: Session, conversation: Conversation, key: str, **values: object) -> None:
    post(session, conversation, say(conversation.language, f"notices.{key}", **values))
