import csv
import io
from datetime import UTC, datetime

import openpyxl
import pytest

from db.tables import Order, Refund, WorkOrder, WorkOrderLog
from db.transfer import Kind, TooManyRows, export, export_xlsx
from db.vocabulary import Origin

AWKWARD = ["=1+1", "'=1+1", "-", "'-", "- a list", "@home", " two\r\nlines ", 'a,"b"', "#N/A", "<b>&", "\x1b"]


@pytest.fixture(autouse=True)
def records(desk):
    desk.load(
        "orders",
        "order_no,customer_id,phone,status,item,total_paid,currency,created_at,tracking_no\n"
        "#W4817420,007,+1 555-010-0100,已发货,=1+1,268.5,CNY,2026-03-01 10:00,1234567890123456789\n"
        "#W4817420,007,,,=1+1,,,,313021098954\n"
        "B,,,清关中,,1.234,KWD,2026-03-01,\n"
        "C,,,,,,,,\n",
    )
    desk.load("tracking", "tracking_no,at,status\nZ,2026-03-01,清关\nA,,运输中\nZ,2026-03-02 10:00,\n")
    desk.load("work-orders", "work_order_id,order_no,status\nWO20240001,B,处理中\nWO2,,等配件\n")
    desk.load("refunds", "refund_no,order_no,status,amount\nR9,B,待审核,1.2\nR1,B,已拒绝,\n")
    here = {"origin": Origin.DESKHAND}
    moment = datetime(2026, 3, 2, 1, 2, 3, 456789, tzinfo=UTC)
    case = {"order_id": desk.all(Order)[0].id, "created_at": moment, **here}
    own = desk.add(WorkOrder(number="WO3", key="WO3", customer_id="007", description=" -x\r\n", **case))
    desk.add(
        Refund(refund_no="R5", key="R5", work_order_id=own.id, amount=5, currency="CNY", reason="-", **case)
    )
    for note in [*AWKWARD, "twice", "twice"]:
        desk.add(WorkOrderLog(work_order_id=own.id, at=moment, action="feedback", note=note, **here))
    desk.load("work-order-logs", "work_order_id,note\nWO20240001,Called back\n")


def exported(desk, kind, form):
    if form == "csv":
        return desk.export(kind)
    export_xlsx(desk.database, desk.shop, kind, desk.path)
    return desk.path.read_bytes()


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_importing_an_export_changes_nothing(desk, form):
    for kind in Kind:
        report = desk.load(kind, exported(desk, kind, form))
        assert (kind, report.added, report.changed, report.kept, report.ignored_rows) == (kind, 0, 0, 0, 0)
        assert report.unchanged >= 3


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_an_export_fills_an_empty_database_with_the_same_tables(desk, other_desk, form):
    for kind in Kind:
        other_desk.load(kind, exported(desk, kind, form))
        assert other_desk.export(kind) == desk.export(kind)


def test_a_plain_reader_sees_plain_values(desk):
    first, second, third, _ = csv.DictReader(io.StringIO(desk.export("orders")))
    assert (first["order_no"], first["total_paid"], first["status"]) == ("#W4817420", "268.50", "已发货")
    assert (first["tracking_no"], second["tracking_no"]) == ("1234567890123456789", "313021098954")
    assert (first["created_at"], third["created_at"]) == ("2026-03-01 10:00:00+08:00", "2026-03-01")


def test_no_csv_cell_starts_a_formula(desk):
    cells = {cell for kind in Kind for row in csv.reader(io.StringIO(desk.export(kind))) for cell in row}
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@", "\t", "\r"))]


def test_a_workbook_holds_numbers_and_formulas_as_text(desk):
    sheet = openpyxl.load_workbook(io.BytesIO(exported(desk, Kind.ORDERS, "xlsx"))).active
    types = {cell.value: cell.data_type for cell in sheet[2]}
    assert [types[value] for value in ("007", "=1+1", "1234567890123456789", 268.5)] == ["s", "s", "s", "n"]


def test_a_table_too_long_for_a_worksheet_is_refused_before_writing(desk, monkeypatch, tmp_path):
    monkeypatch.setattr(export, "_XLSX_ROWS", 4)
    with pytest.raises(TooManyRows):
        export_xlsx(desk.database, desk.shop, Kind.ORDERS, tmp_path / "orders.xlsx")
    assert not (tmp_path / "orders.xlsx").exists()
