"""Amounts are integer minor units. An unknown currency has two decimals and no symbol."""

import re
import unicodedata
from decimal import Decimal

from babel.numbers import format_currency, get_currency_precision

from db.refusal import Refusal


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


def parse_amount(typed: str, currency: str | None) -> int:
    """An amount as staff type it. `12,50` could mean two things, so it is refused."""
    digits, decimals = unicodedata.normalize("NFKC", typed).strip(" ¥$€£元"), decimals_of(currency)
    if not re.fullmatch(rf"(\d{{1,12}}|\d{{1,3}}(,\d{{3}}){{1,3}})(\.\d{{0,{decimals}}})?", digits, re.ASCII):
        raise Refusal("bad_amount", example=to_decimal(1250, currency))
    return int(Decimal(digits.replace(",", "")).scaleb(decimals))
