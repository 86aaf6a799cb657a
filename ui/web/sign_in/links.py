"""Signed links, by which the shop's own site vouches for a customer or for one order."""

import time
from dataclasses import replace

import jwt
import structlog

from db.access.customers import vouched_customer, vouched_guest
from db.access.sessions import hash_of
from db.database import Database
from db.principals import Customer, Guest
from db.refusal import Refusal

log = structlog.get_logger()

LONGEST_LIFE_SECONDS = 15 * 60
_CLOCK_SKEW_SECONDS = 30


def follow_link(database: Database, secret: str | None, token: str) -> Customer | Guest:
    return _vouched(database, secret, token, "bad_link")[0]


def bearer_of(database: Database, secret: str | None, token: str) -> Customer | Guest:
    """The API has no session, so a guest's visit is the token's `sid`, or else the token itself."""
    principal, visit = _vouched(database, secret, token, "bad_token")
    return replace(principal, visit=hash_of(visit)[:32]) if isinstance(principal, Guest) else principal


def _vouched(
    database: Database, secret: str | None, token: str, refusal: str
) -> tuple[Customer | Guest, str]:
    try:
        claim, value, visit = _verify(secret, token)
    except jwt.InvalidTokenError as error:
        log.warning("link_refused", reason=str(error))
        raise Refusal(refusal) from None
    with database.write() as session:
        return (vouched_guest if claim == "order" else vouched_customer)(session, value), visit


def _verify(secret: str | None, token: str) -> tuple[str, str, str]:
    if secret is None:
        raise jwt.InvalidTokenError("DESKHAND_LINK_SECRET is not set")
    claims = jwt.decode(
        token,
        secret,
        ["HS256"],
        audience="deskhand",
        leeway=_CLOCK_SKEW_SECONDS,
        options={"require": ["exp"]},
    )
    if float(claims["exp"]) > time.time() + LONGEST_LIFE_SECONDS + _CLOCK_SKEW_SECONDS:
        raise jwt.InvalidTokenError(f"exp is more than {LONGEST_LIFE_SECONDS} seconds away")
    match [(name, claims[name]) for name in ("sub", "order") if name in claims]:
        case [(name, str(value))] if value.strip() and value.isprintable():
            return name, value.strip(), str(claims.get("sid") or token)
    raise jwt.InvalidTokenError("it needs either sub or order, as a string")
