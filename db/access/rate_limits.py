"""Rate limits, counted in the database so that they hold across restarts and processes."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from math import ceil

from sqlalchemy import Executable, bindparam, case, delete, select, update
from sqlalchemy.dialects import postgresql, sqlite

from db.database import Database, Session, is_sqlite
from db.principals import Guest, Principal
from db.refusal import Refusal
from db.tables import RateCounter
from db.tables.base import now


@dataclass(frozen=True)
class RateLimit:
    name: str
    most: int
    period: timedelta
    refusal: str = "too_many_attempts"

    def spend(self, session: Session, who: str) -> None:
        """Raises a refusal that says how long to wait, once `who` has used the period's allowance."""
        values = {"key": self._key(who), "now": now(), "resets_at": now() + self.period}
        count, resets_at = session.connection().execute(_count_one(is_sqlite(session)), values).one()
        if count > self.most:
            seconds = max(ceil((resets_at - now()).total_seconds()), 1)
            raise Refusal(self.refusal, limit=self.most, seconds=seconds, minutes=ceil(seconds / 60))

    def give_back(self, session: Session, who: str) -> None:
        counter = RateCounter.key == self._key(who)
        session.execute(update(RateCounter).where(counter).values(count=RateCounter.count - 1))

    def _key(self, who: str) -> str:
        return hashlib.sha256(f"{self.name}:{who}".encode(errors="replace")).hexdigest()[:32]


@cache
def _count_one(on_sqlite: bool) -> Executable:
    """Adds one to a counter, or starts it again if its period is over."""
    insert = (sqlite.insert(RateCounter) if on_sqlite else postgresql.insert(RateCounter)).values(count=1)
    is_over = RateCounter.resets_at <= bindparam("now")
    return insert.on_conflict_do_update(
        index_elements=[RateCounter.key],
        set_={
            "count": case((is_over, 1), else_=RateCounter.count + 1),
            "resets_at": case((is_over, insert.excluded.resets_at), else_=RateCounter.resets_at),
        },
    ).returning(RateCounter.count, RateCounter.resets_at)


def forget_old_counts(database: Database) -> None:
    old = select(RateCounter.key).where(RateCounter.resets_at <= now()).with_for_update(skip_locked=True)
    with database.write() as session:
        session.execute(delete(RateCounter).where(RateCounter.key.in_(old)))


def message_limits(per_minute: int, per_day: int) -> tuple[RateLimit, ...]:
    return (
        RateLimit("messages a minute", per_minute, timedelta(minutes=1), "too_many_messages"),
        RateLimit("messages a day", per_day, timedelta(days=1), "too_many_messages"),
    )


def sender_of(principal: Principal) -> str:
    """All guests of an order share an allowance, or signing in again would renew it."""
    return f"order:{principal.order_id}" if isinstance(principal, Guest) else principal.key
