"""Cells that hold text or identifiers, and undoing what spreadsheets do to them."""

import re
import unicodedata

from db.numbers import key_of
from db.transfer.aliases import word_list
from db.transfer.report import BadValue, quoted

MAX_CELL = 32_000  # just under what Excel holds
MAX_NAME = 500  # names and numbers are indexed, and PostgreSQL limits an index entry's size
EXCEL_DIGITS = 15

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|(?:['`]|No[:：])+\s*(.*)""", re.DOTALL)
_EXPONENT = re.compile(r"\d(?:[.,]\d+E\+?|E\+)\d+|\d{16,}[.,]0+", re.IGNORECASE)
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+|\d{1,3}(?:\.\d{3}){3,}")
_SPACED = re.compile(r"\d{1,3}(?:\s\d{3})+")
_WHOLE = re.compile(r"(\d+)[.,]0")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|#+)")
_FROM_THE_SOURCE = "Export the file again from its source, and keep this column formatted as text"


def tidy(text: str) -> str:
    """One spelling for text that looks the same. Empty if the cell stands for nothing."""
    if not text.isprintable():
        text = _CONTROLS.sub("", text).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    text = unicodedata.normalize("NFC", text).strip()
    return "" if text in word_list("empty") else text


def escape_formula(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return tidy(text[1:]) if text.startswith("'") and _FORMULA.match(text) else text


def within(limit: int, text: str) -> str:
    if len(text) > limit:
        raise BadValue(f"the cell has {len(text):,} characters, over the limit of {limit:,}", "Shorten it")
    return text


def read_number(text: str) -> str | None:
    """An identifier or a phone number, without the marks that exports add to protect it from Excel."""
    if within(MAX_NAME, text).isascii() and text.isalnum():
        return text
    if marked := _KEPT_AS_TEXT.fullmatch(text):
        text = (marked[1] or marked[2] or "").strip()
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise BadValue(f"{quoted(text)} is a spreadsheet error", "Put the real value in the cell")
    if _EXPONENT.fullmatch(text):
        raise BadValue(
            f"{quoted(text)} has been rounded by a spreadsheet, so digits are lost", _FROM_THE_SOURCE
        )
    if _GROUPED.fullmatch(text):
        raise BadValue(f"{quoted(text)} has been formatted as a quantity", _FROM_THE_SOURCE)
    if _SPACED.fullmatch(text):
        return "".join(text.split())
    if whole := _WHOLE.fullmatch(text):
        return whole[1]
    return text if key_of(text) else None


def looks_rounded(number: str) -> bool:
    """Excel turns digits past the fifteenth into zeros. One real number in a thousand looks the same."""
    return len(number) >= EXCEL_DIGITS + 3 and number.isdigit() and not number[EXCEL_DIGITS:].strip("0")


def read_customer_id(text: str) -> str | None:
    """None for a masked or stand-in id, which many people share."""
    number = read_number(text)
    return None if not number or "**" in number or number.casefold() in word_list("nobody") else number


def identifies(email: str | None) -> bool:
    return bool(email and "*" not in email and re.fullmatch(r"[^@\s]+@[^@\s]+", email))
