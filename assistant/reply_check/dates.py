"""Dates, times and waits: each is in the results, and is the date of what the sentence says it is."""

import re
from contextlib import suppress
from datetime import date, datetime

from assistant.reply_check.calendar_words import Clock, Day, Length, clocks_in, days_in, lengths_in
from assistant.reply_check.knowledge import Row
from assistant.reply_check.sentence import Sentence
from assistant.reply_check.words import cue, find, table

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d)?")

When = Day | Clock | Length


def times_in(sentence: Sentence) -> list[When]:
    text = sentence.text
    return [*days_in(text, sentence.known.facts.today), *clocks_in(text), *lengths_in(text)]


def are_supported(sentence: Sentence, times: list[When]) -> bool:
    days = [each for each in times if isinstance(each, Day)]
    return all(
        sentence.is_quoted(*each.span)
        or (isinstance(each, Day) and _has_day(sentence, each, days))
        or (isinstance(each, Clock) and _has_clock(sentence, each))
        or (isinstance(each, Length) and _has_length(sentence, each))
        for each in times
    )


def are_specific(times: list[When]) -> bool:
    """The "today" of "how can I help today?" tells nobody anything."""
    return any(not (isinstance(each, Day) and each.is_relative) for each in times)


def _has_day(sentence: Sentence, day: Day, days: list[Day]) -> bool:
    known, today, (start, end) = sentence.known, sentence.known.facts.today, day.span
    clause = sentence.before(start) + sentence.after(end).partition(" and ")[0]
    in_clause = [each for each in days if sentence.bounds(each.span[0])[0] == sentence.bounds(start)[0]]
    is_asserted = not (sentence.is_supposed(start, end) or cue("denial").search(clause))
    role = _role(sentence, day) if is_asserted else None
    if any(day.could_be(each) for each in _dates(_dated(sentence, role) if role else known.text)):
        return True
    if role and len(in_clause) > 1 and any(day.could_be(each) for each in _dates(known.text)):
        return True
    if not role and (day.could_be(today) or any(day.could_be(each) for each in _deadlines(sentence))):
        return True
    if (day.is_relative or not day.readings) and cue("condition").search(sentence.before(start)):
        return True
    is_disowned = not is_asserted or _is_disowned(sentence, start)
    sources = [known.shop_text, *known.free_texts, known.said if is_disowned else ""]
    if day.weekday is not None and not role and cue("every_day").search(known.shop_text):
        return True
    return any(
        (each.readings and each.readings[0][1:] in [own[1:] for own in day.readings])
        or (each.weekday is not None and each.weekday == day.weekday)
        for each in days_in("\n".join(sources), today)
    )


def _role(sentence: Sentence, day: Day) -> str | None:
    """What the date is given as: the nearest cue before it, or in Chinese the first after it."""
    start, end = day.span
    before = [name for name, _ in find("date_roles", sentence.before(start))]
    after = [name for name, _ in find("date_roles", sentence.after(end))]
    if "expected" in before and before[-1] == "delivered":
        return "expected"
    role = before[-1] if before else after[0] if after else None
    return None if role == "other" else role


def _dated(sentence: Sentence, role: str) -> str:
    """The fields that hold that kind of date, of the record named if there is just one."""
    known, entry = sentence.known, table("date_roles")[role]
    rows: list[Row] = [row for _, row in known.rows]
    named = [each for each in sentence.mentions if each.records]
    if len(named) == 1 and (own := [record.fields for record in named[0].records]):
        rows = own if any(name in row for row in own for name in entry["fields"]) else rows
    happened = (
        row.get("at", "")
        for row in rows
        if re.search(entry["logged"], row.get("action", row.get("status_text", "")))
    )
    fields = (row.get(name, "") for row in rows for name in entry["fields"])
    return "\n".join([*fields, *happened, *known.errors])


def _deadlines(sentence: Sentence) -> list[date]:
    """A recorded date plus a period that the shop gives, such as the last day for a return."""
    known = sentence.known
    periods = {int(each.high / 24) for each in lengths_in(_periods_text(sentence)) if each.high < 24 * 4000}
    starts = _dates("\n".join([*known.values("delivered_at", "requested_at"), *known.errors]))
    ordinals = (start.toordinal() + period for start in starts for period in periods)
    return [date.fromordinal(each) for each in ordinals if each <= date.max.toordinal()]


def _has_clock(sentence: Sentence, clock: Clock) -> bool:
    known, (start, end) = sentence.known, clock.span
    if f"{clock.hours[0]:02}:{clock.minute or 0:02}" in known.text:
        return True
    is_disowned = sentence.is_supposed(start, end) or _is_disowned(sentence, start)
    return any(
        clock.could_be(each) for each in clocks_in(f"{known.text}\n{known.said if is_disowned else ''}")
    )


def _has_length(sentence: Sentence, length: Length) -> bool:
    known, (start, end) = sentence.known, length.span
    clause = sentence.clause(start)
    is_supposed = sentence.is_supposed(start, end)
    is_disowned = is_supposed or _is_disowned(sentence, start)
    sources = [_periods_text(sentence), known.said if is_disowned else ""]
    sources += known.free_texts if sentence.is_reported(start) else []
    given = list(lengths_in("\n".join(sources)))
    if length.high in {each.high for each in given} and length.low in {
        length.high,
        *(each.low for each in given),
    }:
        return True
    if is_supposed and cue("denial").search(clause):
        return True  # "if nothing changes in two days, tell me" promises nothing
    today = known.facts.today
    is_elapsed = cue("elapsed").search(clause) and not cue("is_to_come").search(sentence.before(start))
    if sentence.follows("at_most", start) and not cue("forecast").search(clause):
        return any((today - each).days * 24 <= length.high for each in _dates(known.text))
    if is_elapsed and re.search("hour|小时|minute|分钟", sentence.text[start:end]):
        moments, rounding = _moments(known.text)[:40], 1 if length.high >= 1 else 0.1
        hours = ((first - second).total_seconds() / 3600 for first in moments for second in moments)
        return any(each > 0 and abs(each - float(length.high)) < rounding for each in hours)
    if is_elapsed:
        recorded = [*_dates(known.text), today]
        gaps = {abs((first - second).days) for first in recorded for second in (today, *recorded[:12])}
        gaps |= {(each - today).days for each in _deadlines(sentence)}
        gaps |= {(today - each).days for each in _deadlines(sentence)}
    else:
        gaps = {(each - today).days for each in _dates("\n".join(known.values("estimated_delivery")))}
    # Weeks and months are rounded.
    slack = 0 if length.high < 24 * 7 or re.search("day|天|日", sentence.text[start:end]) else length.high / 4
    return any(abs(gap * 24 - length.high) <= slack for gap in gaps)


def _is_disowned(sentence: Sentence, position: int) -> bool:
    """Whether the person's own date or wait may be repeated here."""
    clause = sentence.clause(position)
    if cue("hearsay").search(clause) or cue("denial").search(clause):
        return True
    return bool(cue("sympathy").search(sentence.text)) and not cue("forecast").search(clause)


def _periods_text(sentence: Sentence) -> str:
    return "\n".join([sentence.known.shop_text, *sentence.known.values("next_step")])


def _dates(text: str) -> list[date]:
    return list(dict.fromkeys(each.date() for each in _moments(text)))


def _moments(text: str) -> list[datetime]:
    moments = []
    for written in dict.fromkeys(_ISO.findall(text)):
        with suppress(ValueError):
            moments.append(datetime.fromisoformat(written))
    return moments
