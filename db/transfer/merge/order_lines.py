"""An order's lines: the file's rows replace them, and keep the columns that the file lacks."""

import re
from collections import defaultdict, deque

from db.numbers import key_of
from db.transfer.kinds import Row
from db.transfer.merge.batch import Record, Values, in_minor_units
from db.transfer.report import BadValue, quoted
from db.transfer.text import MAX_NAME, read_number

_GOODS = ("item", "quantity", "unit_price")
_PARCEL = ("carrier", "tracking_no", "estimated_delivery", "delivered_at")
_EMPTY = dict.fromkeys([*_GOODS, *_PARCEL])
_SHIPMENT = re.compile(r"([A-Za-z0-9-]+)-([^,;，；]+)")


def merge_lines(record: Record, stored: list[Values], currency: str | None) -> list[Values]:
    given = [in_minor_units(_line_of(row), currency, row.number) for row in record.rows]
    if not stored or any("item" in line for line in given):
        lines = _matched_by_item(given, stored)
    elif updates := _by_known_parcel(given, stored):
        lines = [line | updates.get(line["tracking_key"], {}) for line in stored]
    elif all(line == given[0] for line in given) and not any(name in given[0] for name in _GOODS):
        if "tracking_no" in given[0] and len({line["tracking_key"] for line in stored} - {None}) > 1:
            cause = "the order has several parcels, and this is none of them"
            raise BadValue(cause, "Add an item column, or give one row for each line", "tracking_no")
        lines = [line | given[0] for line in stored]
    elif len(given) == len(stored):
        lines = [old | new for old, new in zip(stored, given, strict=True)]
    elif not any(line["item"] for line in stored):
        lines = _matched_by_item(given, stored)
    else:
        cause = f"the order has {len(stored)} lines, and nothing shows which of them its rows here describe"
        raise BadValue(cause, "Add an item column, or give one row for each line", "item")
    return [
        line | {"position": position, "tracking_key": line["tracking_no"] and key_of(line["tracking_no"])}
        for position, line in enumerate(lines, start=1)
    ]


def _by_known_parcel(given: list[Values], stored: list[Values]) -> dict[str, Values]:
    """If every row is news of a parcel that the order has, that news by the parcel's key."""
    if any(name in given[0] for name in _GOODS) or not all(line.get("tracking_no") for line in given):
        return {}
    updates = {key_of(line["tracking_no"]): line for line in given}
    is_consistent = all(updates[key_of(line["tracking_no"])] == line for line in given)
    return updates if is_consistent and updates.keys() <= {line["tracking_key"] for line in stored} else {}


def _line_of(row: Row) -> Values:
    line = {name: row.cells[name] for name in _EMPTY if name in row.cells}
    if "shipment" not in row.cells or line.get("tracking_no"):
        return line
    if row.cells["shipment"] is None:
        return {"carrier": None, "tracking_no": None} | line
    if parts := _SHIPMENT.match(row.cells["shipment"][:MAX_NAME]):
        return line | {"tracking_no": read_number(parts[1]), "carrier": parts[2].strip()}
    cause = f"{quoted(row.cells['shipment'])} is not a tracking number followed by a carrier"
    fix = "Write it like SF123-顺丰速运, or use --map HEADING=tracking_no"
    raise BadValue(cause, fix, "shipment", row.number)


def _matched_by_item(given: list[Values], stored: list[Values]) -> list[Values]:
    """Known lines stay in their order, so that sorting a file changes nothing. New ones follow."""
    matched: dict[int, Values] = {}
    for names in (list(given[0]), ["item"]):  # two lines may name one item, so exact matches go first
        free: defaultdict[tuple[object, ...], deque[int]] = defaultdict(deque)
        for index, line in enumerate(stored):
            if index not in matched:
                free[tuple(map(line.get, names))].append(index)
        unmatched = []
        for line in given:
            if candidates := free.get(tuple(map(line.get, names))):
                matched[candidates.popleft()] = line
            else:
                unmatched.append(line)
        given = unmatched
    return [stored[index] | matched[index] for index in sorted(matched)] + [_EMPTY | line for line in given]
