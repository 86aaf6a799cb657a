"""Looking things up in aliases.toml."""

import re
import tomllib
import unicodedata
from collections.abc import Collection
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, TypeVar

from babel.numbers import is_currency

from db.transfer.kinds import Kind

Code = TypeVar("Code", bound=StrEnum)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(files("db.transfer").joinpath("aliases.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=1024)
def folded(words: str) -> str:
    return re.sub(r"[\s_\-.:*\ufeff]", "", unicodedata.normalize("NFKC", words)).casefold()


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(_table()[name])


@cache
def headings_for(kind: Kind, column: str) -> list[str]:
    """Folded, best first."""
    headings = _table()["headings"]
    aliases = [column, *headings[kind].get(column, []), *headings["shared"].get(column, [])]
    return [folded(alias) for alias in aliases]


def layout_for(kind: Kind, headings: Collection[str]) -> dict[str, str | None]:
    """What these folded headings mean, if they show which system wrote them."""
    return {
        folded(heading): column or None
        for layout in _table()["layouts"]
        if layout["kind"] == kind and any(folded(sign) in headings for sign in layout["signs"])
        for heading, column in layout["headings"].items()
    }


def code_for(codes: type[Code], wording: str) -> Code | None:
    value = _values(codes).get(folded(wording))
    return codes(value) if value else None


@cache
def _values(codes: type[StrEnum]) -> dict[str, str]:
    aliases = _table()["values"][codes.__name__]
    return {folded(word): code.value for code in codes for word in [code.value, *aliases.get(code, [])]}


@lru_cache(maxsize=256)
def currencies_for(sign: str) -> tuple[str, ...]:
    """Every currency that a code, symbol or name may mean."""
    sign = unicodedata.normalize("NFKC", sign).strip().upper()
    return tuple(_table()["currencies"].get(sign, [sign] if is_currency(sign) else []))
