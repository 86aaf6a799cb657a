"""Refunds in the order of their latest change, for a back end that polls with a cursor.

Neither a time nor a sequence drawn by the writer would do: transactions commit out of order, and imports
bring old dates. So a change only raises the refund's `has_news` flag. Readers take turns to give committed
news the next positions, and so nothing can appear behind a cursor.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Select, func, select, update

from db.database import Session, take_turns
from db.tables import Order, Refund, WorkOrder


class LinkedRefund(NamedTuple):
    refund: Refund
    order_no: str | None
    work_order_id: str | None


def changes_since(session: Session, cursor: int, limit: int) -> Sequence[LinkedRefund]:
    """Needs a writing session. The next cursor is the last refund's `feed_position`."""
    take_turns(session, "refund feed")
    last = session.scalar(select(func.max(Refund.feed_position))) or 0
    news = select(Refund.id).where(Refund.has_news).order_by(Refund.id).limit(limit)
    places = [
        {"id": refund_id, "feed_position": position, "has_news": False}
        for position, refund_id in enumerate(
            session.scalars(news.with_for_update(skip_locked=True)), start=last + 1
        )
    ]
    if places:
        session.execute(update(Refund), places)
    query = _linked().where(Refund.feed_position > cursor).order_by(Refund.feed_position).limit(limit)
    return [LinkedRefund(*row) for row in session.execute(query)]


def with_links(session: Session, refund: Refund) -> LinkedRefund:
    return LinkedRefund(*session.execute(_linked().where(Refund.id == refund.id)).one())


def _linked() -> Select[Refund, str, str]:
    return (
        select(Refund, Order.order_no, WorkOrder.number)
        .outerjoin(Order, Refund.order_id == Order.id)
        .outerjoin(WorkOrder, Refund.work_order_id == WorkOrder.id)
    )
