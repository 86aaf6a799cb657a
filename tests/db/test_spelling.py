from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from db.money import format_money
from db.numbers import key_of, phone_key_of
from db.shop import Shop


@pytest.mark.parametrize("typed", ["#W4817420", "w4817420", "＃Ｗ４８１７４２０", " w 481 7420"])
def test_a_number_has_one_key_however_it_is_typed(typed):
    assert key_of(typed) == "W4817420"


def test_a_phone_key_ignores_the_country_code_and_needs_the_whole_number():
    assert phone_key_of("+86 138-0013-8000") == phone_key_of("１３８００１３８０００") == "3800138000"
    assert phone_key_of("138****8000") is phone_key_of("8000") is None


@pytest.mark.parametrize(
    ("currency", "shown"),
    [("CNY", "¥1,234.50"), ("USD", "$1,234.50"), ("JPY", "¥123,450"), (None, "1,234.50")],
)
def test_money_has_its_currencys_symbol_and_decimals(currency, shown):
    assert format_money(123450, currency) == shown


def test_times_are_shown_in_the_shops_zone_and_a_bare_date_stays_bare():
    shop = Shop(zone=ZoneInfo("Asia/Shanghai"))
    assert shop.format_time(datetime(2024, 6, 1, 17, 30, tzinfo=UTC)) == "2024-06-02 01:30"
    assert shop.format_time(datetime(2024, 6, 1, 16, 0, tzinfo=UTC)) == "2024-06-02"
