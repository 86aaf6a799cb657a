"""One sentence of a reply: its clauses, their mood, and the records it speaks of."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from assistant.reply_check.knowledge import Knowledge, Record
from assistant.reply_check.words import HAN, cue, find, fold, lead_in

_REACH = 120  # how far from a word its context is read, so that a long sentence costs no more per word
_BREAK = re.compile(
    r",(?! ?\d{4}(?![\d-])|\d{3}(?!\d))|[;—|。]|\.\s(?=[a-z]{3})| - (?!\d)"
    r"| (?=(?:but|so|because|although|though|however|while|whereas|which) )|(?=但是?|不过|所以|因为)"
)
NUMBER = re.compile(r"(?<![a-z0-9])(?=[a-z_-]{0,12}\d)[a-z0-9]++(?:[-_][a-z0-9]++)*+")


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    kind: str | None = None
    records: tuple[Record, ...] = ()
    number: str | None = None  # with no records, a number that no result describes

    @property
    def is_goods(self) -> bool:
        return bool(self.records) and self.number is None


class Sentence:
    def __init__(self, shown: str, known: Knowledge, topic: Mention | None = None) -> None:
        self.text = re.sub(r"^(?:[-•+] |\d{1,2}[.)、](?!\d) ?)", "", fold(shown).strip())
        self.known = known
        self.topic = topic  # the record that the reply last named
        self._breaks = [0, *(each.end() for each in _BREAK.finditer(self.text)), len(self.text) + 1]

    @property
    def clauses(self) -> list[str]:
        return [self.text[start:end] for start, end in zip(self._breaks, self._breaks[1:], strict=False)]

    def bounds(self, position: int) -> tuple[int, int]:
        index = bisect_right(self._breaks, position)
        return max(self._breaks[index - 1], position - _REACH), min(self._breaks[index], position + _REACH)

    def clause(self, position: int) -> str:
        return self.text[slice(*self.bounds(position))]

    def before(self, position: int) -> str:
        return self.text[self.bounds(position)[0] : position]

    def after(self, end: int) -> str:
        return self.text[end : self.bounds(end - 1)[1]]

    def follows(self, name: str, position: int) -> bool:
        return bool(lead_in(name).search(self.before(position)[-60:]))

    def is_supposed(self, start: int, end: int) -> bool:
        """Whether these words stand in a question or a condition, and so assert nothing."""
        clause = self.clause(start).strip()
        is_asked = clause.endswith("?") and not cue("presupposing").search(clause)
        return bool(
            is_asked
            or cue("condition").search(self.before(start))
            or cue("condition_after").match(self.after(end))
            or (self.text.endswith("?") and cue("question").match(clause))
        )

    def is_reported(self, position: int) -> bool:
        """Whether the words here are given as a note's or a title's, not as the assistant's own."""
        before = self.text[:position]
        return before.count('"') % 2 == 1 or (self._reporting is not None and self._reporting <= position)

    def is_quoted(self, start: int, end: int) -> bool:
        """Whether these words are part of a result's free text, repeated as what it is."""
        for first, last, text in self._repeated:
            if first <= start and end <= last + 1:
                is_label = (self.numbers or self.topic) and len(text) < len(self.text) - 3
                if self.is_reported(first) or (is_label and not cue("addresses_reader").search(text)):
                    return True
        return False

    @cached_property
    def numbers(self) -> list[Mention]:
        mentions = []
        for found in NUMBER.finditer(self.text):
            records = tuple(self.known.numbered(found[0]))
            if records or is_identifier(found[0]):
                kind = records[0].kind if records else None
                mentions.append(Mention(*found.span(), kind, records, found[0]))
        return mentions

    @cached_property
    def mentions(self) -> list[Mention]:
        """Numbers, nouns such as "refund", and goods, which stand for their parcel or order."""
        nouns = [Mention(*found.span(), kind) for kind, found in find("nouns", self.text) if kind != "none"]
        titles = [
            range(first, last) for first, last, text in self._repeated if text in self.known.values("title")
        ]
        words = [
            each for each in [*nouns, *self._goods()] if not any(each.start in title for title in titles)
        ]
        return sorted([*self.numbers, *words], key=lambda each: each.start)

    def _goods(self) -> list[Mention]:
        holders: dict[str, list[Record]] = {}
        for record in self.known.of_kind("parcel", "order"):
            names = record.fields.get("contents", record.fields.get("items", "")).split(", ")
            for name in filter(str.strip, [*names, *(line.get("item", "") for line in record.lines)]):
                # People shorten a name to its last word.
                holders.setdefault(name[-2:] if HAN.search(name) else name.split()[-1], []).append(record)
        return [
            Mention(start, start + len(word), records[0].kind, tuple(records))
            for word, records in holders.items()
            if len(word) > 1 and (start := self.text.find(word)) >= 0
        ]

    @cached_property
    def _reporting(self) -> int | None:
        found = cue("reporting").search(self.text)
        return found.start() if found else None

    @cached_property
    def _repeated(self) -> list[tuple[int, int, str]]:
        starts = ((self.text.find(text), text) for text in self.known.free_texts)
        return [(start, start + len(text), text) for start, text in starts if start >= 0]


def is_identifier(token: str) -> bool:
    if re.fullmatch(
        r"\d{4}-\d\d?-\d\d?(?:t\d\d)?|\d{1,3}-\d{1,3}|\d{1,4}(?:st|nd|rd|th|-?[a-z]{1,6})", token
    ):
        return False
    return sum(each.isdigit() for each in token) >= (3 if token[0].isalpha() else 5)
