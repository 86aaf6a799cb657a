"""Record numbers and phone numbers, spelled one way so that any way of typing them matches."""

import re
import unicodedata

from db.refusal import Refusal

_PHONE_DIGITS_COMPARED = 10


def key_of(number: str) -> str:
    """`＃w 4817420` and `W4817420` have the same key."""
    return "".join(unicodedata.normalize("NFKC", number).split()).upper().lstrip("#")


def phone_key_of(phone: str) -> str | None:
    """The last ten digits, which drops a country code. None for a phone that the shop masked."""
    phone = unicodedata.normalize("NFKC", phone)
    digits = re.sub(r"[^0-9]", "", phone)
    return digits[-_PHONE_DIGITS_COMPARED:] if len(digits) >= 7 and "*" not in phone else None


def tracking_number(typed: str) -> str:
    """A parcel's number as someone typed it, tidied."""
    if re.fullmatch(r"(?=.*\d)[A-Z0-9-]{6,40}", key := key_of(typed)):
        return key
    raise Refusal("bad_tracking_no")
