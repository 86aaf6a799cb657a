"""Reading amounts and quantities, and settling their currency."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from db.money import decimals_of
from db.transfer.aliases import currencies_for
from db.transfer.report import BadValue, quoted

_LARGEST_AMOUNT = Decimal(10) ** 13
_LARGEST_QUANTITY = 10**9
_FLOAT_NOISE = Decimal("0.0001")  # of a minor unit, as in 47.760000000000005

_PLAIN = re.compile(r"[0-9]+(?:\.[0-9]{1,2})?")
_PARTS = re.compile(r"([^\d.,]*?) ?([0-9.,](?:[0-9.,' ]*[0-9])?)([eE][+-]?[0-9]{1,2})? ?(\D*)")
_SPELLINGS = {
    ".": re.compile(r"(?:\d+|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|[' ]\d{3})+)(?:\.\d+)?|\.\d+"),
    ",": re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?"),
}
_PLAINLY = "Write it like 1299.50, or leave the cell empty"


class Amount(NamedTuple):
    """An amount as written. Its minor units depend on the currency, which is settled later."""

    value: Decimal
    sign: str = ""
    unsure: bool = False  # `1.299`, with nothing to show that the point is a decimal point


def _readings(text: str) -> tuple[dict[str, Decimal], str]:
    """The value under each decimal mark that fits, and the currency sign."""
    parts = _PARTS.fullmatch(unicodedata.normalize("NFKC", text)) if len(text) < 60 else None
    if not parts:
        return {}, ""
    before, digits, exponent, after = parts.groups("")
    return {
        mark: Decimal(re.sub(f"[^0-9{mark}]", "", digits).replace(",", ".") + exponent)
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(digits) and not (exponent and digits[1:2] not in ("", mark))
    }, (before + after).strip()


def decimal_mark_shown_by(text: str) -> str | None:
    if _PLAIN.fullmatch(text):
        return "." if "." in text else None
    readings, _ = _readings(text)
    return next(iter(readings)) if len(readings) == 1 else None


def read_amount(text: str, decimal_mark: str | None) -> Amount:
    readings, sign = ({".": Decimal(text)}, "") if _PLAIN.fullmatch(text) else _readings(text)
    if readings and re.search(r"[-−(]", sign):
        raise BadValue(f"{quoted(text)} is negative", "Write amounts, even refunds, without a minus sign")
    if sign and not currencies_for(sign) and currencies_for(sign[:1]):
        sign = sign[1:].strip()  # $12.00 USD
    if not readings or (sign and not currencies_for(sign)):
        raise BadValue(f"{quoted(text)} is not an amount", _PLAINLY)
    mark = decimal_mark if decimal_mark in readings else next(iter(readings))
    if readings[mark] >= _LARGEST_AMOUNT:
        raise BadValue(f"{quoted(text)} is too large for an amount", _PLAINLY)
    return Amount(readings[mark], sign, decimal_mark is None and len(readings) > 1 and "." in text)


def read_quantity(text: str, decimal_mark: str | None) -> int:
    readings, unit = ({".": Decimal(text)}, "") if _PLAIN.fullmatch(text) else _readings(text)
    value = readings.get(decimal_mark or ".", next(iter(readings.values()), None))
    if value is None or unit or value >= _LARGEST_QUANTITY or value % 1:
        raise BadValue(f"{quoted(text)} is not a quantity", "Write a whole number, or leave the cell empty")
    return int(value)


def read_currency(text: str) -> str:
    if not currencies_for(text):
        raise BadValue(f"{quoted(text)} is not a currency", "Write its ISO code, such as CNY or USD")
    currencies = currencies_for(text)
    return currencies[0] if len(currencies) == 1 else text


def settle_currency(signs: Iterable[str | None], default: str | None) -> str | None:
    """The currency that a record's own signs name, else `default`, provided that no sign rules it out."""
    meanings = {sign: currencies_for(sign) for sign in signs if sign}
    currency = next((only[0] for only in meanings.values() if len(only) == 1), default)
    for sign, currencies in meanings.items():
        if currency and currency not in currencies:
            raise BadValue(
                f"an amount is marked {quoted(sign)}, but the record's currency is {currency}",
                "Use one currency for the record, and give its code in a currency column",
                "currency",
            )
    return currency


def minor_units(amount: Amount, currency: str | None, column: str, row: int) -> int:
    decimals = decimals_of(currency)
    if amount.unsure and decimals < 3:
        raise BadValue(
            f"the point in {amount.value} may mark decimals or thousands",
            "Say which with --decimal-mark . or --decimal-mark ,",
            column,
            row,
        )
    units = amount.value.scaleb(decimals)
    if abs(units - round(units)) > _FLOAT_NOISE:
        cause = f"{amount.value} has more decimals than {currency or 'the currency'} allows ({decimals})"
        raise BadValue(cause, "Round it, or correct the currency", column, row)
    return round(units)


def with_unit(text: str, unit: str) -> str:
    """Gives a bare amount the currency that its heading names."""
    readings, sign = _readings(text.strip())
    return f"{text.strip()} {unit}" if readings and not sign else text
