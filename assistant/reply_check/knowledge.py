"""Reads flat results back into records, keeping what code wrote apart from what anyone could have."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from assistant.reply_check.facts import Facts
from assistant.reply_check.words import fold
from tools.results import NOT_RECORDED, Flat

Row = dict[str, str]

NUMBER_OF = {
    "refund": "refund_no",
    "work_order": "work_order_id",
    "order": "order_no",
    "parcel": "tracking_no",
}
FREE_TEXT = ("note", "description", "title", "reason", "item", "items", "contents", "comment")

# Each list's columns in order. Holding a row to them keeps "; status: paid" in a title from becoming a field.
_COLUMNS = {
    "items": "item quantity unit_price",
    "orders": "order_no status status_text items total_paid ordered_at",
    "work_orders": "work_order_id status status_text title priority customer assignee created_at",
    "refunds": "refund_no status status_text amount",
    "earlier_refunds": "refund_no status status_text amount",
    "events": "at status_text location description",
    "steps": "at operator action note work_order_id is_internal",
    "passages": "source heading text",
    "counts": "status_text count",
}
_ROW_KINDS = {
    "orders": "order",
    "work_orders": "work_order",
    "refunds": "refund",
    "earlier_refunds": "refund",
}
_KEY = re.compile(r"(?:parcels_(\d+)_)?(\w+?)(_\d+)?")
_TOKEN = re.compile(r"[a-z0-9]++(?:[-_][a-z0-9]++)*+")


@dataclass(eq=False)
class Record:
    kind: str
    number: str
    fields: Row = field(default_factory=dict)
    lines: list[Row] = field(default_factory=list)
    events: list[Row] = field(default_factory=list)
    is_fresh: bool = False  # in this turn's results

    @property
    def statuses(self) -> set[str]:
        """More than one where the record disagrees with itself, or says more than its status does."""
        statuses = {self.fields.get("status", "unknown")} - {"unknown"}
        if "delivered_at" in self.fields and statuses <= {"unpaid", "paid", "shipped"}:
            statuses.add("delivered")
        return statuses

    @property
    def marks(self) -> set[str]:
        # Of the warnings, only the one about lateness holds a date.
        is_overdue = re.search(r"\d{4}-\d\d", self.fields.get("warning", ""))
        return {self.fields.get("priority", ""), "overdue" if is_overdue else ""} - {""}

    def is_related(self, other: "Record") -> bool:
        return any(
            name in self.fields and self.fields[name] == other.fields.get(name) for name in NUMBER_OF.values()
        )


class Knowledge:
    """Everything in it is folded."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.records: dict[tuple[str, str], Record] = {}
        self.rows: list[tuple[str, Row]] = []  # every group of fields, under its list's or its tool's name
        self.writes: list[tuple[str, Row]] = []  # successful calls that weren't only proposals
        self.errors: list[str] = []
        self.missing: set[str] = set()
        self.said = fold("\n".join(facts.said))
        for tool, result in facts.earlier:
            self._read(tool, result, is_fresh=False)
        for tool, result in facts.results:
            self._read(tool, result, is_fresh=True)

    def values(self, *names: str) -> list[str]:
        return [row[name] for _, row in self.rows for name in names if name in row]

    def of_kind(self, *kinds: str) -> list[Record]:
        return [record for record in self.records.values() if record.kind in kinds]

    def numbered(self, token: str) -> list[Record]:
        return [self.records[kind, token] for kind in NUMBER_OF if (kind, token) in self.records]

    @cached_property
    def text(self) -> str:
        return "\n".join([*(value for _, row in self.rows for value in row.values()), *self.errors])

    @cached_property
    def fresh_text(self) -> str:
        found = (result for _, result in self.facts.results if result.get("success"))
        return fold("\n".join(str(value) for result in found for value in result.values()))

    @cached_property
    def policy(self) -> str:
        return "\n".join(self.values("text", "heading"))

    @cached_property
    def shop_text(self) -> str:
        """Sentences that the shop or our own code wrote."""
        return "\n".join([self.policy, *self.values("hours", "contact", "filters"), *self.errors])

    @cached_property
    def free_texts(self) -> list[str]:
        return sorted({each.rstrip(".。!") for each in self.values(*FREE_TEXT)} - {""}, key=len, reverse=True)

    @cached_property
    def tokens(self) -> set[str]:
        return set(tokens_in(f"{self.text}\n{self.said}"))

    def _read(self, tool: str, result: Flat, *, is_fresh: bool) -> None:
        if not result.get("success"):
            self._read_failure(result)
            return
        top, listed, parcels = _unflatten(result)
        self.rows += [(tool, top), *listed, *(("parcels", fields) for fields, _ in parcels.values())]
        links = {name: top[name] for name in NUMBER_OF.values() if name in top}
        for kind in NUMBER_OF:
            self._note(kind, links, is_fresh=False)
        if "awaiting_confirmation" in top:
            return
        self.writes.append((tool, top))
        about = next((kind for kind, name in NUMBER_OF.items() if name in top), None)
        if about and (record := self._note(about, top, is_fresh)):
            record.lines = [row for name, row in listed if name == "items"] or record.lines
        if (top.get("refund_type"), top.get("status")) == ("cancel_order", "paid"):
            self._note("order", links | {"status": "cancelled"}, is_fresh)
        for name, row in listed:
            if name in _ROW_KINDS:
                self._note(_ROW_KINDS[name], links | {"priority": "normal"} | row, is_fresh)
        for position, (fields, events) in parcels.items():
            unnumbered = {"tracking_no": f"{top.get('order_no')} {position}"}
            if parcel := self._note("parcel", links | unnumbered | fields, is_fresh):
                parcel.events = events

    def _read_failure(self, result: Flat) -> None:
        error = fold(str(result.get("error", "")))
        if result.get("code") == "not_found":
            # This one repeats what was asked for, so it vouches for nothing else.
            self.missing.update(tokens_in(error))
        else:
            self.errors.append(error)

    def _note(self, kind: str, fields: Row, is_fresh: bool) -> Record | None:
        if not (number := fields.get(NUMBER_OF[kind], "").lstrip("#")):
            return None
        record = self.records.setdefault((kind, number), Record(kind, number))
        if fields.get("status", record.fields.get("status")) != record.fields.get("status"):
            record.fields.pop("warning", None)
        record.fields |= fields
        record.is_fresh |= is_fresh
        return record


