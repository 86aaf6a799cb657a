import io
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from db.tables import Order, TrackingEvent, WorkOrder
from db.transfer import InvalidFile, Kind, preview, sheets
from db.vocabulary import OrderStatus, ParcelStatus, Priority, WorkOrderStatus

CLEAN = "订单号,收货人,订单状态,商品名称,实付金额\n001,王芳,已发货,保温杯,268.50\n002,李强,已签收,台灯,99\n"
HEADINGS, *BODY = CLEAN.splitlines(keepends=True)
OUTSIDE = Path(__file__).parents[4] / "shared" / "data"


def workbook(**tables):
    book = openpyxl.Workbook()
    for name, rows in tables.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


SAVED_AGAIN = {
    "bom": CLEAN.encode("utf-8-sig"),
    "gbk": CLEAN.encode("gbk"),
    "unicode-text": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "old-mac": CLEAN.replace("\n", "\r"),
    "spaces": CLEAN.replace(",", " , "),
    "title": '三月 "订单"\n导出时间,2026-04-01\n\n' + CLEAN,
    "blank-rows": HEADINGS + ",,,,\n \n".join(BODY) + "\n\n",
    "trailing-separator": CLEAN.replace("\n", ",\n"),
    "joined-exports": HEADINGS + BODY[0] + "\ufeff" + HEADINGS + BODY[1],
    "totals": CLEAN + "合计,,,,367.50\n",
    "xlsx": workbook(说明=[["read me"]], 订单=[["三月"], [], *(row.split(",") for row in CLEAN.split())]),
}


@pytest.mark.parametrize("form", SAVED_AGAIN)
def test_a_file_saved_another_way_gives_the_same_records(desk, other_desk, form):
    desk.load("orders", CLEAN)
    assert other_desk.load("orders", SAVED_AGAIN[form]).added == 2
    assert other_desk.export("orders") == desk.export("orders")


def test_one_chinese_name_among_english_is_read_from_gbk(desk):
    report = desk.load("orders", "order_no,customer_name,item\n1,王芳,Water bottle\n".encode("gbk"))
    assert desk.one(Order).customer_name == "王芳"
    assert "GB18030" in report.notes[0]


def test_an_encoding_that_is_not_detected_can_be_named(desk):
    content = "order_no,customer_name,item\n1,José,Tea\n".encode("cp1252")
    assert "--encoding" in desk.problem("orders", content).fix
    desk.load("orders", content, encoding="cp1252")
    assert desk.one(Order).customer_name == "José"


@pytest.mark.parametrize(
    ("content", "row", "cause"),
    [
        (b"", None, "no table"),
        (b"\xd0\xcf\x11\xe0 old", None, "old XLS"),
        (workbook(a=[["order_no"]])[:900], None, "damaged"),
        ("colour,size\nred,L\n", 1, "no heading stands for order_no"),
        ("order_no,item,item\n1,a,b\n", 1, "second heading"),
        ("order_no,item,quantity\n1,Tea, green,2\n", 2, "4 cells"),
        ("order_no,item,quantity\n1,Tea,2\n2,Cu", 3, "2 cells"),
        ('order_no,item\n1,Tea\n2,"Cup\n3,Pot\n', 3, "quotation mark"),
        ("order_no,item\n1,Tea\n\n,Cup\n", 4, "missing"),
    ],
    ids=range(9),
)
def test_a_broken_file_is_refused_with_its_cause(desk, content, row, cause):
    problem = desk.problem("orders", content)
    assert problem.row == row
    assert cause in problem.cause


def test_the_size_limit_counts_a_workbook_unpacked(desk, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_FILE_BYTES", 20_000)
    packed = workbook(a=[["order_no", "item"], ["1", "x" * 30_000]])
    assert len(packed) < 20_000
    for content in (packed, CLEAN * 1000):
        assert "limit of 20,000" in desk.problem("orders", content).cause


def test_a_mapping_overrides_and_ignores_headings(desk):
    mapping = {"ref": "order_no", "货品": "item", "Status": None}
    report = desk.load("orders", "Ref,货品,item,status\nA,茶,x,paid\n", mapping=mapping)
    assert (desk.one(Order).lines[0].item, desk.one(Order).status) == ("茶", OrderStatus.UNKNOWN)
    assert report.ignored_headings == ["item", "status"]


@pytest.mark.parametrize("mapping", [{"nope": "item"}, {"订单号": "nope"}])
def test_a_mapping_must_name_a_real_heading_and_column(desk, mapping):
    assert "nope" in str(desk.problem("orders", CLEAN, mapping=mapping))


def test_a_preview_shows_the_mapping_even_when_the_number_is_not_found(desk):
    desk.path.write_text("Ref;Qty\nA;1\nB\nC;3\n")
    shown = preview(Kind.ORDERS, desk.path, rows=2)
    assert (shown.headings, shown.columns) == (["Ref", "Qty"], [None, "quantity"])
    assert shown.rows == [["A", "1"], ["B", ""]]
    assert "--map" in shown.problems[0].fix


def test_a_workbooks_typed_cells_are_read_as_shown(desk):
    moment = datetime(2026, 3, 4, 14, 5)  # noqa: DTZ001
    rows = [["order_no", "phone", "total_paid", "created_at", "item"], [42, 13800138000, 0.1 + 0.2, moment]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(a=rows)))
    book["a"]["A2"].number_format = "00000"
    book.save(desk.path)
    desk.load("orders", desk.path.read_bytes())
    order = desk.one(Order)
    assert (order.order_no, order.phone, order.total_paid) == ("00042", "13800138000", 30)
    assert desk.shop.format_time(order.created_at) == "2026-03-04 14:05"


