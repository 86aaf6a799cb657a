"""Staff accounts. Passwords are stored as Argon2 hashes."""

import secrets
import unicodedata
from collections.abc import Sequence
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import select

from db.access.attempts import sign_in_attempt
from db.access.sessions import end_sessions_of
from db.database import Database, Session
from db.principals import Staff
from db.refusal import Refusal
from db.tables import StaffAccount
from db.vocabulary import Role
from db.work_orders import CUSTOMER_OPERATOR

PASSWORD_LENGTHS = range(10, 257)
_LONGEST_NAME = 60

_hasher = PasswordHasher()


def add_staff(session: Session, name: str, password: str | None, role: Role) -> None:
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable() or _key(name) == CUSTOMER_OPERATOR:
        raise Refusal("bad_staff_name", limit=_LONGEST_NAME)
    if session.get(StaffAccount, _key(name)):
        raise Refusal("staff_exists", name=name)
    password_hash = None if password is None else _hash(password)
    session.add(StaffAccount(key=_key(name), name=name, password_hash=password_hash, role=role))


def list_staff(session: Session) -> Sequence[StaffAccount]:
    return session.scalars(select(StaffAccount).order_by(StaffAccount.key)).all()


def get_account(session: Session, name: str) -> StaffAccount:
    if account := session.get(StaffAccount, _key(name)):
        return account
    raise Refusal("no_such_staff", name=name)


def active_staff(session: Session, name: str) -> Staff:
    account = get_account(session, name)
    if account.is_disabled:
        raise Refusal("staff_disabled", name=account.name)
    return Staff(account.name)


def disable_staff(session: Session, name: str) -> None:
    account = get_account(session, name)
    account.is_disabled, account.last_seen_at = True, None
    end_sessions_of(session, Staff(account.name))


def set_password(session: Session, name: str, password: str) -> None:
    """Also ends their sessions, and lets a disabled person back in."""
    account = get_account(session, name)
    account.password_hash, account.is_disabled = _hash(password), False
    end_sessions_of(session, Staff(account.name))


def sign_in_staff(database: Database, name: str, password: str, address: str) -> Staff:
    with sign_in_attempt(database, f"staff:{_key(name)}", address):
        with database.read() as session:
            account = session.get(StaffAccount, _key(name))
        try:
            # An unknown name takes as long as a wrong password.
            _hasher.verify((account and account.password_hash) or _decoy_hash(), password)
        except VerificationError:
            account = None
        if account is None or account.is_disabled:
            raise Refusal("wrong_password")
        return Staff(account.name)


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _hash(password: str) -> str:
    if len(password) not in PASSWORD_LENGTHS:
        raise Refusal("bad_password", shortest=PASSWORD_LENGTHS[0], longest=PASSWORD_LENGTHS[-1])
    return _hasher.hash(password)


@cache
def _decoy_hash() -> str:
    return _hasher.hash(secrets.token_hex())
