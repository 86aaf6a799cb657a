"""Record numbers in a message. Imported ones have any shape, so candidates are looked up, not matched."""

import re
from dataclasses import dataclass

from db.lookup import Reference, resolve_keys
from db.numbers import key_of
from db.principals import Staff
from db.records import Records
from prompts import cue
from tools.privacy.patterns import find_by_shape, find_emails

_MAX_TOKENS = 40
_TOKEN = re.compile(r"#?[A-Za-z0-9](?:[A-Za-z0-9_-]|[./](?=\d))*")
_DATE_OR_AMOUNT = re.compile(r"\d{1,4}[-/.]\d{1,2}(?:[-/.]\d{1,4})?|\d+\.\d+")
_UNIT_FOLLOWS = re.compile(r" ?(?:元|块|个|件|天|年|月|日|号|室|升|days?\b|dollars?\b|yuan\b|items?\b|of\b)")


@dataclass(frozen=True)
class Mention:
    """A number as it was typed, and the records in scope that have it: none, if it is unknown."""

    typed: str
    references: tuple[Reference, ...]


def find_mentions(records: Records, text: str) -> list[Mention]:
    tokens = [match for match in _TOKEN.finditer(text) if _could_be_number(match)][:_MAX_TOKENS]
    spellings = [_spellings(token) for token in tokens]
    found = resolve_keys(records.session, records.principal, {key for keys in spellings for key in keys})
    mentions = []
    for token, keys in zip(tokens, spellings, strict=True):
        key = next((key for key in keys if any(each.key == key for each in found)), None)
        if not key and (ending := _orders_ending_in(records, token)):
            mentions.append(Mention(token.group(), ending))
        elif key or _looks_like_number(token):
            typed = token.group().rstrip("-_")
            mentions.append(Mention(typed, tuple(each for each in found if each.key == key)))
    return list(dict.fromkeys(mentions))


def _orders_ending_in(records: Records, token: re.Match[str]) -> tuple[Reference, ...]:
    """The one order that "ending in 5773" means, if there is just one."""
    if isinstance(records.principal, Staff) or not cue("last_digits_follow").search(_before(token)):
        return ()
    found = [order for order in records.orders() if order.key.endswith(token.group())]
    return (Reference("order", found[0].order_no, found[0].key),) if len(found) == 1 else ()


def _before(token: re.Match[str]) -> str:
    return token.string[max(token.start() - 24, 0) : token.start()]


def _is_introduced(token: re.Match[str]) -> bool:
    return token.group().startswith("#") or bool(cue("introduces_number").search(_before(token)))


def _could_be_number(token: re.Match[str]) -> bool:
    """ "2 mugs" must not mean ticket 2, and "¥1001" must not mean order 1001."""
    typed = token.group()
    if len(typed) > 64 or _before(token).endswith(("$", "¥", "€", "£")):
        return False
    if not re.search(r"\d", typed):
        return len(typed) >= 6 and (typed.isupper() or _is_introduced(token))
    if len(typed) < 6 and _UNIT_FOLLOWS.match(token.string, token.end()):
        return _is_introduced(token) and token.string[token.end() :].startswith("号")
    return len(typed) >= 3 or _is_introduced(token)


def _spellings(token: re.Match[str]) -> list[str]:
    """Likeliest first: with the prefix that a space cut off, as typed, and without a word glued on."""
    key = key_of(token.group()).rstrip("-_")
    prefix = re.search(r"\b([A-Za-z]{1,4})[ -]$", _before(token), re.ASCII)
    joined = [prefix[1].upper() + key] if prefix else []
    unglued = re.sub(r"^(?:ORDER|TICKET|NO)[._-]?", "", key)
    return list(dict.fromkeys([*joined, key, unglued, key.replace("-", "")]))


def _looks_like_number(token: re.Match[str]) -> bool:
    """Whether a token that matches no record was still meant as one, and deserves a "not found"."""
    typed = token.group()
    digits = sum(char.isdigit() for char in typed)
    if _DATE_OR_AMOUNT.fullmatch(typed) or digits < 3:
        return False
    shapes = (*find_emails(token.string), *find_by_shape(token.string))
    spans = [span for span in shapes if span.start < token.end() and token.start() < span.end]
    if any(span.end - span.start > len(typed) for span in spans):
        return False  # a piece of an e-mail address or a spaced number, which on its own would go unmasked
    is_personal = any(span.kind != "number" for span in spans)
    if _is_introduced(token):
        return not (is_personal and re.search(r"电话|手机|证|卡|phone|card", _before(token)))
    return digits >= 6 and not is_personal
