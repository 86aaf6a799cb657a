"""Orders, by their number."""

from decimal import Decimal

import sqlalchemy as sa

from db.money import decimals_of
from db.numbers import phone_key_of
from db.tables import Order, OrderLine
from db.tables.base import now
from db.transfer.amounts import Amount, settle_currency
from db.transfer.merge.batch import Batch, Record, Values, as_amounts, blank, by, grouped, in_minor_units
from db.transfer.merge.customers import save_customers
from db.transfer.merge.order_lines import merge_lines
from db.transfer.merge.order_status import status_of
from db.transfer.report import BadValue, quoted
from db.transfer.text import identifies
from db.vocabulary import OrderStatus

_SUMMED_FROM = {"total_paid": "line_paid", "refunded": "line_refunded"}
_AMOUNTS = ("unit_price", *_SUMMED_FROM, *_SUMMED_FROM.values())
_ONE_PER_ORDER = ("customer_id", "customer_name", "phone", "email", "address", "created_at", *_SUMMED_FROM)


class OrderBatch(Batch):
    model = Order

    def load(self) -> None:
        self._now = now()
        self._orders = by("key", self.fetch(Order.key, [record.key for record in self.records]))
        ids = [order["id"] for order in self._orders.values()]
        self._lines = grouped("order_id", self.fetch(OrderLine.order_id, ids))
        self._new_lines: dict[str, list[Values]] = {}
        self._seen: list[int] = []

    def merge(self, record: Record) -> None:
        stored = self._orders.get(record.key)
        before = stored or blank(
            Order,
            key=record.key,
            order_no=record.rows[0].cells["order_no"],
            status=OrderStatus.UNKNOWN,
            imported_at=self._now,
        )
        stored_lines = self._lines.get(before.get("id"), [])
        given = _order_fields(record)
        signs = [amount.sign for column in _AMOUNTS for amount in record.given(column)]
        currency = settle_currency(
            record.given("currency") + signs, before["currency"] or self.job.shop.currency
        )
        kept, kept_lines = _in_currency(record, before, stored_lines, currency)
        order = kept | in_minor_units(given, currency, record.row) | {"currency": currency}
        order["customer_id"] = _owner(given, before)
        self.check_owner(
            before["customer_id"], order["customer_id"], "customer_id" if "customer_id" in given else "email"
        )
        order["phone_key"] = order["phone"] and phone_key_of(order["phone"])
        if order["refunded"] != kept["refunded"]:
            order["refunded_as_of"] = self._now
        lines = [line | {"order_id": order.get("id")} for line in merge_lines(record, kept_lines, currency)]

        self.plan(stored, order, differs=lines != stored_lines)
        if lines != stored_lines:
            self._new_lines[record.key] = lines
        if stored:
            self._seen.append(stored["id"])
        self.job.report.unowned += order["customer_id"] is None
        wording = given.get("status_text")
        if wording and order["status"] is OrderStatus.UNKNOWN and wording not in record.given("status_text"):
            self.note(record, f"The mixed status {quoted(wording)} is not one that Deskhand knows")

    def save(self) -> None:
        save_customers(
            self,
            [
                (order["customer_id"], _person(order), _person(self._orders.get(order["key"], {})))
                for order in self.added + self.changed
                if order["customer_id"]
            ],
        )
        super().save()
        connection = self.session.connection()
        connection.execute(sa.update(Order).where(Order.id.in_(self._seen)).values(imported_at=self._now))
        rewritten = sa.select(Order.key, Order.id).where(Order.key.in_(self._new_lines))
        ids = {key: order_id for key, order_id in connection.execute(rewritten)}  # noqa: C416
        connection.execute(sa.delete(OrderLine).where(OrderLine.order_id.in_(ids.values())))
        self.insert(
            OrderLine,
            [line | {"order_id": ids[key]} for key, lines in self._new_lines.items() for line in lines],
        )


def _order_fields(record: Record) -> Values:
    given = record.agreed(_ONE_PER_ORDER) | status_of(record)
    if len(set(record.given("line_no"))) > 1 and len(record.given("total_paid")) > 1:
        cause = "this amount stands on several sub-orders, so it could be each one's or the whole order's"
        fix = "Sum them with --map HEADING=line_paid, or ignore the sub-order heading with --map HEADING="
        raise BadValue(cause, fix, "total_paid", record.row)
    for total, part in _SUMMED_FROM.items():
        if given.get(total) is None and part in record.rows[0].cells:
            parts = record.given(part)
            # A sum with a part missing would understate what was paid. A blank refund is just no refund.
            known = len(parts) == len(record.rows) if total == "total_paid" else bool(parts)
            value = sum((amount.value for amount in parts), Decimal())
            given[total] = Amount(value, unsure=any(amount.unsure for amount in parts)) if known else None
    return given


def _in_currency(
    record: Record, order: Values, lines: list[Values], currency: str | None
) -> tuple[Values, list[Values]]:
    if "id" not in order or decimals_of(order["currency"]) == decimals_of(currency):
        return order, lines
    replaced = dict.fromkeys(column for column in _AMOUNTS if column in record.rows[0].cells)
    order, *lines = (
        in_minor_units(
            as_amounts(
                values | {name: None for name in replaced if name in values}, _AMOUNTS, order["currency"]
            ),
            currency,
            record.row,
        )
        for values in (order, *lines)
    )
    return order, lines


def _owner(given: Values, before: Values) -> str | None:
    named: str | None = given.get("customer_id")
    current: str | None = before["customer_id"]
    email: str | None = given["email"] if identifies(given.get("email")) else None
    if named or not email:
        return named if "customer_id" in given else current
    # A file that gives only the order's own e-mail address again doesn't take it from a customer id.
    return current if current and email == before["email"] else email


def _person(order: Values) -> Values:
    email = order.get("email")
    return {"name": order.get("customer_name"), "email": email if identifies(email) else None}
