"""Checks that a model didn't make up a call's numbers, its reasons, or the request itself."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from db.numbers import key_of
from prompts import cue
from tools.arguments import BadCall
from tools.tool import Source, Tool

_SHARE_IN_OWN_WORDS = 0.6
_STEM_LENGTH = 5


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
        claimed, said = content_words(text), content_words(self._said)
        invented_figures = any(
            word.isdigit() and word not in said and word not in self._keys for word in claimed
        )
        return (
            bool(claimed)
            and not invented_figures
            and len(claimed & said) >= _SHARE_IN_OWN_WORDS * len(claimed)
        )


def content_words(text: str) -> set[str]:
    """Word stems and Chinese characters, less those that any request has: "I want a refund" has none."""
    text = cue("filler").sub(" ", unicodedata.normalize("NFKC", text).lower())
    words = re.findall(r"[一-鿿]|[^\W\d_一-鿿]+|\d+", text)
    return {
        word if word.isdigit() else re.sub("(?<=...)(ing|ed|en|es|e|s)$", "", word)[:_STEM_LENGTH]
        for word in words
    }
