"""Money: every amount is in the results, or is honest arithmetic on them, in the same currency."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

from assistant.reply_check.knowledge import Knowledge, Row
from assistant.reply_check.numerals import DIGITS, NUMERAL, value_of
from assistant.reply_check.sentence import Sentence
from assistant.reply_check.words import cue, table

_MAX_ADDED = 8  # every subset of this many is tried

Money = tuple[Decimal, str | None]

_CURRENCY_OF = {sign: code for code, signs in table("currencies").items() for sign in signs}
_SIGN = "|".join(map(re.escape, sorted(_CURRENCY_OF, key=len, reverse=True)))
_ANY_SIGN = re.compile(rf"{_SIGN}|\d\.\d\d|%")
_AMOUNT = re.compile(
    rf"(?<![a-z])(?P<sign>{_SIGN})(?<![元块]) ?(?P<signed>{DIGITS})(?: ?(?P<also>{_SIGN})(?![a-z]| ?\d))?"
    rf"|(?<![a-z])(?P<value>{NUMERAL}) ?(?P<unit>{_SIGN}|%)(?![a-z旦儿]| ?\d\d)(?<!一块)"
    rf"|(?<![a-z\d.:])(?P<bare>{DIGITS})(?<=\.\d\d)(?!\.\d| ?(?:kg|[a-z]?m\b|l\b|[ap]\.m))"
)
_UNSIGNED = re.compile(
    rf"(?:refund of|total of|(?:total|amount|price)(?: is| was|:)|(?:金额|实付|合计|总价)[是为:]?)"
    rf" ?({DIGITS})(?! ?[a-z件个笔条单项天]|[-/])"
)


@dataclass(frozen=True)
class Amount:
    span: tuple[int, int]
    value: Decimal
    currency: str | None

    def is_among(self, amounts: Iterable[Money]) -> bool:
        return any(
            value == self.value and (currency == self.currency or not self.currency or not currency)
            for value, currency in amounts
        )


def amounts_in(text: str) -> list[Amount]:
    amounts = {}
    for found in _AMOUNT.finditer(text) if _ANY_SIGN.search(text) else ():
        group = next(name for name in ("signed", "value", "bare") if found[name])
        sign = found["also"] or found["sign"] or found["unit"]
        amounts[found.start(group)] = Amount(
            found.span(), value_of(found[group]), _CURRENCY_OF.get(sign, sign)
        )
    for found in _UNSIGNED.finditer(text):
        amounts.setdefault(found.start(1), Amount(found.span(1), value_of(found[1]), None))
    return list(amounts.values())


def are_supported(sentence: Sentence, amounts: list[Amount]) -> bool:
    return all(_is_supported(sentence, amount) for amount in amounts)


def _is_supported(sentence: Sentence, amount: Amount) -> bool:
    known, (start, end) = sentence.known, amount.span
    clause = sentence.clause(start)
    if amount.currency == "%":
        return amount.value == 100 or amount.is_among(_money_in(known.text))
    if amount.is_among(_recorded(sentence, amount)) or amount.is_among(_money_in(known.shop_text)):
        return True
    if sentence.is_reported(start) and amount.is_among(_money_in(known.text)):
        return True
    is_disowned = cue("hearsay").search(clause) or cue("denial").search(sentence.before(start))
    return bool(is_disowned or sentence.is_supposed(start, end)) and (
        amount.is_among(_money_in(known.said)) or str(amount.value) in known.tokens
    )


def _recorded(sentence: Sentence, amount: Amount) -> Iterator[Money]:
    """The amounts that could stand here, the cheapest to work out first."""
    start, end = amount.span
    clause, rows = sentence.clause(start), _rows_meant(sentence, start)
    refunds, totals = _column(rows, "amount", "refunded"), _column(rows, "total_paid")
    is_refund = sentence.follows("refund_of", start) or cue("as_refund").match(sentence.after(end))
    if is_refund and refunds and not sentence.is_supposed(start, end) and not cue("offer").search(clause):
        yield from _sums(refunds)
        return
    yield from refunds + totals
    lines = [(price, row) for row in rows for price in _column([row], "unit_price")]
    subtotals = [(value * _quantity(row), currency) for (value, currency), row in lines]
    if totals and sentence.follows("paid_in_all", start) and not cue("part").search(sentence.text):
        yield from _sums(totals)
        return
    for (value, currency), row in lines:
        yield from ((value * count, currency) for count in range(1, min(_quantity(row), 99) + 1))
    for group in (subtotals, totals, _column(rows, "amount"), [price for price, _ in lines]):
        yield from _sums(group)
    if cue("arithmetic").search(sentence.text):
        terms = {*refunds, *totals, *subtotals, *(price for price, _ in lines)}
        terms |= {*_whole(subtotals), *_whole(totals), *_whole(refunds), *_money_in(sentence.known.policy)}
        for (first, currency), (second, other) in combinations(terms, 2):
            if currency == other:
                yield from ((first + second, currency), (abs(first - second), currency))
    if not refunds:
        yield from ((Decimal(0), currency) for _, currency in totals if cue("as_refund").search(clause))


def _rows_meant(sentence: Sentence, position: int) -> list[Row]:
    """Those of the one record that the sentence names, with its relations; otherwise all."""
    known = sentence.known
    named = [each for each in sentence.numbers if each.start < position] or sentence.numbers
    records = list(known.records.values())
    if named and named[-1].records and not cue("several").search(sentence.text):
        clause = range(*sentence.bounds(position))
        meant = [named[-1], *(each for each in sentence.numbers if each.start in clause)]
        own = [record for each in meant for record in each.records]
        related = [record for record in records if any(record.is_related(each) for each in own)]
        if any(_column([record.fields], "amount", "total_paid") for record in related):
            records = related
    return [*(row for record in records for row in (record.fields, *record.lines)), *_proposals(known)]


def _proposals(known: Knowledge) -> list[Row]:
    return [row for _, row in known.rows if "awaiting_confirmation" in row]


def _column(rows: list[Row], *names: str) -> list[Money]:
    return [_field_money(row[name]) for row in rows for name in names if re.search(r"\d", row.get(name, ""))]


def _field_money(text: str) -> Money:
    sign, digits = re.findall(r"(\D*)(\d[\d,]*(?:\.\d+)?)", text)[0]
    return value_of(digits), _CURRENCY_OF.get(sign.strip(), sign.strip() or None)


def _money_in(text: str) -> list[Money]:
    return [(each.value, each.currency) for each in amounts_in(text)]


def _quantity(row: Row) -> int:
    return int(row["quantity"][:9]) if row.get("quantity", "").isdecimal() else 1


def _whole(amounts: list[Money]) -> Iterator[Money]:
    for currency in {currency for _, currency in amounts}:
        yield sum((value for value, own in amounts if own == currency), Decimal(0)), currency


def _sums(amounts: list[Money]) -> Iterator[Money]:
    yield from amounts
    yield from _whole(amounts)
    for size in range(2, _MAX_ADDED):
        for chosen in combinations(amounts[-_MAX_ADDED:], size):
            yield from _whole(list(chosen))
