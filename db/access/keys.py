"""API keys for the shop's back ends. Only a hash is stored, so a copy of the database opens nothing."""

import re
import secrets
from collections.abc import Collection, Sequence
from enum import StrEnum, auto

from sqlalchemy import select

from db.access.sessions import hash_of
from db.database import Session
from db.refusal import Refusal
from db.tables import ApiKey
from db.tables.base import now

_PREFIX = "dh_"  # so that a person or a secret scanner can tell what it is


class Permission(StrEnum):
    RECORDS = auto()
    REFUNDS = auto()
    METRICS = auto()


def add_key(session: Session, name: str, permissions: Collection[Permission]) -> str:
    """Returns the key, which can't be seen again."""
    if not re.fullmatch(r"[\w.-]{1,40}", name):
        raise Refusal("bad_key_name")
    if session.get(ApiKey, name):
        raise Refusal("key_exists", name=name)
    key = _PREFIX + secrets.token_urlsafe(32)
    session.add(ApiKey(name=name, key_hash=hash_of(key), permissions=sorted(set(permissions))))
    return key


def list_keys(session: Session) -> Sequence[ApiKey]:
    return session.scalars(select(ApiKey).order_by(ApiKey.name)).all()


def revoke_key(session: Session, name: str) -> None:
    """The name stays taken, because work-order logs refer to it."""
    found = session.get(ApiKey, name)
    if found is None:
        raise Refusal("no_such_key", name=name)
    found.revoked_at = found.revoked_at or now()


def check_key(session: Session, key: str, permission: Permission) -> str:
    """Returns the key's name."""
    found = session.scalar(select(ApiKey).where(ApiKey.key_hash == hash_of(key), ApiKey.revoked_at.is_(None)))
    if found is None:
        raise Refusal("bad_key")
    if permission not in found.permissions:
        raise Refusal("key_not_allowed", permission=permission)
    return found.name
