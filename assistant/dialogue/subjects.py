"""Which record a request is about: the one named, the one pointed at, the one in focus, or the only fit."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from assistant.dialogue.goals import Goal
from assistant.dialogue.items import orders_named
from assistant.dialogue.memory import Memory, Subject
from assistant.reading import Request
from db.lookup import RecordKind
from db.principals import Staff
from db.records import Records
from db.refusal import Refusal
from db.tables import Order, Refund, WorkOrder
from db.vocabulary import OrderStatus
from db.work_order_search import orders_of_customer
from prompts import cue

Record = Order | WorkOrder | Refund

_ORDINALS = (
    tuple("一二三四五六七八"),
    tuple("12345678"),
    ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"),
)
_TELLING_STATUSES = (OrderStatus.PAID, OrderStatus.DELIVERED, OrderStatus.CANCELLED)


class Subjects:
    """Each method returns the records that may be meant: one, several to choose from, or none."""

    def __init__(self, records: Records, memory: Memory) -> None:
        self._records = records
        self._memory = memory

    def named(self, goal: Goal, request: Request) -> list[Subject]:
        """One subject per number. A number that two kinds share is read as the kind that the goal takes."""
        subjects = []
        for mention in request.mentions:
            found = sorted(mention.references, key=lambda each: (*goal.takes, each.kind).index(each.kind))
            subjects += [Subject(kind=each.kind, number=each.number) for each in found[:1]]
        return subjects

    def pointed_at(self, goal: Goal, request: Request, among: Sequence[Subject] = ()) -> list[Subject]:
        """By place in the last list, by an item's name, by status, or as "the other one" or "the latest"."""
        listed = among or self._memory.listed
        if (place := _place(request)) is not None and -len(listed) <= place < len(listed):
            return self.convert(goal, listed[place])
        if found := self._by_item(goal, request):
            return [each for each in found if each in among] or found
        if request.says("the_other_one"):
            others = [each for each in self._all(goal.takes[0]) if not self._is_in_focus(each)]
            return _subjects(_fitting(goal, others))
        if request.says("the_one_before", "the_latest"):
            records = self._all(goal.takes[0])
            after_focus = next((at for at, each in enumerate(records, 1) if self._is_in_focus(each)), 0)
            return _subjects(records[after_focus if request.says("the_one_before") else 0 :][:1])
        statuses = [status for status in _TELLING_STATUSES if request.says(f"order_{status}")]
        return self._through(goal, [order for order in self._orders if order.status in statuses])

    def in_focus(self, goal: Goal) -> list[Subject]:
        focus = [Subject(kind=kind, number=number) for kind, number in self._memory.focus.items()]
        for subject in sorted(focus, key=lambda each: each.kind != goal.takes[0]):
            if found := self.linked(goal, subject):
                return found
        return []

    def likely(self, goal: Goal) -> list[Subject]:
        return _subjects(_fitting(goal, self._all(goal.takes[0])))

    def of_customer(self, goal: Goal, who: str) -> list[Subject]:
        """For staff, who name a customer rather than a record."""
        orders = orders_of_customer(self._records, who)
        return _subjects(orders) if goal.takes[0] == "order" else self._through(goal, orders)

    @property
    def has_shipped_order(self) -> bool:
        return any(order.status is OrderStatus.SHIPPED for order in self._orders)

    def any_fit(self, goal: Goal, subjects: Sequence[Subject]) -> bool:
        return any((record := self.record(each)) and record.status in goal.fits for each in subjects)

    def convert(self, goal: Goal, subject: Subject) -> list[Subject]:
        return [subject] if subject.kind in goal.takes else self.linked(goal, subject)

    def linked(self, goal: Goal, subject: Subject) -> list[Subject]:
        """The records of the goal's own kind that belong with the subject."""
        kind = goal.takes[0]
        if subject.kind == kind:
            return [subject]
        order = self.order_of(subject)
        if order is None:
            return []
        return _subjects(_fitting(goal, [order] if kind == "order" else self._all(kind, order)))

    def record(self, subject: Subject) -> Record | None:
        with suppress(Refusal):
            match subject.kind:
                case "order":
                    return self._records.order(subject.number)
                case "work_order":
                    return self._records.work_order(subject.number)
                case "refund":
                    return self._records.refund(subject.number)
                case "parcel":
                    return next(iter(self._records.orders_in_parcel(subject.number)), None)
        return None

    def order_of(self, subject: Subject) -> Order | None:
        record = self.record(subject)
        return record if record is None or isinstance(record, Order) else self._records.order_of(record)

    def _by_item(self, goal: Goal, request: Request) -> list[Subject]:
        orders = orders_named(request.text, self._orders)
        if request.says("the_other_one"):
            orders = [order for order in orders if not self._is_in_focus(order)]
        return self._through(goal, orders)

    def _through(self, goal: Goal, orders: Sequence[Order]) -> list[Subject]:
        """The goal's records on these orders, or only on the one in focus if it is among them."""
        orders = [order for order in orders if self._is_in_focus(order)] or orders
        kind = goal.takes[0]
        records = orders if kind == "order" else [each for order in orders for each in self._all(kind, order)]
        return _subjects(_fitting(goal, records))

    def _is_in_focus(self, record: Record) -> bool:
        subject = subject_of(record)
        return self._memory.focus.get(subject.kind) == subject.number

    def _all(self, kind: RecordKind, order: Order | None = None) -> Sequence[Record]:
        if order is None and isinstance(self._records.principal, Staff):
            return []  # with the whole shop in reach, only a number says which
        if kind == "work_order":
            return self._records.work_orders(order)
        return self._records.refunds(order) if kind == "refund" else self._orders

    @cached_property
    def _orders(self) -> Sequence[Order]:
        return [] if isinstance(self._records.principal, Staff) else self._records.orders()


def subject_of(record: Record) -> Subject:
    match record:
        case Order():
            return Subject(kind="order", number=record.order_no)
        case WorkOrder():
            return Subject(kind="work_order", number=record.number)
        case Refund():
            return Subject(kind="refund", number=record.refund_no)


def _subjects(records: Sequence[Record]) -> list[Subject]:
    return [subject_of(each) for each in records]


def _fitting(goal: Goal, records: Sequence[Record]) -> Sequence[Record]:
    """An order whose status isn't known may well be the one."""
    fits = (*goal.fits, OrderStatus.UNKNOWN) if goal.fits else ()
    return [each for each in records if each.status in fits] or records


def _place(request: Request) -> int | None:
    if request.says("the_last_listed"):
        return -1
    if match := cue("ordinal").search(request.text):
        word = match[str(match.lastgroup)].lower()
        word = word[0] if word[0].isdigit() else word
        return next(spellings.index(word) for spellings in _ORDINALS if word in spellings)
    return None
