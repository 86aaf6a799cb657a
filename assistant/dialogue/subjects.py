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
from prompts import cue

Record = Order | WorkOrder | Refund

_ORDINALS = (
    "一二三四五六七八",
    "12345678",
    ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"),
)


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

    def pointed_at(self, goal: Goal, request: Request) -> list[Subject]:
        """By place in the last list, as "the other one" or "the latest", or by an item's name."""
        listed = self._memory.listed
        if (place := _place(request)) is not None and -len(listed) <= place < len(listed):
            return self.convert(goal, listed[place])
        if request.says("the_other_one"):
            in_focus = self._memory.focus.values()
            return [each for each in self.likely(goal, exclude=set(in_focus)) if each.number not in in_focus]
        if request.says("the_latest"):
            return [subject_of(each) for each in self._all(goal.takes[0])[:1]]
        orders = orders_named(request.text, self._orders)
        in_focus_too = [order for order in orders if order.order_no == self._memory.focus.get("order")]
        if goal.takes[0] == "order":
            return [subject_of(order) for order in in_focus_too or _fitting(goal, orders)]
        return [each for order in in_focus_too or orders for each in self._linked(goal, subject_of(order))]

    def in_focus(self, goal: Goal) -> list[Subject]:
        focus = [Subject(kind=kind, number=number) for kind, number in self._memory.focus.items()]
        for subject in sorted(focus, key=lambda each: each.kind != goal.takes[0]):
            if found := self._linked(goal, subject):
                return found
        return []

    def likely(self, goal: Goal, exclude: set[str] | None = None) -> list[Subject]:
        candidates = [
            each for each in self._all(goal.takes[0]) if subject_of(each).number not in (exclude or ())
        ]
        return [subject_of(each) for each in _fitting(goal, candidates)]

    def convert(self, goal: Goal, subject: Subject) -> list[Subject]:
        return [subject] if subject.kind in goal.takes else self._linked(goal, subject)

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

    def _linked(self, goal: Goal, subject: Subject) -> list[Subject]:
        """The records of the goal's own kind that belong with the subject."""
        kind = goal.takes[0]
        if subject.kind == kind:
            return [subject]
        order = self.order_of(subject)
        if order is None:
            return []
        linked = [order] if kind == "order" else self._all(kind, order)
        return [subject_of(each) for each in _fitting(goal, linked)]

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


def _fitting(goal: Goal, records: Sequence[Record]) -> Sequence[Record]:
    return [each for each in records if each.status in goal.fits] or records


def _place(request: Request) -> int | None:
    if request.says("the_last_listed"):
        return -1
    if match := cue("ordinal").search(request.text):
        word = match[str(match.lastgroup)].lower()
        word = word[0] if word[0].isdigit() else word
        return next(spellings.index(word) for spellings in _ORDINALS if word in spellings)
    return None
