"""Amounts are integer minor units. An unknown currency has two decimals and no symbol."""

from decimal import Decimal

from babel.numbers import format_currency, get_currency_precision


def decimals_of(currency: str | None) -> int:
    return get_currency_precision(currency) if currency else 2


def to_decimal(minor_units: int, currency: str | None) -> Decimal:
    return Decimal(minor_units).scaleb(-decimals_of(currency))


def format_money(minor_units: int, currency: str | None) -> str:
    amount = to_decimal(minor_units, currency)
    if currency is None:
        return f"{amount:,}"
    # Each locale writes its own currency with a bare symbol: ¥ rather than CN¥.
    return format_currency(amount, currency, locale="zh_CN" if currency == "CNY" else "en_US")
