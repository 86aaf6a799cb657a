"""Finds personal data in free text, by its shape or because a record says whose it is."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from db.numbers import phone_key_of


class Span(NamedTuple):
    start: int
    end: int
    kind: str


_EMAIL = re.compile(
    r"(?<![\w.+%'À-ž-])[\w.+%'À-ž-]++ ?@ ?(?:[a-z0-9-]{1,63}[.。]){1,8}[a-z]{2,}", re.I | re.ASCII
)

_AMOUNT = re.compile(r"(?<![\d.])\d{1,9}\.\d\d(?!\.?\d)")
_DATE = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d[-/.][01]?\d[-/.][0-3]?\d|[0-3]?\d[-/.][0-3]?\d[-/.]20\d\d)(?![\d-])"
)
_TIME = re.compile(r"(?<![\d-])[0-2]?\d:[0-5]\d(?::[0-5]\d)?(?!\d)")
_DIGIT_RUN = re.compile(
    r"(?:\+ ?)?(?:\((?=\d{1,4}\)))?\d(?:(?:[ \t()./·_-]{0,4}|\*{3,8})\d){6,}(?:[xX](?![a-zA-Z0-9]))?"
)
_CHINESE_MOBILE = re.compile(r"(?:86)?1[3-9]\d{9}")
_SAYS_PHONE = re.compile(
    r"(?:电话|電話|手机|手機|座机|联系|致电|phone|mobile|whatsapp|\b(?:tel|cell|call)\b)\D{0,12}$",
    re.I | re.ASCII,
)
_SAYS_ACCOUNT = re.compile(r"(?:身份证|证件|卡号|账号|card|account|ssn|iban|passport|\bid)[^\d]{0,12}$", re.I)
_DOCUMENT = re.compile(
    r"(?:护照|通行证|passport|licen[cs]e)[^\d]{0,12}?(?P<id>[a-z]{0,2}\d{6,9})(?!\d)"
    r"|(?P<card>(?-i:\b[A-Z]{2}\d\d(?: ?[A-Z]{4})(?: ?\d{2,4}){3,6}\b))",
    re.I | re.ASCII,
)

_PLACE = r"(?:(?![省市区區县縣镇成到为是在址至往去寄])[一-鿿])"
_UNIT = r"(?:[一-鿿]{0,10}?[A-Za-z0-9-]{1,6}(?:号楼|号院|栋|棟|幢|座|单元|层|楼|樓|室|号|號|房))"
_FLAT = r",? (?i:(?:suite|apt|apartment|unit|flat)\b\.? ?#?|#)(?=\w{0,3}\d|\w\b)\w{1,6}"
_STREET = re.compile(
    rf"{_PLACE}{{1,6}}(?:路|街|大道|巷|弄|胡同)[一-鿿]{{0,2}} ?"
    rf"(?:\d{{1,5}}|[一二三四五六七八九十百]{{1,5}})"
    rf" ?[号號弄](?:{_UNIT}{{1,5}}(?:\d{{3,4}}(?!\d))?)?"
    rf"|{_PLACE}{{1,6}}(?:小区|花园|家园|公寓|大厦|村|苑){_UNIT}{{1,5}}(?:\d{{3,4}}(?!\d))?"
    rf"|{_PLACE}{{2,8}}(?:[东南西北一二三四五六七八九]区)?(?=[A-Za-z0-9]{{1,4}}(?:号楼|栋|棟|幢|单元))"
    rf"{_UNIT}{{1,5}}(?:\d{{3,4}}(?!\d))?"
    rf"|(?<![\w$¥.,#-])\d{{1,5}} [A-Za-z]{{3,20}}(?: [A-Za-z]{{2,20}})?{_FLAT}"
    r"|(?<![\w$¥.,#-])\d{1,5}[A-Za-z]? "
    r"(?:(?!(?i:the|on|in|at|a|my|to|of|its|this|that) )[A-Za-z0-9.'-]{1,20} ){1,4}"
    r"(?:(?i:street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|terrace|highway|parkway)"
    r"|Drive|Dr|Way|Court|Ct|Place|Pl|Close|Square|Circle|Crescent|Broadway"
    r"|(?:drive|dr|way|court|ct|place|close|square|circle|crescent)(?=,|$))\b"
    rf"(?:{_FLAT})?",
    re.ASCII,
)
_INTRODUCED_NAME = re.compile(
    r"(?:(?:签收人|收件人|收货人|联系人|姓名)(?:[: ]+|是|改成|改为)"
    r"|收[件货]人(?=[一-鿿]{2,3}(?![一-鿿]))|我叫|我的名字是)"
    r"(?P<name>(?![是你他她它谁了的过个啥不没错写]|本人|什么|电话|手机|地址|信息|姓名|名字|快递|师傅)[一-鿿]{2,3})"
    r"|(?i:my name is|signed (?:for )?by|recipient:|attn:?) (?P<latin>[A-Z][a-z'-]+(?: [A-Z][a-z'-]+){0,2})"
)
_INTRODUCES_SELF = r"(?i:(?<=i'm )|(?<=i am )|(?<=this is )|(?<=name is )|(?<=name's ))"
_REGION = re.compile(r"^(?:[^\d路街道]{1,7}?[省市区县])+")


def find_emails(text: str) -> Iterator[Span]:
    if "@" in text:
        yield from (Span(*match.span(), "email") for match in _EMAIL.finditer(text))


def find_by_shape(text: str, phone_keys: Collection[str] = ()) -> Iterator[Span]:
    """`phone_keys` are phones on record, which count whatever their length."""
    for match in _INTRODUCED_NAME.finditer(text):
        yield Span(*match.span(str(match.lastgroup)), "name")
    yield from (Span(*match.span(), "address") for match in _STREET.finditer(text))
    for match in _DOCUMENT.finditer(text):
        yield Span(*match.span(str(match.lastgroup)), str(match.lastgroup))
    for harmless in (_DATE, _TIME, _AMOUNT):
        text = blank_out(harmless, text)
    for match in _DIGIT_RUN.finditer(text):
        if phone_key_of(match.group()) in phone_keys:
            yield Span(*match.span(), "phone")
        elif kind := _kind_of_number(match.group(), text[max(match.start() - 24, 0) : match.start()]):
            yield Span(*match.span(), kind)


def find_known(text: str, value: str, kind: str) -> Iterator[Span]:
    """In any case, and with the gaps that an account name has: `james_li_5688` names James Li."""
    pattern = "(?i:" + r"[\s_.-]{0,3}".join(map(re.escape, value.split())) + ")"
    if is_lone_word(value):  # case matters, or a customer called Will would lose every "will"
        pattern = f"(?:{value}|{value.upper()}|{_INTRODUCES_SELF}{pattern})"
    for match in re.finditer(standing_alone(value, pattern), text):
        yield Span(*match.span(), kind)


def is_lone_word(value: str) -> bool:
    return value.isascii() and value.isalpha()


def standing_alone(value: str, pattern: str) -> str:
    """`pattern`, but not where `value` would be only part of a longer word or number."""

    def like(edge: str) -> str:
        return "[0-9]" if edge.isdigit() else "[A-Za-z]" if is_lone_word(edge) else "(?!)"

    return f"(?<!{like(value[0])}){pattern}(?!{like(value[-1])})"


def name_parts(name: str) -> set[str]:
    words = {word[0].upper() + word[1:] for word in name.split() if len(word) > 2}
    words |= {word.capitalize() for word in words}
    return {part for part in (name, *words) if len(part) > 1}


def name_candidates(text: str) -> set[str]:
    """Every stretch of the text that could be a name, to look up among the customers."""
    found = {
        run[start : start + length]
        for run in re.findall("[一-鿿]+", text)
        for length in (2, 3, 4)
        for start in range(len(run) - length + 1)
    }
    words = re.findall(r"[^\W\d_一-鿿]+(?:[-'](?!s\b)[^\W\d_一-鿿]+)?", text)
    latin = {" ".join(words[start : start + length]) for length in (2, 3) for start in range(len(words) - 1)}
    return found | latin | {each.title() for each in latin}


def address_parts(address: str) -> set[str]:
    """Carriers quote an address in pieces, with or without its province and city."""
    street = _REGION.sub("", address)
    pieces = [piece.strip() for piece in re.split(r"(?<=号)|,", street)]
    specific = [piece for piece in pieces if not piece.isascii() or re.search(r"\d", piece)]
    return {part for part in (address, street, *specific) if len(part) >= 4}


def blank_out(pattern: re.Pattern[str], text: str) -> str:
    """Hides matches from later searches without moving anything."""
    return pattern.sub(lambda match: "\0" * len(match.group()), text)


def _kind_of_number(run: str, before: str) -> str | None:
    digits = re.sub(r"\D", "", run)
    if _CHINESE_MOBILE.fullmatch(digits) or run.startswith("+"):
        return "phone"
    if re.fullmatch(r"\d{6}(?:19|20)\d{9,10}", digits) or re.fullmatch(r"\d{3}-\d\d-\d{4}", run):
        return "id"
    if _SAYS_PHONE.search(before):
        return "phone"
    if _SAYS_ACCOUNT.search(before):
        return "number"
    if run.isdigit() and re.search(r"[A-Z]$", before):
        return None  # the tail of a number such as SF1234567890
    if len(digits) >= 13:
        return "card" if len(digits) in (15, 16) else "number"
    if len(digits) == 12 and run.isdigit() and not run.startswith("0"):
        return None  # the commonest length of order and tracking numbers
    return "phone" if len(digits) >= 10 or re.fullmatch(r"\d{3}[*]{4}\d{4}|\d{3}-\d{4}", run) else None