def test_a_long_number_that_a_workbook_holds_as_a_number_is_refused(desk):
    assert "rounded" in desk.problem("orders", workbook(a=[["order_no"], [1234567890123450000]])).cause


def test_two_sheets_that_both_fit_need_a_choice(desk):
    content = workbook(March=[["order_no"], ["A"]], April=[["order_no"], ["B"]])
    assert "--sheet" in desk.problem("orders", content).fix
    assert "'April'" in desk.problem("orders", content, sheet="May").fix
    desk.load("orders", content, sheet="April")
    assert desk.one(Order).order_no == "B"


def test_shopify_orders_are_understood(desk):
    desk.load(
        "orders",
        "Name,Email,Financial Status,Fulfillment Status,Total,Lineitem name,"
        "Shipping Phone,Phone,Cancelled at\n"
        "#1001,Ann@Example.com,paid,fulfilled,30.00,Tea,555-010-0100,,\n"
        "#1001,Ann@Example.com,,,,Cup,,,\n"
        "#1002,,pending,unfulfilled,5,Tea,,,\n"
        "#1003,,paid,,5,Tea,,,\n"
        "#1004,,refunded,unfulfilled,5,Tea,,,2026-03-01 10:00:00 -0500\n"
        "#1005,,partially_paid,fulfilled,5,Tea,,,\n",
    )
    first, *_ = orders = desk.all(Order)
    assert (first.order_no, first.customer_id, first.total_paid) == ("#1001", "ann@example.com", 3000)
    assert (first.phone_key, len(first.lines)) == ("5550100100", 2)
    assert [order.status for order in orders] == ["shipped", "unpaid", "paid", "cancelled", "unknown"]


def test_name_is_a_person_when_another_heading_gives_the_number(desk):
    desk.load("orders", "Order No,Name,Financial Status\n7,Ann,paid\n")
    order = desk.one(Order)
    assert (order.order_no, order.customer_name, order.status) == ("7", "Ann", OrderStatus.UNKNOWN)


def test_taobao_orders_count_what_the_buyer_paid(desk):
    content = "订单编号,买家会员名,总金额,买家实际支付金额 ,订单状态,联系手机,物流单号\n"
    content += '="1234567890123456789",小鱼,100,80,卖家已发货，等待买家确认,\'13800138000,No:0731\n'
    desk.load("orders", content.encode("gbk"))
    order = desk.one(Order)
    assert (order.total_paid, order.phone, order.lines[0].tracking_no) == (8000, "13800138000", "0731")
    assert (order.status, order.status_text) == (OrderStatus.SHIPPED, "卖家已发货，等待买家确认")


def test_an_amount_repeated_on_sub_orders_is_not_guessed_at(desk):
    with pytest.raises(InvalidFile, match="each one's or the whole order's"):
        desk.load("orders", "主订单编号,子订单编号,订单应付金额\n61,62,50\n61,63,50\n")


def test_doudian_parcels_and_masked_phones_are_understood(desk):
    desk.load(
        "orders",
        "主订单编号,子订单编号,收件人手机号,快递信息\n\t61,\t62,138****8000,SF123-顺丰速运\n\t61,\t63,-,-\n",
    )
    order = desk.one(Order)
    assert (order.order_no, order.phone_key) == ("61", None)
    assert [(line.tracking_key, line.carrier) for line in order.lines] == [
        ("SF123", "顺丰速运"),
        (None, None),
    ]


def test_youzan_amounts_for_each_item_are_summed(desk):
    report = desk.load(
        "orders",
        "订单号,订单商品状态,商品实际成交金额,商品已退款金额\nE1,已发货,10,\nE1,已退款,10,10\nE2,已发货,5,\nE2,已发货,,\n",
    )
    first, second = desk.all(Order)
    assert (first.total_paid, first.refunded, second.total_paid, second.refunded) == (2000, 1000, None, None)
    assert (first.status, first.status_text) == (OrderStatus.UNKNOWN, "已发货 / 已退款")
    assert "已发货 / 已退款" in report.notes[0]


def test_zendesk_tickets_go_to_the_shops_customer_not_to_the_requester_id(desk):
    desk.load("orders", "order_no,customer_id,email\nA,c1,ann@example.com\n")
    desk.load(
        "work-orders", "Id,Requester id,Requester email,Status,Priority\n35,9,Ann@example.com,Solved,Urgent\n"
    )
    ticket = desk.one(WorkOrder)
    assert (ticket.number, ticket.customer_id) == ("35", "c1")
    assert (ticket.status, ticket.priority) == (WorkOrderStatus.COMPLETED, Priority.HIGH)


@pytest.mark.skipif(not OUTSIDE.is_dir(), reason="the outside data is absent")
def test_the_outside_samples_import_with_every_status_known(desk):
    files = [
        ("orders", "retail-en/orders"),
        ("orders", "retail-zh/orders"),
        ("tracking", "retail-zh/tracking"),
    ]
    reports = [desk.load(kind, (OUTSIDE / f"{name}.csv").read_bytes()) for kind, name in files]
    assert [(report.added, report.notes) for report in reports] == [(1000, []), (41, []), (153, [])]
    assert ParcelStatus.UNKNOWN not in {event.status for event in desk.all(TrackingEvent)}
