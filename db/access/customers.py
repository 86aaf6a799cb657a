"""How customers and guests become principals."""

import secrets
import unicodedata

from phonenumbers import MatchType, is_number_match
from sqlalchemy import select

from db.access.attempts import sign_in_attempt
from db.database import Database, Session, take_turns
from db.numbers import key_of, phone_key_of
from db.principals import Customer, Guest
from db.refusal import Refusal
from db.tables import CustomerProfile, Order


def vouched_customer(session: Session, id_or_email: str) -> Customer:
    """Someone whom the shop has signed in. They may have no orders here yet, and still need help."""
    # Only by id: an account's e-mail address comes from its orders, and may be a gift's recipient's.
    email = id_or_email.lower() if "@" in id_or_email else None
    for known in filter(None, (id_or_email, email)):
        if session.get(CustomerProfile, known):
            return Customer(known)
    take_turns(session, "import")  # which may be adding the same customer
    return Customer(session.merge(CustomerProfile(id=email or id_or_email, email=email)).id)


def vouched_guest(session: Session, order_no: str) -> Guest:
    if order := _order(session, order_no):
        return _guest(order)
    raise Refusal("link_order_unknown")


def sign_in_guest(database: Database, order_no: str, contact: str, address: str) -> Guest:
    """Needs the order's number and its phone or e-mail address. A failure doesn't say which was wrong."""
    with sign_in_attempt(database, f"order:{key_of(order_no)}", address):
        with database.read() as session:
            order = _order(session, order_no)
        if order is None or not _is_contact_of(order, unicodedata.normalize("NFKC", contact).strip()):
            raise Refusal("wrong_order_or_contact")
        return _guest(order)


def _order(session: Session, order_no: str) -> Order | None:
    return session.scalars(select(Order).where(Order.key == key_of(order_no))).unique().one_or_none()


def _guest(order: Order) -> Guest:
    return Guest(order.id, secrets.token_hex(8))


def _is_contact_of(order: Order, contact: str) -> bool:
    if "@" in contact:
        given, known = contact.lower(), (order.email or "").lower()
    elif order.phone_key and is_number_match(contact, order.phone or "") >= MatchType.NSN_MATCH:
        return True  # the same national number, with a country code on one side only
    else:
        given, known = phone_key_of(contact) or "", order.phone_key or ""
    # A value that the shop masked is printed on the parcel, so it proves nothing.
    return bool(known) and "*" not in known and secrets.compare_digest(given.encode(), known.encode())
