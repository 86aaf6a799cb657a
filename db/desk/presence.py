"""Who is at the desk: a member of staff is online while one of their pages is open."""

from datetime import timedelta

from sqlalchemy import select, update

from db.database import Database, Session
from db.principals import Staff
from db.tables import StaffAccount
from db.tables.base import now

_ONLINE_FOR = timedelta(minutes=2)  # browsers slow a background tab's timers to one a minute
_RECORDED_EVERY = timedelta(seconds=20)


def is_anyone_online(session: Session) -> bool:
    online = select(StaffAccount.key).where(StaffAccount.last_seen_at > now() - _ONLINE_FOR)
    return session.scalar(online.limit(1)) is not None


def mark_online(database: Database, staff: Staff) -> None:
    with database.read() as session:
        last_seen_at = session.scalar(
            select(StaffAccount.last_seen_at).where(StaffAccount.name == staff.name)
        )
    if last_seen_at is None or last_seen_at < now() - _RECORDED_EVERY:
        with database.write() as session:
            session.execute(
                update(StaffAccount).where(StaffAccount.name == staff.name).values(last_seen_at=now())
            )


def mark_offline(session: Session, staff: Staff) -> None:
    session.execute(update(StaffAccount).where(StaffAccount.name == staff.name).values(last_seen_at=None))
