"""How expectations are written: `weather|delay` for a text, `query_logistics order_no=A1` for a call."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from prompts.spelling import simplified

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
# A figure on its own: not part of a record number, a date or a time.
_FIGURE = re.compile(
    r"(?<![A-Za-z\d.:/])(?<!\d{4}-)(?<!-\d\d-)\d+(?:,\d{3})*(?:\.\d+)?(?![A-Za-z\d]|:\d|-\d\d-)"
)


def mentions(text: str, wanted: str) -> bool:
    """Whether the text has any of the wordings. 68.5 matches $68.50; "paid" does not match "unpaid"."""
    text = _folded(text)
    return any(_has(text, _folded(wording).strip()) for wording in wanted.split("|"))


def check_wordings(wanted: str) -> str:
    if not all(wording.strip() for wording in wanted.split("|")):
        raise ValueError(f"“{wanted}” has an empty wording, which anything would match")
    return wanted


@dataclass(frozen=True)
class Pattern:
    """A tool call or a changed row: any of these names, with fields that mention these values."""

    names: tuple[str, ...]
    fields: Mapping[str, str]

    @classmethod
    def parse(cls, text: object) -> Self:
        head, *pairs = (shlex.split(text) if isinstance(text, str) else None) or [""]
        if not head or not all("=" in pair for pair in pairs):
            raise ValueError(
                "write a name, then field=value pairs, with quotes around a value that has spaces"
            )
        fields = dict(pair.split("=", 1) for pair in pairs)
        return cls(tuple(head.split("|")), {name: check_wordings(value) for name, value in fields.items()})

    def fits(self, *rows: Mapping[str, object]) -> bool:
        """Whether each field has its value in at least one of the rows."""
        return all(
            any(row.get(name) is not None and mentions(str(row[name]), wanted) for row in rows)
            for name, wanted in self.fields.items()
        )

    def __str__(self) -> str:
        return " ".join(["|".join(self.names), *(f"{name}={value}" for name, value in self.fields.items())])


def _has(text: str, wording: str) -> bool:
    if _NUMBER.fullmatch(wording):
        return any(Decimal(each.replace(",", "")) == Decimal(wording) for each in _FIGURE.findall(text))
    starts_a_word = r"(?<![a-z])" if re.match(r"(?!n't)[a-z]", wording) else ""
    return bool(re.search(starts_a_word + re.escape(wording), text))


def _folded(text: str) -> str:
    return simplified(text).casefold().replace("’", "'")
