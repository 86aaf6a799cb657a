"""Matches "the kettle" or 那个水壶 to the lines of an order."""

import re
from collections.abc import Sequence
from functools import lru_cache

from assistant.reading.text import simplified
from db.tables import Order, OrderLine
from prompts import cue

_COUNTS = {
    "一": 1,
    "两": 2,
    "二": 2,
    "三": 3,
    "四": 4,
    "五": 5,
    "one": 1,
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
}
_COUNT = re.compile(
    r"([一两二三四五]|\d{1,3}) ?[个件只台套把]|\b(one|two|three|four|five|\d{1,3}) (?=[a-z])", re.I | re.A
)


def orders_named(text: str, orders: Sequence[Order]) -> list[Order]:
    """The orders whose items match the text best."""
    said = _terms(text)
    scores = [
        max((len(said & _terms(line.item or "")) for line in order.lines), default=0) for order in orders
    ]
    return [order for order, score in zip(orders, scores, strict=True) if score and score == max(scores)]


def lines_named(text: str, order: Order) -> list[OrderLine]:
    """Each line that the text names. "Water bottle" names the bottle, and not also the water filter."""
    said = _terms(text)
    shared = [(line, said & _terms(line.item or "")) for line in order.lines]
    return [line for line, terms in shared if terms and not any(terms < others for _, others in shared)]


def quantity_named(text: str, line: OrderLine) -> int | None:
    """The count just before the item's name, as in "one of the mugs" or 一个杯子."""
    for match in _COUNT.finditer(text):
        following = text[match.end() : match.end() + (8 if match[1] else 24)]
        if _terms(following) & _terms(line.item or ""):
            word = (match[1] or match[2]).lower()
            return _COUNTS.get(word) or int(word) or None
    return None


@lru_cache(maxsize=4096)
def _terms(text: str) -> frozenset[str]:
    """English words in the singular, and pairs of Chinese characters."""
    text = cue("not_an_item").sub(" ", simplified(text).lower())
    words = {word.removesuffix("s") for word in re.findall(r"[a-z][a-z0-9]{2,}", text)}
    pairs = {run[at : at + 2] for run in re.findall("[一-鿿]+", text) for at in range(len(run) - 1)}
    # People say 杯子 for a 马克杯: a name's last character is its kind.
    kinds = {f"{run[-1]}子" for run in re.findall("[一-鿿]{3,}", text)}
    return frozenset(words | pairs | kinds)
