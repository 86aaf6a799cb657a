"""Rate limits, counted in the database so that they hold across restarts and processes."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from sqlalchemy import delete, select, update
from sqlalchemy.dialects import postgresql, sqlite

from db.database import Database, Session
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
        # Only its own counter: two spenders that cleared each other's could deadlock on PostgreSQL.
        is_over = (RateCounter.key == self._key(who), RateCounter.resets_at <= now())
        session.execute(delete(RateCounter).where(*is_over))
        dialect = sqlite if session.get_bind().dialect.name == "sqlite" else postgresql
        count, resets_at = session.execute(
            dialect.insert(RateCounter)
            .values(key=self._key(who), count=1, resets_at=now() + self.period)
            .on_conflict_do_update(index_elements=[RateCounter.key], set_={"count": RateCounter.count + 1})
            .returning(RateCounter.count, RateCounter.resets_at)
        ).one()
        if count > self.most:
            seconds = max(ceil((resets_at - now()).total_seconds()), 1)
            raise Refusal(self.refusal, limit=self.most, seconds=seconds, minutes=ceil(seconds / 60))

    def give_back(self, session: Session, who: str) -> None:
        counter = RateCounter.key == self._key(who)
        session.execute(update(RateCounter).where(counter).values(count=RateCounter.count - 1))

    def _key(self, who: str) -> str:
        return hashlib.sha256(f"{self.name}:{who}".encode(errors="replace")).hexdigest()[:32]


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
