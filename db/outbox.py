"""Notifications wait here. Each is written with the change it announces, so an outage loses none."""

from datetime import timedelta
from typing import Literal

from sqlalchemy import func, select

from db.database import Session
from db.tables import Notification
from db.tables.base import now

Event = Literal["refund", "cancellation", "address_change", "handoff"]

_TIME_TO_SEND = timedelta(minutes=2)
_FIRST_RETRY = timedelta(seconds=5)
_SLOWEST_RETRY = timedelta(minutes=5)


def announce(session: Session, event: Event, number: str) -> None:
    session.add(Notification(event=event, number=number))


def has_due(session: Session) -> bool:
    return session.scalar(select(Notification.id).where(Notification.due_at <= now()).limit(1)) is not None


def take_due(session: Session) -> Notification | None:
    """Sets one aside for this process. If the process dies, it falls due again."""
    due = (
        select(Notification)
        .where(Notification.due_at <= now())
        .order_by(Notification.due_at, Notification.id)
    )
    notification = session.scalar(due.limit(1).with_for_update(skip_locked=True))
    if notification:
        notification.due_at = now() + _TIME_TO_SEND
    return notification


def settle(session: Session, notification_id: int, delivered_to: list[str], *, is_complete: bool) -> None:
    notification = session.get(Notification, notification_id)
    if notification is None:
        return
    if is_complete:
        session.delete(notification)
        return
    notification.due_at = now() + min(_FIRST_RETRY * 2 ** min(notification.attempts, 10), _SLOWEST_RETRY)
    notification.delivered_to = delivered_to
    notification.attempts += 1


def count_failing(session: Session) -> int:
    return session.scalar(select(func.count(Notification.id)).where(Notification.attempts > 0)) or 0
