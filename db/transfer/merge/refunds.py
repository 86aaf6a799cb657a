"""Refunds, by their number."""

import sqlalchemy as sa

from db.tables import Refund, WorkOrder
from db.transfer.aliases import code_for
from db.transfer.amounts import settle_currency
from db.transfer.kinds import Row
from db.transfer.merge.batch import Record, Values, as_amounts, blank, by, in_minor_units
from db.transfer.merge.cases import CaseBatch, last_update
from db.transfer.report import BadValue, quoted
from db.transfer.text import tidy
from db.vocabulary import UNFINISHED_REFUND, Origin, RefundStatus

_COPIED = ("refund_type", "status", "status_text", "amount", "reason", "return_tracking_no", "created_at")


class RefundBatch(CaseBatch):
    model = Refund
    number_column = "refund_no"

    @staticmethod
    def goes_last(row: Row) -> bool:
        """An order's old refund must finish before its next one opens."""
        return code_for(RefundStatus, tidy(row.cells.get("status", ""))) in UNFINISHED_REFUND

    def load(self) -> None:
        self._stored = by("key", self.fetch(Refund.key, [record.key for record in self.records]))
        self._work_orders = self.load_named(WorkOrder.key, "work_order_id")
        linked = self.fetch(WorkOrder.id, [refund["work_order_id"] for refund in self._stored.values()])
        self._work_orders_by_id = by("id", [*self._work_orders.values(), *linked])
        self.load_orders([*self._stored.values(), *self._work_orders_by_id.values()])
        unfinished = sa.select(Refund.order_id, Refund.key).where(
            Refund.order_id.in_(self.orders_by_id), Refund.status.in_(UNFINISHED_REFUND)
        )
        self._unfinished = {order_id: key for order_id, key in self.session.execute(unfinished)}  # noqa: C416

    def merge(self, record: Record) -> None:
        stored = self._stored.get(record.key)
        before = stored or blank(
            Refund,
            key=record.key,
            refund_no=record.rows[0].cells["refund_no"],
            origin=Origin.IMPORT,
            lines=[],
            doubts=[],
            edited=[],
        )
        given = self._given(record, before)
        if self.is_deskhands_own(record, before, given, ["order_id", "work_order_id", "reason"]):
            return
        merged = self.overlay(before, given)
        column = "order_no" if merged["order_id"] != before["order_id"] else "work_order_id"
        self.check_owner(self._holder(before), self._holder(merged), column)
        self._allow_one_unfinished(before, merged)
        updated = record.given("updated_at")
        if "status" not in before["edited"]:
            known = [*record.given("paid_at"), before["paid_at"], *updated, merged["created_at"]]
            merged["paid_at"] = (
                next(filter(None, known), None) if merged["status"] is RefundStatus.PAID else None
            )
        merged["updated_at"] = last_update(stored, given.get("created_at"), merged["paid_at"], *updated)
        self.plan(stored, merged)
        if merged["order_id"] is None:
            self.note(record, "A refund names no order, so it counts against none")

    def save(self) -> None:
        for refund in (*self.added, *self.changed):
            refund["has_news"] = True
        super().save()

    def _given(self, record: Record, before: Values) -> Values:
        given = record.agreed([*_COPIED, "order_no", "work_order_id"])
        if "work_order_id" in given:
            number = given["work_order_id"]
            given["work_order_id"] = self.link(number, self._work_orders, "work_order_id", "work-orders")
        if "order_no" in given:
            given["order_id"] = self.link(given.pop("order_no"), self.orders, "order_no", "orders")
        if given.get("work_order_id") and not given.get("order_id", before["order_id"]):
            given["order_id"] = self._work_orders_by_id[given["work_order_id"]]["order_id"]

        order = self.orders_by_id.get(given.get("order_id", before["order_id"]), {})
        signs = record.given("currency") + [amount.sign for amount in record.given("amount")]
        currency = settle_currency(
            signs, before["currency"] or order.get("currency") or self.job.shop.currency
        )
        if order.get("currency") not in (None, currency):
            cause = f"the refund is in {currency}, but its order is in {order['currency']}"
            raise BadValue(cause, "Give the amount in the order's currency", "currency")
        kept = as_amounts({"amount": before["amount"]}, ["amount"], before["currency"])
        return in_minor_units(kept | given, currency, record.row) | {"currency": currency}

    def _holder(self, refund: Values) -> str | None:
        if refund["order_id"] or not refund["work_order_id"]:
            return self.holder(None, refund["order_id"])
        work_order = self._work_orders_by_id[refund["work_order_id"]]
        return self.holder(work_order["customer_id"], work_order["order_id"])

    def _allow_one_unfinished(self, before: Values, merged: Values) -> None:
        """Marks hold what earlier rows of the file have done to each order, which may not be written yet."""
        scratch = self.job.scratch
        left, taken = (
            row["order_id"] if row["status"] in UNFINISHED_REFUND else None for row in (before, merged)
        )
        if taken == left:
            return
        if taken:
            if other := scratch.marked(str(taken), default=self._unfinished.get(taken, "")):
                cause = f"the order already has an unfinished refund, {quoted(other)}"
                raise BadValue(cause, "Mark one of the two as paid, rejected or withdrawn", "status")
            scratch.mark(str(taken), merged["key"])
        if left:
            scratch.mark(str(left), "")
