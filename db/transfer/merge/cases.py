"""What work orders and refunds share: both link to an order, and both may be made or edited in Deskhand."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, ClassVar

from sqlalchemy.orm import InstrumentedAttribute

from db.numbers import key_of
from db.tables import Order
from db.tables.base import now
from db.transfer.merge.batch import Batch, Orphan, Record, Values, by
from db.transfer.report import BadValue, quoted
from db.transfer.text import tidy
from db.vocabulary import Origin

# An edit to the first also holds the second.
_GO_TOGETHER = {"status": "status_text", "amount": "currency"}


def comparable(value: object) -> object:
    """A stored value as it reads after an export and an import."""
    if isinstance(value, datetime):
        return value.replace(microsecond=0)
    return tidy(value) or None if type(value) is str else value


class CaseBatch(Batch):
    number_column: ClassVar[str]

    def load_named(self, key: InstrumentedAttribute[str], column: str) -> dict[Any, Values]:
        numbers = [number for record in self.records for number in record.given(column)]
        return by("key", self.fetch(key, map(key_of, numbers)))

    def load_orders(self, linked: Iterable[Values]) -> None:
        self.orders = self.load_named(Order.key, "order_no")
        self.orders_by_id = by(
            "id", [*self.orders.values(), *self.fetch(Order.id, [row["order_id"] for row in linked])]
        )

    def link(self, number: str | None, among: dict[Any, Values], column: str, kind: str) -> int | None:
        if number and key_of(number) not in among:
            raise Orphan(column, number, kind)
        return among[key_of(number)]["id"] if number else None

    def holder(self, customer_id: str | None, order_id: int | None) -> str | None:
        """Who reaches a record: its customer, else its order's, else whoever can open that order."""
        if customer_id or order_id is None:
            return customer_id
        order = self.orders_by_id[order_id]
        return order["customer_id"] or f"order {order['order_no']}"

    def is_deskhands_own(self, record: Record, stored: Values, given: Values, marks: Iterable[str]) -> bool:
        """Such a record is never changed. `marks` are the columns that show a row to be about another."""
        if stored["origin"] is not Origin.DESKHAND:
            return False
        differing = {name for name, value in given.items() if value != comparable(stored[name])}
        same_moment = given.get("created_at") and "created_at" not in differing
        if not same_moment and any(given.get(name) and name in differing for name in ("created_at", *marks)):
            cause = f"Deskhand has already given the number {quoted(record.key)} to a different record"
            raise BadValue(cause, "Give this one another number", self.number_column)
        self.job.report.kept += bool(differing - {"status_text"})
        self.plan(stored, stored)
        return True

    def overlay(self, before: Values, given: Values) -> Values:
        """The file's values over the stored ones, except where those were edited in Deskhand."""
        held = {*before["edited"], *(_GO_TOGETHER.get(name) for name in before["edited"])}
        differing = {name: value for name, value in given.items() if value != comparable(before[name])}
        self.job.report.kept += any(name in before["edited"] for name in differing)
        return before | {name: value for name, value in differing.items() if name not in held}


def last_update(stored: Values | None, *times: datetime | None) -> datetime:
    """The latest time that anything is known to have happened. The column can't be empty."""
    known = [*times, stored["updated_at"]] if stored else times
    return max(filter(None, known), default=now())
