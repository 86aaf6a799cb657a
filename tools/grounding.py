"""Checks that a model didn't make up a call's numbers, its reasons, or the request itself."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from db.numbers import key_of
from prompts import cue, load
from tools.arguments import BadCall
from tools.tool import Source, Tool

_SHARE_IN_OWN_WORDS = 0.6
_STEM_LENGTH = 5
_COMPLAINT_WEIGHT = 3  # in words: naming the same trouble counts for more than sharing a noun
_RECORD_NUMBER = re.compile(r"#?[A-Za-z]*\d[A-Za-z0-9_-]{3,}")


class Evidence:
    """What the person said lately, and the numbers that results have shown."""

    def __init__(self, said: Iterable[str], numbers: Iterable[str] = (), offered: str = "") -> None:
        self._said = unicodedata.normalize("NFKC", "\n".join(said))
        self._offered = offered  # the assistant's last question, which the person may be answering
        self._keys = {key_of(number) for number in numbers}

    def add_numbers(self, numbers: Iterable[str]) -> None:
        self._keys.update([key_of(number) for number in numbers])

    def check(self, tool: Tool, arguments: dict[str, Any]) -> None:
        for name in tool.arguments_from(Source.NUMBER):
            if name in arguments and not self._has_number(arguments[name]):
                raise BadCall("unverified_number", argument=name)
        if tool.asked_by and not cue(tool.asked_by).search(f"{self._said}\n{self._offered}"):
            raise BadCall("not_requested")
        for name in tool.arguments_from(Source.WORDS):
            if name in arguments and not self._rests_on_words(arguments[name]):
                raise BadCall("unverified_words", argument=name)

    def _has_number(self, number: str) -> bool:
        key = key_of(number)
        if key in self._keys:
            return True
        if not 0 < len(key) <= 64:
            return False
        spaced = r"\s?".join(map(re.escape, key))
        return bool(re.search(rf"(?<![0-9]){spaced}(?![0-9])", self._said, re.IGNORECASE))

    def _rests_on_words(self, text: str) -> bool:
        """It may reword the trouble and add a little, but never add a trouble or a figure."""
        text = _RECORD_NUMBER.sub(lambda match: " " if key_of(match[0]) in self._keys else match[0], text)
        complaints, words = _gist(text)
        complaints_said, _ = _gist(self._said)
        unsaid = words - content_words(self._said)
        if complaints - complaints_said or any(word.isdigit() for word in unsaid):
            return False
        weight = len(words) + _COMPLAINT_WEIGHT * len(complaints)
        return weight > 0 and 1 - len(unsaid) / weight >= _SHARE_IN_OWN_WORDS


def _gist(text: str) -> tuple[set[str], set[str]]:
    """The kinds of trouble that the text names, in any wording, and its other content words."""
    kinds = {kind for kind, pattern in _complaints().items() if pattern.search(text)}
    for kind in sorted(kinds):
        text = _complaints()[kind].sub(" ", text)
    return kinds, content_words(text)


@cache
def _complaints() -> dict[str, re.Pattern[str]]:
    wordings: dict[str, list[str]] = load("synonyms")["complaints"]
    return {
        kind: re.compile(rf"{chinese}|\b(?:{english})[a-z]*", re.IGNORECASE | re.ASCII)
        for kind, (chinese, english) in wordings.items()
    }


def content_words(text: str) -> set[str]:
    """Word stems and Chinese characters, less those that any request has: "I want a refund" has none."""
    text = cue("filler").sub(" ", unicodedata.normalize("NFKC", text).lower())
    words = re.findall(r"[一-鿿]|[^\W\d_一-鿿]+|\d+", text)
    return {
        word if word.isdigit() else re.sub("(?<=...)(ing|ed|en|es|e|s)$", "", word)[:_STEM_LENGTH]
        for word in words
    }
