"""Writing tables out in the import format."""

import csv
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import Any, TextIO

import sqlalchemy as sa

from db.database import Database
from db.money import to_decimal
from db.shop import Shop
from db.tables import Order, OrderLine, Refund, TrackingEvent, WorkOrder, WorkOrderLog
from db.transfer.aliases import code_for
from db.transfer.kinds import EXPORTED, Holds, Kind
from db.transfer.text import EXCEL_DIGITS, escape_formula, tidy

_ROWS_FETCHED_AT_ONCE = 1000
_XLSX_ROWS = 1_048_576
_ALTERED_BY_EXCEL = re.compile(rf"0\d+|\d{{{EXCEL_DIGITS + 1},}}")

Cell = str | int | Decimal | None


class TooManyRows(Exception):
    pass


def export_csv(database: Database, shop: Shop, kind: Kind, out: TextIO) -> int:
    """Open `out` with newline="". Returns how many cells hold digits that Excel would alter on opening."""
    writer = csv.writer(out)
    writer.writerow(EXPORTED[kind])
    at_risk = 0
    for row in _rows(database, shop, kind):
        at_risk += sum(isinstance(cell, str) and bool(_ALTERED_BY_EXCEL.fullmatch(cell)) for cell in row)
        writer.writerow(escape_formula(cell) if isinstance(cell, str) else cell for cell in row)
    return at_risk


def export_xlsx(database: Database, shop: Shop, kind: Kind, path: Path) -> None:
    """Cells are typed, so Excel keeps every digit of a number and takes no text for a formula."""
    import openpyxl

    with database.read() as session:
        count = session.scalars(sa.select(sa.func.count()).select_from(_query(kind).subquery())).one()
    if count >= _XLSX_ROWS:
        raise TooManyRows(f"A worksheet holds {_XLSX_ROWS - 1:,} rows, and there are {count:,}. Export CSV.")
    with path.open("wb") as file:
        workbook = openpyxl.Workbook(write_only=True)
        sheet = workbook.create_sheet(kind.value)
        sheet.sheet_format.defaultColWidth = 24
        sheet.freeze_panes = "A2"
        sheet.append(list(EXPORTED[kind]))
        for row in _rows(database, shop, kind):
            sheet.append([_text_cell(sheet, cell) if isinstance(cell, str) else cell for cell in row])
        workbook.save(file)


def _text_cell(sheet: Any, text: str) -> Any:
    from openpyxl.cell import WriteOnlyCell

    # An import drops one apostrophe before a formula, so text that has its own needs another.
    cell = WriteOnlyCell(sheet, escape_formula(text) if text.startswith("'") else text)
    cell.data_type = "s"  # openpyxl would take =1+1 for a formula
    cell.number_format = "@"  # and so would Excel, once the cell was edited
    return cell


def _query(kind: Kind) -> sa.Select[Any]:
    """In an order that an import preserves, so that exporting again gives the same file."""
    work_order = WorkOrder.number.label("work_order_id")
    queries: Mapping[Kind, sa.Select[Any]] = {
        Kind.ORDERS: sa.select(Order.__table__, OrderLine.__table__)
        .outerjoin_from(Order, OrderLine)
        .order_by(Order.id, OrderLine.position),
        Kind.WORK_ORDERS: sa.select(work_order, Order.order_no, WorkOrder.__table__)
        .outerjoin_from(WorkOrder, Order)
        .order_by(WorkOrder.id),
        Kind.WORK_ORDER_LOGS: sa.select(work_order, *_except_work_order_id(WorkOrderLog))
        .join_from(WorkOrderLog, WorkOrder)
        .order_by(WorkOrder.id, WorkOrderLog.id),
        Kind.TRACKING: sa.select(TrackingEvent.__table__).order_by(
            TrackingEvent.tracking_key, TrackingEvent.id
        ),
        Kind.REFUNDS: sa.select(work_order, Order.order_no, *_except_work_order_id(Refund))
        .outerjoin_from(Refund, Order)
        .outerjoin(WorkOrder, Refund.work_order_id == WorkOrder.id)
        .order_by(Refund.key),
    }
    return queries[kind]


def _except_work_order_id(model: type[WorkOrderLog | Refund]) -> list[sa.ColumnElement[Any]]:
    return [column for column in model.__table__.columns if column.name != "work_order_id"]


def _rows(database: Database, shop: Shop, kind: Kind) -> Iterator[list[Cell]]:
    with database.read() as session:
        query = _query(kind).execution_options(yield_per=_ROWS_FETCHED_AT_ONCE)
        for record in session.connection().execute(query).mappings():
            yield [_cell(shop, record, column, holds) for column, holds in EXPORTED[kind].items()]


def _cell(shop: Shop, record: sa.RowMapping, column: str, holds: Holds | type[StrEnum]) -> Cell:
    value = record[column]
    if column == "status" and not isinstance(holds, Holds):
        value = _wording(holds, value, record["status_text"])
    if value is None:
        return None
    if holds is Holds.AMOUNT:
        return to_decimal(value, record["currency"])
    if isinstance(value, datetime):
        # With its offset a time is exact in any zone, and Excel leaves it alone as text.
        local = value.replace(microsecond=0).astimezone(shop.zone)
        return local.date().isoformat() if shop.is_whole_day(local) else local.isoformat(" ")
    return value if isinstance(value, int) else tidy(str(value)) or None


def _wording(codes: type[StrEnum], status: StrEnum | None, wording: str | None) -> str | None:
    """The shop's own words, as long as an import would read them as this status."""
    known = None if status == "unknown" else status
    return wording if wording and code_for(codes, wording) == known else known
