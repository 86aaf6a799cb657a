"""Who is signed in."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from db.tables.base import Base, now
from db.vocabulary import Role


class StaffAccount(Base):
    __tablename__ = "staff"

    key: Mapped[str] = mapped_column(primary_key=True)  # the name, whatever its case or width
    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]  # None can't sign in with any password
    role: Mapped[Role]
    is_disabled: Mapped[bool] = mapped_column(default=False)
    last_seen_at: Mapped[datetime | None]


class WebSession(Base):
    __tablename__ = "web_sessions"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    principal: Mapped[str] = mapped_column(index=True)  # a principal's key
    language: Mapped[str]  # of the page
    expires_at: Mapped[datetime] = mapped_column(index=True)


class RateCounter(Base):
    __tablename__ = "rate_counters"

    key: Mapped[str] = mapped_column(primary_key=True)  # a hash of the limit and of who spends it
    count: Mapped[int]
    resets_at: Mapped[datetime] = mapped_column(index=True)


class ApiKey(Base):
    __tablename__ = "api_keys"

    name: Mapped[str] = mapped_column(primary_key=True)
    key_hash: Mapped[str] = mapped_column(unique=True)
    permissions: Mapped[list[str]]
    created_at: Mapped[datetime] = mapped_column(default=now)
    revoked_at: Mapped[datetime | None]