def tokens_in(text: str) -> list[str]:
    return _TOKEN.findall(text)


def _unflatten(result: Flat) -> tuple[Row, list[tuple[str, Row]], dict[str, tuple[Row, list[Row]]]]:
    """Its own fields, the rows of its lists, and by position each parcel's fields and events."""
    top: Row = {}
    listed: list[tuple[str, Row]] = []
    parcels: dict[str, tuple[Row, list[Row]]] = {}
    for key, value in result.items():
        if value == NOT_RECORDED or not (parts := _KEY.fullmatch(key)):
            continue
        position, name, is_row = parts.groups()
        fields, events = parcels.setdefault(position, ({}, [])) if position else (top, [])
        if is_row and name in _COLUMNS:
            row = _row(fold(str(value)), _COLUMNS[name].split())
            listed.append((name, row))
            events.append(row)
        else:
            fields[name] = fold(str(value))
    return top, listed, parcels


def _row(text: str, columns: list[str]) -> Row:
    """Columns before the free text are read from the left, and those after it from the right."""
    row: Row = {}
    free = next((each for each in columns if each in (*FREE_TEXT, "text")), columns[-1])
    text = f"; {text}"
    for column in reversed(columns[columns.index(free) + 1 :]):
        rest, found, value = text.rpartition(f"; {column}: ")
        if found and "; " not in value:
            text, row[column] = rest, value
    text, found, value = text.partition(f"; {free}: ")
    if found:
        row[free] = value
    for column in reversed(columns[: columns.index(free)]):
        text, found, value = text.partition(f"; {column}: ")
        if found:
            row[column] = value
    return row
