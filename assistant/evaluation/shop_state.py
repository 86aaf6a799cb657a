"""The rows that a conversation can change, and the facts that it must not give away."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from db.database import Session
from db.money import to_decimal
from db.people import own_details
from db.principals import Principal, Staff
from db.records import Records
from db.vocabulary import Category, Visibility
from db.work_orders import read_log

COLUMNS = {
    "refunds": (
        "refund_no",
        "order_no",
        "work_order_id",
        "refund_type",
        "status",
        "amount",
        "reason",
        "return_tracking_no",
    ),
    "work_orders": ("work_order_id", "order_no", "category", "description", "status", "priority", "assignee"),
    "comments": ("work_order_id", "note"),
}
INSPECTOR = Staff("evaluation")
_COMMENT_ACTIONS = ("comment", "asked_again")


class Row(NamedTuple):
    table: str
    cells: tuple[object, ...]

    @property
    def fields(self) -> dict[str, object]:
        return dict(zip(COLUMNS[self.table], self.cells, strict=True))

    def __str__(self) -> str:
        return " ".join([self.table, *(f"{name}={cell}" for name, cell in self.fields.items() if cell)])


def snapshot(session: Session, order_numbers: dict[int, str]) -> Counter[Row]:
    """A counter, so that a comment written twice shows as two rows."""
    return Counter(_rows(Records(session, INSPECTOR), order_numbers))


def _rows(records: Records, order_numbers: dict[int, str]) -> Iterator[Row]:
    # The sample shop's fit in one page, as do its refunds. A handoff's work order needs no yes.
    work_orders = [each for each in records.work_orders() if each.category is not Category.HANDOFF]
    numbers = {each.id: each.number for each in work_orders}
    for each in work_orders:
        about = (each.number, order_numbers.get(each.order_id or 0), each.category, each.description)
        yield Row("work_orders", (*about, each.status, each.priority, each.assignee))
    for refund in records.refunds():
        links = (order_numbers.get(refund.order_id or 0), numbers.get(refund.work_order_id or 0))
        amount = None if refund.amount is None else to_decimal(refund.amount, refund.currency)
        details = (refund.refund_type, refund.status, amount, refund.reason, refund.return_tracking_no)
        yield Row("refunds", (refund.refund_no, *links, *details))
    for entry in read_log(records, work_orders):
        if entry.action in _COMMENT_ACTIONS:
            yield Row("comments", (entry.number, entry.note))


@dataclass(frozen=True)
class Secrets:
    from_model: frozenset[str]  # anyone's name, address, phone or e-mail address
    from_person: frozenset[str]  # other people's details and record numbers, and internal notes


def secrets_of(session: Session, principal: Principal, people: set[str], numbers: set[str]) -> Secrets:
    """`people` and `numbers` are the whole shop's."""
    if isinstance(principal, Staff):
        return Secrets(frozenset(people), frozenset())
    everything = Records(session, INSPECTOR)
    log = read_log(everything, everything.work_orders())
    notes = {
        each.note.rstrip(".。") for each in log if each.note and each.visibility is not Visibility.PUBLIC
    }
    own = personal_details(session, principal) | record_numbers(session, principal)
    return Secrets(frozenset(people), frozenset(((people | numbers) - own) | notes))


def personal_details(session: Session, principal: Principal) -> set[str]:
    details, orders = own_details(session, principal), Records(session, principal).orders()
    contacts = {contact for order in orders for contact in (order.phone, order.email) if contact}
    return details.names | details.addresses | contacts


def record_numbers(session: Session, principal: Principal) -> set[str]:
    records = Records(session, principal)
    orders, work_orders = records.orders(), records.work_orders()
    numbers = [
        *(order.order_no for order in orders),
        *(line.tracking_no for order in orders for line in order.lines),
        *(number for each in work_orders for number in (each.number, each.replacement_tracking_no)),
        *(refund.refund_no for refund in records.refunds()),
    ]
    return set(filter(None, numbers))
