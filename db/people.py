"""Customers, and the details that masking must know about."""

from collections.abc import Collection
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, Result, Select, func, null, or_, select, union

from db.database import Session
from db.principals import Customer, Principal, Staff
from db.scope import owns_order
from db.tables import CustomerProfile, Order, OrderLine, Refund, WorkOrder
from prompts import language_of


@dataclass
class PersonalDetails:
    names: set[str] = field(default_factory=set)
    addresses: set[str] = field(default_factory=set)
    phone_keys: set[str] = field(default_factory=set)


def find_customer(session: Session, id_or_email: str) -> Customer | None:
    if session.get(CustomerProfile, id_or_email):
        return Customer(id_or_email)
    ids = session.scalars(
        select(CustomerProfile.id).where(CustomerProfile.email == id_or_email.lower())
    ).all()
    return Customer(ids[0]) if len(ids) == 1 else None


def preferred_language(session: Session, principal: Principal) -> str:
    """A guess from the person's name, for a first message that has no words, such as a bare number."""
    names = [principal.name] if isinstance(principal, Staff) else own_details(session, principal).names
    return language_of("".join(names))


def own_details(session: Session, principal: Principal) -> PersonalDetails:
    """The principal's own details. Staff have none: theirs come with each record they open."""
    if isinstance(principal, Staff):
        return PersonalDetails()
    if isinstance(principal, Customer):
        return _details(session, owns_order(principal), [principal.id])
    return _details(session, owns_order(principal), select(Order.customer_id).where(owns_order(principal)))


def details_behind(session: Session, keys: Collection[str]) -> PersonalDetails:
    """The details of the customers whose records or parcels have these keys."""
    named = or_(WorkOrder.key.in_(keys), WorkOrder.replacement_tracking_key.in_(keys))
    found: Result[int | None, str | None] = session.execute(
        union(
            select(Order.id, Order.customer_id).where(Order.key.in_(keys)),
            select(Order.id, Order.customer_id).join(OrderLine).where(OrderLine.tracking_key.in_(keys)),
            select(Order.id, Order.customer_id).join(Refund).where(Refund.key.in_(keys)),
            select(Order.id, Order.customer_id).join(WorkOrder).where(named),
            select(WorkOrder.order_id, WorkOrder.customer_id).where(named),
        )
    )
    owners = found.all()
    order_ids = [order_id for order_id, _ in owners if order_id]
    customer_ids = [customer_id for _, customer_id in owners if customer_id]
    return _details(session, or_(Order.id.in_(order_ids), Order.customer_id.in_(customer_ids)), customer_ids)


def customer_names(session: Session, work_orders: Collection[WorkOrder]) -> dict[int, str | None]:
    """Whose each work order is, by its id."""
    query = (
        select(WorkOrder.id, func.coalesce(CustomerProfile.name, Order.customer_name))
        .outerjoin(CustomerProfile, CustomerProfile.id == WorkOrder.customer_id)
        .outerjoin(Order, Order.id == WorkOrder.order_id)
        .where(WorkOrder.id.in_([each.id for each in work_orders]))
    )
    return dict(session.execute(query).all())


def known_names(session: Session, candidates: Collection[str]) -> set[str]:
    """Those of `candidates` that are a customer's or a recipient's name."""
    profiles = select(CustomerProfile.name).where(CustomerProfile.name.in_(candidates))
    recipients = select(Order.customer_name).where(Order.customer_name.in_(candidates))
    return set(session.scalars(union(profiles, recipients)))


def _details(
    session: Session, orders: ColumnElement[bool], customer_ids: list[str] | Select[str | None]
) -> PersonalDetails:
    rows: Result[str | None, str | None, str | None] = session.execute(
        union(
            select(Order.customer_name, Order.address, Order.phone_key).where(orders),
            select(CustomerProfile.name, null(), null()).where(CustomerProfile.id.in_(customer_ids)),
        )
    )
    return PersonalDetails(*(set(filter(None, column)) for column in zip(*rows, strict=True)))
