"""Builds exactly the records that a test needs, and calls tools on them."""

import json
from contextlib import contextmanager
from datetime import timedelta

from db.conversations import start_conversation
from db.numbers import key_of, phone_key_of
from db.principals import Customer, Staff
from db.records import Records
from db.refusal import Refusal
from db.shop import Shop
from db.tables import CustomerProfile, Order, OrderLine, Refund, TrackingEvent, WorkOrder, WorkOrderLog
from db.tables.base import now
from db.vocabulary import Origin
from tools.dispatch import Dispatcher
from tools.grounding import Evidence
from tools.privacy.masker import Masker
from tools.registry import TOOLS

ANN, BOB, CLERK = Customer("ann"), Customer("bob"), Staff("Kim")
SHOP = Shop(return_address="Returns Desk, Dock 4")
KETTLE_AND_MUGS = (("Kettle", 1, 6000), ("Mug", 2, 2000))


def days_ago(days):
    return now() - timedelta(days=days)


@contextmanager
def refused(code):
    try:
        yield
    except Refusal as refusal:
        found = refusal.code
    else:
        found = None
    assert found == code


class Builder:
    def __init__(self, database):
        self.database = database
        self.add(CustomerProfile(id="ann", name="Ann Archer"), CustomerProfile(id="bob", name="Bob Baker"))

    def add(self, *rows):
        with self.database.write() as session:
            session.add_all(rows)
        return rows[0]

    def order(self, number="A100", owner="ann", *, items=KETTLE_AND_MUGS, parcel=None, due=None, **given):
        """By default Ann's, delivered `age=2` days ago, and listed at $100 of which $90 was paid."""
        columns = {
            "status": "delivered",
            "total_paid": 9000,
            "currency": "USD",
            "created_at": days_ago(40),
        } | given
        age = columns.pop("age", 2 if columns["status"] == "delivered" else None)
        journey = {"tracking_no": parcel, "tracking_key": parcel, "estimated_delivery": due}
        journey["delivered_at"] = None if age is None else days_ago(age)
        lines = [
            OrderLine(position=position, item=item, quantity=quantity, unit_price=price, **journey)
            for position, (item, quantity, price) in enumerate(items, start=1)
        ]
        columns["phone_key"] = phone_key_of(columns.get("phone", ""))
        return self.add(Order(order_no=number, key=key_of(number), customer_id=owner, lines=lines, **columns))

    def work_order(self, number="T100", owner="ann", order=None, *, replacement=None, **given):
        columns = {"status": "pending", "origin": Origin.IMPORT, "created_at": days_ago(1)} | given
        columns |= {"replacement_tracking_no": replacement, "replacement_tracking_key": replacement}
        return self.add(
            WorkOrder(number=number, key=number, customer_id=owner, order_id=order and order.id, **columns)
        )

    def refund(self, number="R100", order=None, work_order=None, **given):
        columns = {"status": "paid", "amount": 1000, "currency": "USD", "origin": Origin.IMPORT} | given
        links = {"order_id": order and order.id, "work_order_id": work_order and work_order.id}
        return self.add(Refund(refund_no=number, key=number, **links, **columns))

    def log(self, work_order, note, visibility="public", age=1):
        columns = {"operator": "Kim", "action": "comment", "origin": Origin.IMPORT, "at": days_ago(age)}
        return self.add(
            WorkOrderLog(work_order_id=work_order.id, note=note, visibility=visibility, **columns)
        )

    def scan(self, parcel, status="in_transit", description=None, age=1):
        columns = {"status": status, "description": description, "at": days_ago(age)}
        return self.add(TrackingEvent(tracking_no=parcel, tracking_key=parcel, **columns))

    @contextmanager
    def acting_as(self, principal):
        with self.database.write() as session:
            yield Records(session, principal, locking=True)

    def caller(self, principal=ANN, language="en", **options):
        return Caller(self.database, principal, language, **options)


class Caller:
    """Calls tools as code does or, given what the person `said`, as a model does."""

    def __init__(self, database, principal, language, said=None, tools=TOOLS):
        with database.write() as session:
            conversation = start_conversation(session, principal, language)
        self._by_model = said is not None
        self.masker = Masker()
        self.dispatcher = Dispatcher(
            tools, database, SHOP, principal, conversation.id, language, self.masker, Evidence([said or ""])
        )

    def __call__(self, name, raw=None, /, **arguments):
        return self.dispatcher.call(
            name, json.dumps(arguments) if raw is None else raw, by_model=self._by_model
        )

    def confirm(self, proposal):
        assert proposal.needs_confirmation, proposal.result
        dispatcher = self.dispatcher
        with dispatcher.database.write() as session:
            return dispatcher.confirm(
                session, proposal.name, proposal.arguments, proposal.card, dispatcher.language
            )

    def do(self, name, /, **arguments):
        return self.confirm(self(name, **arguments))


def contents(database):
    """Every row of the shop's changeable tables, to show that nothing was written."""
    with database.read() as session:
        tables = (each.__table__ for each in (Order, WorkOrder, WorkOrderLog, Refund))
        return [session.execute(table.select().order_by(table.c.id)).all() for table in tables]
