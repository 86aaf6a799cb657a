"""Limits on guessing at a sign-in."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from db.access.rate_limits import RateLimit
from db.database import Database

_PER_TARGET = RateLimit("failures on one account or order", 5, timedelta(minutes=15))
_PER_ADDRESS = RateLimit("failures from one address", 20, timedelta(minutes=15))


@contextmanager
def sign_in_attempt(database: Database, target: str, address: str) -> Iterator[None]:
    """Counts before the check, so that parallel guesses can't slip past, and uncounts if it succeeds."""
    with database.write() as session:
        _PER_ADDRESS.spend(session, address)
        _PER_TARGET.spend(session, target)
    yield
    with database.write() as session:
        _PER_ADDRESS.give_back(session, address)
        _PER_TARGET.give_back(session, target)
