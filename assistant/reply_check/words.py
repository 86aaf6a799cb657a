"""The word lists of `prompts/reply_check.toml`, as patterns over folded text."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any

import prompts

HAN = re.compile("[一-鿿]+")

_VARIANTS = re.compile("[’‘“”「」–‑−〜]")
_PLAIN = dict(zip("’‘“”「」–‑−〜", '\'\'""""---~', strict=True))


def fold(text: str) -> str:
    """One spelling for matching: lower case, half width, straight quotes."""
    return _VARIANTS.sub(lambda found: _PLAIN[found[0]], unicodedata.normalize("NFKC", text)).lower()


def table(name: str) -> dict[str, Any]:
    entries: dict[str, Any] = prompts.load("reply_check")[name]
    return entries


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile(_either(table("cues")[name]))


@cache
def lead_in(name: str) -> re.Pattern[str]:
    """A cue that counts only at the very end of the text searched."""
    return re.compile(rf"(?:{cue(name).pattern})[\s\"]*$")


def find(name: str, text: str, field: str = "words") -> Iterator[tuple[str, re.Match[str]]]:
    """Each place where `text` has the words of an entry in a table. The entry listed first wins."""
    for found in _any_entry(name, field).finditer(text):
        assert found.lastgroup
        yield found.lastgroup[3:], found


@cache
def _any_entry(name: str, field: str) -> re.Pattern[str]:
    return re.compile(_by_script({key: entry.get(field, []) for key, entry in table(name).items()}))


def _either(alternatives: list[str]) -> str:
    return _by_script({"": alternatives})


def _by_script(entries: dict[str, list[str]]) -> str:
    """English is tried only where a word starts, and Chinese only at a character, which keeps this quick."""
    scripts: dict[str, list[str]] = {"en": [], "zh": []}
    for key, alternatives in entries.items():
        for script, branches in scripts.items():
            if own := "|".join(each for each in alternatives if bool(HAN.search(each)) == (script == "zh")):
                # The empty group comes last so that `re` can skip a branch by its first letter.
                branches += [f"(?:{own})(?P<{script}_{key}>)" if key else own]
    english, chinese = ("|".join(branches) or "(?!)" for branches in scripts.values())
    return f"(?<![a-z])(?=[a-z])(?:{english})(?![a-z])|(?=[一-鿿])(?:{chinese})"
