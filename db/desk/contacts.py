"""Contact details, for staff's screens only. They never pass through a tool or a model."""

from dataclasses import dataclass

from db.principals import Customer, Staff
from db.records import Records
from db.refusal import Refusal
from db.tables import CustomerProfile, Order


@dataclass(frozen=True)
class Contact:
    name: str | None
    phone: str | None
    email: str | None
    address: str | None


def contact_for(records: Records, order: Order | None, customer_id: str | None = None) -> Contact:
    """From the order, or else the customer's latest."""
    if not isinstance(records.principal, Staff):
        raise Refusal("staff_only")
    if customer_id and (order is None or order.customer_id != customer_id):
        order = next(iter(Records(records.session, Customer(customer_id)).orders()), None)
    customer_id = customer_id or (order.customer_id if order else None)
    profile = (
        records.session.get(CustomerProfile, customer_id) if customer_id else None
    ) or CustomerProfile()
    order = order or Order()
    return Contact(
        order.customer_name or profile.name, order.phone, order.email or profile.email, order.address
    )
