"""Reading dates and times without guessing."""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache

from dateutil import parser

from db.transfer.options import DateOrder
from db.transfer.report import BadValue, quoted

_EVERY_ORDER = frozenset(DateOrder)
_YEARS = range(1970, 2200)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::|$)|$)")
_TIME_OF_DAY = re.compile(r"$|\d\d?:\d|\d\d? ?[ap]m|\d{6}", re.IGNORECASE)
_SPAN = re.compile(r"\d\d?:\d\d ?[-~] ?\d\d?:\d\d")  # 09:00-12:00 would pass for a time with an offset
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)[日号]?(.*)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(|T?\d{6}\D.*|T?\d{6}| .*)")
_ANY_ORDER = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d?)(?!\d)(.*)")
_MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_RESPELLINGS = [
    (re.compile(r"(\d+)[时点](\d+)分(\d+)秒"), r"\1:\2:\3"),
    (re.compile(r"(\d+)[时点](\d+)分?"), r"\1:\2"),
    (re.compile(r"上午 ?([\d:]+)"), r" \1 AM"),
    (re.compile(r"下午 ?([\d:]+)"), r" \1 PM"),
    (re.compile(r"(?:GMT|UTC) ?(?=[+-])"), ""),  # dateutil reads GMT+8 the POSIX way, as eight hours behind
]
_LIKE_THIS = "Write it like 2026-03-31 or 2026-03-31 14:05, or leave the cell empty"


def _dates_by_order(parts: re.Match[str]) -> dict[DateOrder, date]:
    dates = {}
    for order in DateOrder:
        year, month, day = (parts[order.index(field) + 1] for field in "ymd")
        if len(year) > 1:
            with suppress(ValueError):
                dates[order] = date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))
    return dates


def orders_that_fit(text: str) -> Collection[DateOrder]:
    """A date such as 31/03/2026 shows how the rest of its file should be read."""
    parts = _ANY_ORDER.match(text)
    return (parts and _dates_by_order(parts)) or _EVERY_ORDER


@lru_cache(maxsize=4096)
def read_time(text: str, zone: tzinfo, orders: frozenset[DateOrder]) -> datetime:
    """To the second, in UTC. `orders` is empty if the file's dates contradict each other."""
    try:
        moment = _parse(text, orders)
        if moment.year in _YEARS:
            return moment.replace(microsecond=0, tzinfo=moment.tzinfo or zone).astimezone(UTC)
    except (ValueError, OverflowError):
        pass
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
        raise BadValue(
            f"{quoted(text)} is a spreadsheet's day count", "Format the column as dates and save again"
        )
    raise BadValue(f"{quoted(text)} is not a date", _LIKE_THIS)


def _parse(text: str, orders: frozenset[DateOrder]) -> datetime:
    if _ISO.match(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    text = unicodedata.normalize("NFKC", text)
    for spelling, replacement in _RESPELLINGS:
        text = spelling.sub(replacement, text)
    if parts := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        day = date(int(parts[1]), int(parts[2]), int(parts[3]))
    elif parts := _ANY_ORDER.fullmatch(text):
        day = _only_reading(parts, orders)
    else:
        return _parse_named_month(text)
    time_of_day = parts[4].strip(" T,")
    if not _TIME_OF_DAY.match(time_of_day) or (_SPAN.fullmatch(time_of_day) and "T" not in text):
        raise ValueError(text)
    spelled = f"{day} {time_of_day}".strip()
    with suppress(ValueError):
        return datetime.fromisoformat(spelled)
    return parser.parse(spelled, tzinfos=_zone)


def _only_reading(parts: re.Match[str], orders: frozenset[DateOrder]) -> date:
    dates = {day for order, day in _dates_by_order(parts).items() if order in orders or not orders}
    if len(dates) > 1:
        raise BadValue(
            f"{quoted(parts[0])} could be {' or '.join(map(str, sorted(dates)))}",
            "Say which with --date-order dmy, mdy or ymd",
        )
    if not dates:
        raise ValueError(parts[0])
    return dates.pop()


def _parse_named_month(text: str) -> datetime:
    # dateutil fills in whatever is missing, so a whole date is one that no default can sway.
    first, second = (
        parser.parse(text, default=datetime(year, 1, day), tzinfos=_zone)  # noqa: DTZ001
        for year, day in ((2000, 1), (2004, 2))
    )
    if first != second or not _MONTH_NAME.search(text):
        raise ValueError(text)
    return first


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name:
        raise BadValue(f"the time zone {quoted(name)} is ambiguous", "Write an offset such as +08:00 instead")
    return None
