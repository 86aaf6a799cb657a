import pytest

from db.tables import CustomerProfile, Order
from db.vocabulary import OrderStatus

ORDER = (
    "order_no,customer_id,customer_name,email,status,item,quantity,unit_price,total_paid,refunded,tracking_no\n"
    "#A1,c1,Ann,ann@example.com,processed,Tea,1,10,35,0,sf 1\n"
    "#A1,c1,Ann,ann@example.com,processed,Cup,2,12.5,35,0,SF2\n"
)


def lines(desk):
    return [(line.item, line.quantity, line.tracking_key) for line in desk.one(Order).lines]


def test_rows_of_one_order_join_even_when_apart_or_identical(desk):
    report = desk.load("orders", "order_no,item\n#a1,Tea\nB,Cup\nA1,Tea\n")
    assert (report.rows, report.added) == (3, 2)
    assert [line.item for line in desk.all(Order)[0].lines] == ["Tea", "Tea"]


def test_rows_of_one_order_must_agree(desk):
    problem = desk.problem("orders", "order_no,Total\nA,10\nB,5\nA,12\n")
    assert (problem.row, problem.column) == (4, "Total")
    assert "row 2" in problem.cause


@pytest.mark.parametrize(
    ("cell", "status", "wording"),
    [
        ("Shipped", OrderStatus.SHIPPED, None),
        ("pending", OrderStatus.PAID, "pending"),
        ("处理中", OrderStatus.PAID, "处理中"),
        ("清关中", OrderStatus.UNKNOWN, "清关中"),
    ],
)
def test_a_status_keeps_the_shops_wording_and_an_unknown_one_is_reported(desk, cell, status, wording):
    report = desk.load("orders", f"order_no,status,delivered_at\nA,{cell},2026-03-01\n")
    assert (desk.one(Order).status, desk.one(Order).status_text) == (status, wording)
    assert [cell in note for note in report.notes] == [True] * (status is OrderStatus.UNKNOWN)


def test_importing_again_in_any_row_order_only_freshens_the_order(desk):
    desk.load("orders", ORDER)
    before = desk.one(Order)
    headings, *rows = ORDER.splitlines(keepends=True)
    report = desk.load("orders", headings + "".join(reversed(rows)))
    assert (report.added, report.changed, report.unchanged) == (0, 0, 1)
    assert desk.one(Order).imported_at > before.imported_at
    assert desk.one(Order).refunded_as_of == before.refunded_as_of


def test_a_new_refunded_amount_is_dated(desk):
    desk.load("orders", ORDER)
    before = desk.one(Order)
    desk.load("orders", "order_no,refunded\nA1,10\n")
    assert desk.one(Order).refunded_as_of > before.refunded_as_of


def test_absent_columns_are_kept_and_blank_cells_are_cleared(desk):
    desk.load("orders", ORDER)
    assert desk.load("orders", "order_no,status,customer_name\na1,delivered,\n").changed == 1
    order = desk.one(Order)
    assert (order.order_no, order.customer_id, order.total_paid) == ("#A1", "c1", 3500)
    assert (order.status, order.status_text, order.customer_name) == (OrderStatus.DELIVERED, None, None)
    assert lines(desk) == [("Tea", 1, "SF1"), ("Cup", 2, "SF2")]


def test_rows_with_items_replace_the_lines_and_keep_each_items_other_columns(desk):
    desk.load("orders", ORDER)
    desk.load("orders", "order_no,item,quantity\nA1,Pot,1\nA1,Cup,3\n")
    assert lines(desk) == [("Cup", 3, "SF2"), ("Pot", 1, None)]


def test_a_parcel_without_an_item_applies_to_every_line(desk):
    desk.load("orders", ORDER.replace("SF2", "SF1"))
    desk.load("orders", "order_no,tracking_no\nA1,YT9\n")
    assert lines(desk) == [("Tea", 1, "YT9"), ("Cup", 2, "YT9")]


def test_rows_that_fit_no_particular_line_are_refused(desk):
    desk.load("orders", ORDER)
    assert "item column" in desk.problem("orders", "order_no,quantity\nA1,3\n").fix


def test_correcting_the_currency_keeps_face_values(desk):
    desk.load("orders", "order_no,unit_price,total_paid\nA,500,1000\n")
    desk.load("orders", "order_no,currency\nA,JPY\n")
    assert (desk.one(Order).total_paid, desk.one(Order).lines[0].unit_price) == (1000, 500)


def test_the_owner_is_the_id_else_the_email_and_never_something_shared(desk):
    report = desk.load(
        "orders",
        "order_no,customer_id,email,phone\n"
        "A,c1,ann@example.com,13800138000\n"
        "B,,Bob@Example.com,13800138000\n"
        "C,,,13800138000\n"
        "D,t**1,a***@example.com,\n"
        "E,0,no email,\n",
    )
    assert [order.customer_id for order in desk.all(Order)] == ["c1", "bob@example.com", None, None, None]
    assert report.unowned == 3


@pytest.mark.parametrize(
    ("column", "cell", "owner"),
    [("customer_id", "c2", "c2"), ("customer_id", "", None), ("email", "b@example.com", "b@example.com")],
)
def test_changing_the_owner_needs_reassign(desk, column, cell, owner):
    desk.load("orders", ORDER)
    content = f"order_no,{column}\nA1,{cell}\n"
    assert "--reassign" in desk.problem("orders", content).fix
    desk.load("orders", content, reassign=True)
    assert desk.one(Order).customer_id == owner


def test_the_same_email_alone_leaves_the_owner_be(desk):
    desk.load("orders", ORDER)
    assert desk.load("orders", "order_no,email\nA1,ANN@example.com\n").unchanged == 1


def test_a_gift_does_not_rename_the_customer_but_a_correction_does(desk):
    desk.load("orders", ORDER)
    desk.load("orders", "order_no,customer_id,customer_name\nB,c1,Grandma\n")
    assert desk.one(CustomerProfile).name == "Ann"
    desk.load("orders", "order_no,customer_name\nA1,Anne\n")
    assert desk.one(CustomerProfile).name == "Anne"


def test_news_of_one_parcel_leaves_the_other_alone(desk):
    desk.load("orders", "order_no,item,tracking_no\nA1,Mug,SF1\nA1,Pot,SF2\n")
    desk.load("orders", "order_no,tracking_no,delivered_at\nA1,SF2,2026-03-01\n")
    parcels = [(line.tracking_no, bool(line.delivered_at)) for line in desk.one(Order).lines]
    assert parcels == [("SF1", False), ("SF2", True)]
    assert "several parcels" in desk.problem("orders", "order_no,tracking_no\nA1,SF3\n").cause
