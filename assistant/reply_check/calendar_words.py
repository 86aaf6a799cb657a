"""Finds dates, times of day and lengths of time, however they are written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from assistant.reply_check.numerals import NUMERAL, value_of
from assistant.reply_check.words import find, table

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTH = (
    r"(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?(?![\d:a-z])"
_YEAR = r"(?:,? (?P<y>20\d\d)(?!\d))?"
_SMALL = r"(?:\d\d?|[一二两三四五六七八九十]{1,3})"
# Each form comes with something that it can't occur without, which is quicker to look for.
_DATE_FORMS = [
    (re.compile(sign), re.compile(form))
    for sign, form in (
        (r"\d[-/.]\d", r"(?<![a-z\d])(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)(?!\d)"),
        ("月", rf"(?:(?P<y>\d{{4}}) ?年 ?)?(?P<m>{_SMALL}) ?月 ?(?P<d>{_SMALL})(?: ?[日号])?"),
        ("|".join(_MONTHS), rf"\b{_MONTH} (?:the )?{_DAY}{_YEAR}"),
        ("|".join(_MONTHS), rf"(?<![\w:]){_DAY} (?:of )?{_MONTH}{_YEAR}"),
        (r"\d[-/.]\d", r"(?<![a-z\d])(?P<either>)(?P<m>\d\d?)[-/.](?P<d>\d\d?)[-/.](?P<y>\d{4})(?!\d)"),
        (r"\d/\d", r"(?<![a-z\d/])(?!24/7)(?P<either>)(?P<m>\d\d?)/(?P<d>\d\d?)(?:/(?P<y>\d\d))?(?![\d/])"),
        (r"\d-\d", r"(?<![a-z\d:-])(?P<m>0\d|1[012])-(?P<d>[0-3]\d)(?![\d:-]| ?(?:[a-z个天日小分周]))"),
        (
            r"\d(?:th|st|nd|rd)",
            r"\b(?:on|by) the (?P<d>\d\d?)(?:st|nd|rd|th)\b(?! (?:of|parcel|order|attempt))",
        ),
        ("[日号]", r"(?<![a-z\d路街弄])(?P<d>\d\d?)[日号](?![内楼线包]|以内|之内|无理由)"),
    )
]
_WEEKDAY = re.compile(
    r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|nes|rs|ur)?day\b"
    r"|(?:周|星期|礼拜)([一二三四五六日天])"
)
_CLOCK = re.compile(
    r"(?<![\d:+])(?P<h>\d\d?)(?::(?P<m>\d\d)(?::\d\d)?|(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<half>[ap])\.?m\b)?"
    rf"|(?P<zh>{_SMALL}) ?[点时](?<!一点)(?<!一时)(?![点间效])(?: ?(?P<zm>{_SMALL}|半))?"
)
_HOURS_IN = {
    **dict.fromkeys(("minute", "min", "分钟"), Decimal(1) / 64),  # never equal to a count of hours
    **dict.fromkeys(("hour", "hr", "小时"), Decimal(1)),
    **dict.fromkeys(("day", "workday", "天", "工作日", "自然日", "日内"), Decimal(24)),
    **dict.fromkeys(("week", "周", "星期"), Decimal(24 * 7)),
    **dict.fromkeys(("month", "个月"), Decimal(24 * 30)),
    **dict.fromkeys(("year", "年"), Decimal(24 * 360)),
}
_UNIT = re.compile("|".join(_HOURS_IN))
_LENGTH = re.compile(
    rf"(?<![a-z\d月第周期])(?:(?P<low>{NUMERAL}) ?(?:-|~|to|or|and|至|到) ?)?"
    rf"(?P<high>{NUMERAL}|半|(?<=in )an?)"
    rf"[ -]?(?:more |full )?(?:business|working|calendar)?[ -]?个?"
    rf"(?P<unit>{_UNIT.pattern})s?(?![a-z]| a (?:week|day))"
)


@dataclass(frozen=True)
class Day:
    """As much of a date as was written."""

    span: tuple[int, int]
    readings: tuple[tuple[int | None, int | None, int], ...] = ()  # year, month, day
    weekday: int | None = None
    is_relative: bool = False

    def could_be(self, day: date) -> bool:
        return day.weekday() == self.weekday or any(
            year in (None, day.year, day.year % 100) and month in (None, day.month) and number == day.day
            for year, month, number in self.readings
        )


@dataclass(frozen=True)
class Clock:
    span: tuple[int, int]
    hours: tuple[int, ...]
    minute: int | None

    def could_be(self, other: "Clock") -> bool:
        if self.minute is None:  # "around 1 pm" will do for 12:51
            return any(
                hour % 24 in (other.hours[0], other.hours[0] + (other.minute or 0) // 30)
                for hour in self.hours
            )
        return other.hours[0] in self.hours and self.minute == (other.minute or 0)


@dataclass(frozen=True)
class Length:
    """In hours."""

    span: tuple[int, int]
    low: Decimal
    high: Decimal


def days_in(text: str, today: date) -> list[Day]:
    days = []
    for sign, form in _DATE_FORMS:
        for found in form.finditer(text) if sign.search(text) else ():
            days.append(Day(found.span(), _readings(found.groupdict())))
            text = text[: found.start()] + "\0" * len(found[0]) + text[found.end() :]
    for found in _WEEKDAY.finditer(text):
        weekday = _WEEKDAYS.index(found[1]) if found[1] else min("一二三四五六日天".index(found[2]), 6)
        days.append(Day(found.span(), weekday=weekday))
    for name, found in find("relative_days", text):
        meant = (today + timedelta(offset) for offset in table("relative_days")[name]["offsets"])
        days.append(Day(found.span(), tuple((each.year, each.month, each.day) for each in meant), None, True))
    return days


def clocks_in(text: str) -> Iterator[Clock]:
    for found in _CLOCK.finditer(text):
        hour, minute = int(value_of(found["h"] or found["zh"])), found["m"] or found["zm"]
        before = text[max(0, found.start() - 3) : found.start()]
        if found["half"] == "p" or re.search("下午|晚", before):
            hours: tuple[int, ...] = (hour % 12 + 12,)
        elif found["half"]:
            hours = (hour % 12,)
        else:
            hours = (hour,) if re.search("上午|早|凌晨", before) or found[0][0] == "0" else (hour, hour + 12)
        yield Clock(found.span(), hours, 30 if minute == "半" else int(value_of(minute)) if minute else None)


def lengths_in(text: str) -> Iterator[Length]:
    for found in _LENGTH.finditer(text) if _UNIT.search(text) else ():
        high = {"半": Decimal("0.5"), "a": Decimal(1), "an": Decimal(1)}.get(found["high"]) or value_of(
            found["high"]
        )
        low, hours = value_of(found["low"]) if found["low"] else high, _HOURS_IN[found["unit"]]
        if found["unit"] != "年" or high < 100:
            yield Length(found.span(), low * hours, high * hours)


def _readings(parts: dict[str, str | None]) -> tuple[tuple[int | None, int | None, int], ...]:
    year, month, day = (_part(parts.get(name)) for name in "ymd")
    swapped = ((year, day, month or 0),) if "either" in parts else ()
    return ((year, month, day or 0), *swapped)


def _part(text: str | None) -> int | None:
    if text is None:
        return None
    return _MONTHS.index(text[:3]) + 1 if text[:3] in _MONTHS else int(value_of(text))
