"""The figures on the overview page. Days are the shop's own."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from sqlalchemy import Case, case, exists, func, select
from sqlalchemy.orm import InstrumentedAttribute

from db.database import Session
from db.shop import Shop
from db.tables import Conversation, Handoff, Refund, Turn
from db.vocabulary import RefundStatus


@dataclass
class Day:
    day: date
    conversations: int = 0  # that customers and guests began
    handed_off: int = 0
    model_calls: int = 0
    tokens: int = 0
    thumbs_up: int = 0
    thumbs_down: int = 0

    @property
    def self_served(self) -> int:
        return self.conversations - self.handed_off


def daily_figures(session: Session, shop: Shop, days: int) -> list[Day]:
    today = datetime.now(shop.zone).date()
    figures = [Day(today - timedelta(days=ago)) for ago in reversed(range(days))]
    starts = [datetime.combine(each.day, time.min, shop.zone) for each in figures]

    def place_of(moment: InstrumentedAttribute[datetime]) -> Case[int]:
        return case(*((moment >= start, place) for place, start in reversed(list(enumerate(starts)))))

    has_question = exists().where(Turn.conversation_id == Conversation.id, Turn.text != "")
    has_handoff = exists().where(Handoff.conversation_id == Conversation.id)
    conversations = (
        select(
            place_of(Conversation.created_at).label("place"), func.count(), func.count(case((has_handoff, 1)))
        )
        .where(Conversation.created_at >= starts[0], ~Conversation.owner.startswith("staff:"), has_question)
        .group_by("place")
    )
    for place, total, handed_off in session.execute(conversations):
        figures[place].conversations, figures[place].handed_off = total, handed_off

    ratings = (func.count(case((Turn.rating == rating, 1))) for rating in (1, -1))
    turns = select(
        place_of(Turn.created_at).label("place"), func.sum(Turn.model_calls), func.sum(Turn.tokens), *ratings
    )
    for place, *sums in session.execute(turns.where(Turn.created_at >= starts[0]).group_by("place")):
        day = figures[place]
        day.model_calls, day.tokens, day.thumbs_up, day.thumbs_down = sums
    return figures


def refunds_by_status(session: Session) -> dict[RefundStatus, int]:
    counts = dict(session.execute(select(Refund.status, func.count()).group_by(Refund.status)).all())
    return {status: counts.get(status, 0) for status in RefundStatus}
