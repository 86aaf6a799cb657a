"""Writes that wait for the person's yes. A conversation has at most one."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import select, update

from db.database import Session
from db.tables import Conversation, PendingAction
from db.tables.base import Json, now
from db.tables.chat import ActionStatus

ACTION_LIFETIME = timedelta(minutes=30)


def is_waiting(action: PendingAction) -> bool:
    return action.status is ActionStatus.PENDING and action.expires_at > now()


def waiting_action(session: Session, conversation: Conversation) -> PendingAction | None:
    return session.scalar(
        select(PendingAction).where(
            PendingAction.conversation_id == conversation.id,
            PendingAction.status == ActionStatus.PENDING,
            PendingAction.expires_at > now(),
        )
    )


def get_actions(
    session: Session, conversation: Conversation, ids: Collection[str]
) -> dict[str, PendingAction]:
    query = select(PendingAction).where(
        PendingAction.conversation_id == conversation.id, PendingAction.id.in_(ids)
    )
    return {action.id: action for action in session.scalars(query)} if ids else {}


def get_action(session: Session, conversation: Conversation, action_id: str | None) -> PendingAction | None:
    return get_actions(session, conversation, [action_id]).get(action_id) if action_id else None


def propose_action(
    session: Session, conversation: Conversation, tool: str, arguments: Json, details: Json, language: str
) -> PendingAction:
    """Replaces the one that was waiting, so that a yes to the old card can't confirm new details."""
    same = waiting_action(session, conversation)
    if same and (same.tool, same.arguments, same.details) == (tool, arguments, details):
        same.expires_at = now() + ACTION_LIFETIME
        return same
    drop_action(session, conversation)
    action = PendingAction(
        id=secrets.token_hex(12),
        conversation_id=conversation.id,
        tool=tool,
        arguments=arguments,
        details=details,
        language=language,
        expires_at=now() + ACTION_LIFETIME,
    )
    session.add(action)
    session.flush()
    return action


def drop_action(session: Session, conversation: Conversation) -> None:
    pending = (PendingAction.conversation_id == conversation.id, PendingAction.status == ActionStatus.PENDING)
    session.execute(update(PendingAction).where(*pending).values(status=ActionStatus.DROPPED))


def complete_action(action: PendingAction, receipt: Json) -> None:
    action.status = ActionStatus.DONE
    action.receipt = receipt


def settle_sent_action(session: Session, action_id: str, receipt: Json | None) -> None:
    """Records another system's answer. With no receipt, it refused."""
    action = session.get_one(PendingAction, action_id)
    action.status, action.receipt = ActionStatus.DONE if receipt else ActionStatus.DROPPED, receipt
