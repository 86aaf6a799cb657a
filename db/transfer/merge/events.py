"""Log entries and tracking events. They have no number of their own, so their content identifies them."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import ClassVar

from db.tables import TrackingEvent, WorkOrder, WorkOrderLog
from db.transfer.merge.batch import Batch, Orphan, Record, Values, blank, by, grouped
from db.transfer.merge.cases import comparable
from db.vocabulary import Origin, ParcelStatus


class EventBatch(Batch):
    content: ClassVar[Sequence[str]]  # a row that agrees with an event on all of these is that event

    def merge_events(self, events: list[Values], stored: list[Values], new: Values) -> None:
        """Each stored event answers to one row at most, and none is ever deleted or reworded."""
        names = [name for name in self.content if any(name in event for event in events)]
        candidates: defaultdict[tuple[object, ...], deque[Values]] = defaultdict(deque)
        for old in stored:
            candidates[tuple(comparable(old[name]) for name in names)].append(old)
        for event in events:
            if alike := candidates.get(tuple(map(event.get, names))):
                old = alike.popleft()
                self.plan(old, old if old.get("origin") is Origin.DESKHAND else old | event)
            else:
                self.plan(None, new | event)


class LogBatch(EventBatch):
    model = WorkOrderLog
    content = ("at", "operator", "action", "note")

    def load(self) -> None:
        self._work_orders = by("key", self.fetch(WorkOrder.key, [record.key for record in self.records]))
        ids = [work_order["id"] for work_order in self._work_orders.values()]
        self._stored = grouped("work_order_id", self.fetch(WorkOrderLog.work_order_id, ids))

    def merge(self, record: Record) -> None:
        if record.key not in self._work_orders:
            raise Orphan("work_order_id", record.rows[0].cells["work_order_id"], "work-orders")
        work_order_id = self._work_orders[record.key]["id"]
        entries = [row.cells | {"work_order_id": work_order_id} for row in record.rows]
        new = blank(WorkOrderLog, origin=Origin.IMPORT)
        self.merge_events(entries, self._stored.get(work_order_id, []), new)


class TrackingBatch(EventBatch):
    model = TrackingEvent
    content = ("at", "status", "location", "description")

    def load(self) -> None:
        keys = [record.key for record in self.records]
        self._stored = grouped("tracking_key", self.fetch(TrackingEvent.tracking_key, keys))

    def merge(self, record: Record) -> None:
        events: dict[tuple[object, ...], Values] = {}
        for row in record.rows:
            event = {name: value for name, value in row.cells.items() if name != "tracking_no"}
            if "status" in event:
                event["status"] = event["status"] or ParcelStatus.UNKNOWN
            if events.setdefault(tuple(event.items()), event) is not event:
                self.job.report.ignored_rows += 1
                self.note(Record(record.key, [row]), "A repeated tracking event was ignored")
        number = record.rows[0].cells["tracking_no"]
        new = blank(TrackingEvent, tracking_no=number, tracking_key=record.key, status=ParcelStatus.UNKNOWN)
        self.merge_events(list(events.values()), self._stored.get(record.key, []), new)
