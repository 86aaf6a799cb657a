"""Swaps personal data for placeholders such as `[phone_1]`, and back."""

import re
import threading
from collections.abc import Callable, Iterable
from typing import Any

from db.numbers import key_of
from db.people import PersonalDetails
from tools.privacy.patterns import (
    Span,
    address_parts,
    blank_out,
    find_by_shape,
    find_emails,
    find_known,
    is_lone_word,
    name_parts,
    standing_alone,
)

PLACEHOLDER = re.compile(r"\[(?:phone|email|id|card|number|name|address)_\d+\]")

# A shorter record number may be a house number or a group of a phone's digits, so it shields nothing.
_SHORTEST_SHIELD = 7
_PRODUCT_FIELDS = ("item", "items", "contents")
# One character for one, so that positions found in the folded text hold in the original.
_FOLD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(
    map(ord, "\u3000\xa0\u200b"), 0x20
)
_FOLD |= dict.fromkeys(map(ord, "‐‑‒–—−"), ord("-"))


class Masker:
    """One per conversation: `placeholders` is stored with it, so a placeholder keeps its meaning."""

    def __init__(self, placeholders: dict[str, str] | None = None) -> None:
        self.placeholders = dict(placeholders or {})
        self._by_value = {value: placeholder for placeholder, value in self.placeholders.items()}
        self._known = {
            value.translate(_FOLD): kind
            for placeholder, value in self.placeholders.items()
            if (kind := placeholder[1:].split("_")[0]) in ("name", "address")
        }
        self._phone_keys: frozenset[str] = frozenset()
        self._kept: frozenset[str] = frozenset()
        self._lock = threading.Lock()  # a round's reads run side by side

    def learn(self, details: PersonalDetails) -> None:
        names = {part: "name" for name in details.names for part in name_parts(name.translate(_FOLD).strip())}
        places = {
            part: "address"
            for each in details.addresses
            for part in address_parts(each.translate(_FOLD).strip())
        }
        with self._lock:
            self._known = self._known | names | places
            self._phone_keys |= details.phone_keys

    def keep(self, numbers: Iterable[str]) -> None:
        """Record numbers that resolve in scope stay readable, even when they look like a phone or an ID."""
        with self._lock:
            self._kept |= {key_of(number) for number in numbers}

    def mask(self, text: str) -> str:
        return _replace(text, self._find(text), self._placeholder)

    def erase(self, text: str) -> str:
        """Masks for good: for data that the reader may not see either."""
        return _replace(text, self._find(text), lambda _kind, _value: "***")

    def restore(self, text: str) -> str:
        return PLACEHOLDER.sub(lambda match: self.placeholders.get(match.group(), match.group()), text)

    def mask_all(self, value: Any) -> Any:
        return _map_text(value, self._mask_field)

    def restore_all(self, value: Any) -> Any:
        return _map_text(value, lambda text, _field: self.restore(text))

    def _mask_field(self, text: str, field: str) -> str:
        spans = self._find(text)
        if field in _PRODUCT_FIELDS:
            # Ms Brown's "Brown Wallet" keeps its colour and its barcode; an engraved full name still goes.
            spans = [
                span
                for span in spans
                if span.kind != "number" and not is_lone_word(text[span.start : span.end])
            ]
        return _replace(text, spans, self._placeholder)

    def _find(self, text: str) -> list[Span]:
        folded = blank_out(PLACEHOLDER, text.translate(_FOLD))
        spans = list(find_emails(folded))
        capitals, kept = folded.upper(), self._kept
        for key in kept:
            if len(key) >= _SHORTEST_SHIELD and key in capitals:
                folded = blank_out(re.compile(standing_alone(key, re.escape(key)), re.IGNORECASE), folded)
        for value, kind in self._known.items():
            if value.split()[0].upper() in capitals:
                spans += find_known(folded, value, kind)
        return spans + [
            span
            for span in find_by_shape(folded, self._phone_keys)
            if not kept.issuperset(re.split(r"[ /]+", folded[span.start : span.end]))
        ]

    def _placeholder(self, kind: str, value: str) -> str:
        with self._lock:
            if value not in self._by_value:
                count = sum(placeholder.startswith(f"[{kind}_") for placeholder in self.placeholders)
                self._by_value[value] = f"[{kind}_{count + 1}]"
                self.placeholders[self._by_value[value]] = value
            return self._by_value[value]


def _replace(text: str, spans: list[Span], substitute: Callable[[str, str], str]) -> str:
    pieces, position = [], 0
    for start, end, kind in _merged(spans):
        pieces += [text[position:start], substitute(kind, text[start:end])]
        position = end
    return "".join(pieces) + text[position:]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda each: (each.start, -each.end)):
        last = merged[-1] if merged else None
        if last and (span.start < last.end or (span.start == last.end and span.kind == last.kind)):
            merged[-1] = last._replace(end=max(last.end, span.end))
        else:
            merged.append(span)
    return merged


def _map_text(value: Any, change: Callable[[str, str], str], field: str = "") -> Any:
    match value:
        case str():
            return change(value, field)
        case list():
            return [_map_text(each, change, field) for each in value]
        case dict():
            return {key: _map_text(each, change, key) for key, each in value.items()}
        case _:
            return value
