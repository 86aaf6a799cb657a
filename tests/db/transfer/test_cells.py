from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from db.shop import Shop
from db.tables import Order
from db.transfer import DateOrder


def one_cell(column, *cells):
    return f"order_no,{column}\n" + "".join(f'A{n},"{cell}"\n' for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cell", "units", "currency"),
    [
        ("1299", 129900, None),
        ("¥1,299.00", 129900, None),
        ("￥１，２９９．５", 129950, None),
        ("1,299", 129900, None),
        ("1.299,50 €", 129950, "EUR"),
        ("1\xa0299,5", 129950, None),
        ("1299元", 129900, "CNY"),
        ("$12.50 USD", 1250, "USD"),
        ("JPY 1,299", 1299, "JPY"),
        ("1.299 KWD", 1299, "KWD"),
        ("1.299E+03", 129900, None),
        ("47.760000000000005", 4776, None),
        ("0", 0, None),
        ("", None, None),
        ("-", None, None),
        ("N/A", None, None),
    ],
)
def test_an_amount_is_read_however_it_is_spelled(desk, cell, units, currency):
    desk.load("orders", one_cell("total_paid", cell))
    assert (desk.one(Order).total_paid, desk.one(Order).currency) == (units, currency)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("-5", "negative"),
        ("(5.00)", "negative"),
        ("about 5", "not an amount"),
        ("1.2万", "not an amount"),
        ("1,2,3", "not an amount"),
        ("#DIV/0!", "not an amount"),
        ("1.23457E+18", "too large"),
        ("1.299", "decimals or thousands"),
        ("12.5 JPY", "more decimals"),
    ],
)
def test_a_doubtful_amount_is_refused_with_its_place(desk, cell, cause):
    problem = desk.problem("orders", one_cell("实付金额", cell))
    assert (problem.row, problem.column) == (2, "实付金额")
    assert cause in problem.cause


def test_another_row_or_an_option_settles_the_decimal_mark(desk):
    desk.load("orders", one_cell("total_paid", "1.500", "12,50"))
    assert desk.all(Order)[0].total_paid == 150000
    desk.load("orders", one_cell("total_paid", "1.500"), decimal_mark=".")
    assert desk.all(Order)[0].total_paid == 150


def test_an_ambiguous_symbol_takes_the_shops_currency_unless_it_rules_that_out(desk):
    desk.shop = Shop(currency="CNY")
    desk.load("orders", one_cell("total_paid", "¥5", "US$5"))
    assert [order.currency for order in desk.all(Order)] == ["CNY", "USD"]
    assert "CNY" in desk.problem("orders", one_cell("total_paid", "$5")).cause


def test_a_heading_may_name_the_currency_but_not_another_unit(desk):
    report = desk.load("orders", "订单号,实付金额（元）,单价(分)\nA,12,1200\n")
    assert (desk.one(Order).total_paid, desk.one(Order).currency) == (1200, "CNY")
    assert report.ignored_headings == ["单价(分)"]


@pytest.mark.parametrize("cell", ["1.5", "-1", "two", "2件", "99999999999"])
def test_a_quantity_must_be_a_whole_number(desk, cell):
    assert "not a quantity" in desk.problem("orders", one_cell("quantity", cell)).cause


@pytest.mark.parametrize(
    "cell",
    [
        "2026-03-31 14:05",
        "2026-03-31T06:05:00Z",
        "2026-03-31T01:05-05:00",
        "2026-03-31 01:05:00 -0500",
        "2026-03-31 14:05:00 GMT+8",
        "2026/3/31 14:05",
        "2026/3/31 下午2:05",
        "2026年3月31日 14时05分",
        "２０２６．０３．３１ １４：０５",
        "20260331140500",
        "31/03/2026 14:05",
        "31.03.2026, 14:05:00",
        "3/31/26 2:05 PM",
        "31 Mar 2026 14:05",
        "Tue, March 31, 2026 6:05 am UTC",
    ],
)
def test_a_time_is_read_however_it_is_spelled(desk, cell):
    desk.load("orders", one_cell("created_at", cell))
    assert desk.one(Order).created_at == datetime(2026, 3, 31, 6, 5, tzinfo=UTC)


def test_a_bare_date_is_the_shops_midnight(desk):
    desk.load("orders", one_cell("created_at", "2026-03-31"))
    assert desk.one(Order).created_at == datetime(2026, 3, 31, tzinfo=ZoneInfo("Asia/Shanghai"))


@pytest.mark.parametrize(
    ("cell", "fix"),
    [
        ("03/04/2026", "--date-order"),
        ("26/03/31", "--date-order"),
        ("46112.5", "Format the column as dates"),
        ("2026-03-31 14:05 CST", "offset"),
        ("2026-03-31 09:00-12:00", "2026-03-31"),
        ("2026-03-31 - 2026-04-02", "2026-03-31"),
        ("2026-02-30", "2026-03-31"),
        ("March 2026", "2026-03-31"),
        ("31 Mar", "2026-03-31"),
        ("14:05", "2026-03-31"),
        ("1774937100", "2026-03-31"),
        ("0001-01-01", "2026-03-31"),
    ],
)
def test_a_doubtful_time_is_refused_with_a_fix(desk, cell, fix):
    assert fix in desk.problem("orders", one_cell("created_at", cell)).fix


def test_a_later_row_or_an_option_settles_day_and_month(desk):
    desk.load("orders", one_cell("created_at", "03/04/2026", "31/03/2026"))
    assert desk.shop.format_time(desk.all(Order)[0].created_at) == "2026-04-03"
    desk.load("orders", one_cell("created_at", "03/04/2026"), date_order=DateOrder.MDY)
    assert desk.shop.format_time(desk.all(Order)[0].created_at) == "2026-03-04"


def test_dates_that_contradict_each_other_settle_nothing(desk):
    assert desk.problem("orders", one_cell("created_at", "31/03/2026", "03/31/2026", "03/04/2026")).row == 4


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("000123", "000123"),
        ("1234567890123456789", "1234567890123456789"),
        ("\t1234567890123456789", "1234567890123456789"),
        ('="0012"', "0012"),
        ("'0012", "0012"),
        ("313021098954.0", "313021098954"),
        ("12E34", "12E34"),
    ],
)
def test_a_number_keeps_every_digit(desk, cell, number):
    desk.load("orders", f"order_no,item\n{cell},tea\n")
    assert desk.one(Order).order_no == number


@pytest.mark.parametrize("column", ["customer_id", "phone", "tracking_no"])
@pytest.mark.parametrize("cell", ["1.23457E+18", "1,55405E+10", "313,021,098,954", "#REF!"])
def test_a_number_that_a_spreadsheet_damaged_is_refused(desk, column, cell):
    problem = desk.problem("orders", one_cell(column, cell))
    assert (problem.row, problem.column) == (2, column)


def test_a_long_number_that_ends_in_zeros_is_pointed_out(desk):
    assert "rounded" in desk.load("orders", "order_no\n1234567890123450000\n").notes[0]


@pytest.mark.parametrize(("column", "length"), [("item", 32_001), ("item", 200_000), ("customer_name", 501)])
def test_an_overlong_cell_is_refused_with_the_limit(desk, column, length):
    problem = desk.problem("orders", one_cell(column, "x" * length))
    assert problem.row == 2
    assert "limit of" in problem.cause
