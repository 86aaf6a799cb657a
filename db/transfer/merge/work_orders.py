"""Work orders, by their number."""

from db.numbers import key_of
from db.tables import CustomerProfile, WorkOrder
from db.transfer.merge.batch import Record, Values, blank, by, grouped
from db.transfer.merge.cases import CaseBatch, last_update
from db.transfer.merge.customers import save_customers
from db.transfer.text import identifies
from db.vocabulary import Origin, Priority

_COPIED = (
    "customer_id",
    "category",
    "title",
    "description",
    "status",
    "status_text",
    "priority",
    "assignee",
    "replacement_tracking_no",
    "created_at",
)


class WorkOrderBatch(CaseBatch):
    model = WorkOrder
    number_column = "work_order_id"

    def load(self) -> None:
        self._stored = by("key", self.fetch(WorkOrder.key, [record.key for record in self.records]))
        self.load_orders(self._stored.values())
        emails = [email for record in self.records for email in record.given("email")]
        self._customers = grouped("email", self.fetch(CustomerProfile.email, emails))

    def merge(self, record: Record) -> None:
        stored = self._stored.get(record.key)
        before = stored or blank(
            WorkOrder,
            key=record.key,
            number=record.rows[0].cells["work_order_id"],
            priority=Priority.NORMAL,
            origin=Origin.IMPORT,
            edited=[],
        )
        given = self._given(record, before)
        if self.is_deskhands_own(record, before, given, ["customer_id", "order_id", "title"]):
            return
        merged = self.overlay(before, given)
        holder = self.holder(merged["customer_id"], merged["order_id"])
        column = "customer_id" if merged["customer_id"] != before["customer_id"] else "order_no"
        self.check_owner(self.holder(before["customer_id"], before["order_id"]), holder, column)
        parcel = merged["replacement_tracking_no"]
        merged["replacement_tracking_key"] = parcel and key_of(parcel)
        merged["updated_at"] = last_update(stored, given.get("created_at"), *record.given("updated_at"))
        self.plan(stored, merged)
        order = self.orders_by_id.get(merged["order_id"], {})
        self.job.report.unowned += not (merged["customer_id"] or order.get("customer_id"))

    def _given(self, record: Record, before: Values) -> Values:
        given = record.agreed([*_COPIED, "order_no", "email"])
        if "order_no" in given:
            given["order_id"] = self.link(given.pop("order_no"), self.orders, "order_no", "orders")
        if "priority" in given:
            given["priority"] = given["priority"] or Priority.NORMAL
        email = given.pop("email", None)
        if identifies(email) and not given.get("customer_id"):
            order = self.orders_by_id.get(given.get("order_id", before["order_id"]))
            given["customer_id"] = self._customer_with(email, before["customer_id"], order)
        return given

    def _customer_with(self, email: str, current: str | None, order: Values | None) -> str | None:
        """A help desk knows people by e-mail address, and the shop may know them by an id."""
        known = [customer["id"] for customer in self._customers.get(email, [])]
        if current in (email, *known):
            return current
        if order and order["email"] == email:
            return None  # it follows its order
        return known[0] if len(known) == 1 else email

    def save(self) -> None:
        owners = [row["customer_id"] for row in self.added + self.changed if row["customer_id"]]
        save_customers(
            self, [(owner, {"email": identifies(owner) and owner.lower()}, {}) for owner in owners]
        )
        super().save()
