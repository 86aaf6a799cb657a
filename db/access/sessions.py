"""Web sessions. Only a hash of the cookie's token is stored, so a copy of the database signs no one in."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, select, update

from db.database import Session
from db.principals import Customer, Guest, Principal, Staff, principal_of
from db.tables import CustomerProfile, Order, StaffAccount, WebSession
from db.tables.base import now
from db.vocabulary import Role

LIFETIMES = {Customer: timedelta(hours=24), Guest: timedelta(hours=2), Staff: timedelta(hours=12)}


@dataclass(frozen=True)
class Visitor:
    principal: Principal
    language: str
    role: Role | None = None  # staff only


def start_session(session: Session, principal: Principal, language: str) -> str:
    session.execute(delete(WebSession).where(WebSession.expires_at <= now()))
    token = secrets.token_urlsafe(32)
    expires_at = now() + LIFETIMES[type(principal)]
    session.add(
        WebSession(
            token_hash=hash_of(token), principal=principal.key, language=language, expires_at=expires_at
        )
    )
    return token


def find_visitor(session: Session, token: str) -> Visitor | None:
    found = session.get(WebSession, hash_of(token))
    if found is None or found.expires_at <= now():
        return None
    principal = principal_of(found.principal)
    if not isinstance(principal, Staff):
        return Visitor(principal, found.language)
    account = session.scalar(select(StaffAccount).where(StaffAccount.name == principal.name))
    return Visitor(principal, found.language, account.role) if account and not account.is_disabled else None


def display_name(session: Session, principal: Principal) -> str | None:
    """A guest goes by their order's number."""
    match principal:
        case Staff():
            return principal.name
        case Customer():
            return session.scalar(select(CustomerProfile.name).where(CustomerProfile.id == principal.id))
        case Guest():
            return session.scalar(select(Order.order_no).where(Order.id == principal.order_id))


def set_language(session: Session, token: str, language: str) -> None:
    session.execute(
        update(WebSession).where(WebSession.token_hash == hash_of(token)).values(language=language)
    )


def end_session(session: Session, token: str) -> None:
    session.execute(delete(WebSession).where(WebSession.token_hash == hash_of(token)))


def end_sessions_of(session: Session, principal: Principal) -> None:
    session.execute(delete(WebSession).where(WebSession.principal == principal.key))


def hash_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
