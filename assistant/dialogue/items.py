"""Matches "the kettle" or 那个水壶 to the lines of an order."""

import re
from collections.abc import Sequence
from functools import lru_cache

from db.tables import Order, OrderLine
from prompts import cue
from prompts.spelling import simplified

_COUNTS = dict(zip("一两二三四五", (1, 2, 2, 3, 4, 5), strict=True)) | {
    word: count for count, word in enumerate(("one", "two", "three", "four", "five"), start=1)
}
_COUNT = re.compile(
    r"([一两二三四五]|\d{1,3}) ?(?:[个只台套把条块]|件(?!套))"
    r"|\b(one|two|three|four|five|\d{1,3})(?: (?=[a-z])|$)",
    re.IGNORECASE | re.ASCII,
)
_FOLLOWING_NAME = re.compile(r"^(?:(?:of |the |my |those )*[a-z]+(?: [a-z]+)?|.{0,8})", re.IGNORECASE)
_LONGEST_PLAIN_NAME = 12  # past this, a name is a string of selling points and its ending means nothing


def orders_named(text: str, orders: Sequence[Order]) -> list[Order]:
    """The orders whose items match the text best."""
    said = _said(text)
    scores = [max((len(said & _name(line.item)) for line in order.lines), default=0) for order in orders]
    return [order for order, score in zip(orders, scores, strict=True) if score and score == max(scores)]


def lines_named(text: str, order: Order) -> list[OrderLine]:
    """Each line that the text names. "Water bottle" names the bottle, and not also the water filter."""
    said = _said(text)
    shared = [(line, said & _name(line.item)) for line in order.lines]
    return [line for line, terms in shared if terms and not any(terms < others for _, others in shared)]


def quantity_named(text: str, line: OrderLine | None = None) -> int | None:
    """The count just before the item's name, as in "one of the mugs" or 一个杯子. With no line, any count."""
    for match in _COUNT.finditer(text):
        following = _FOLLOWING_NAME.findall(text[match.end() :])[0]
        if line is None or _said(following) & _name(line.item):
            word = (match[1] or match[2]).lower()
            return _COUNTS.get(word) or int(word) or None
    return None


def _said(text: str) -> frozenset[str]:
    return _terms(text) | set(_plain(text))


@lru_cache(maxsize=4096)
def _name(item: str | None) -> frozenset[str]:
    """People say 杯子 or 那个杯 for a 马克杯: the last character of a Chinese name is its kind."""
    name = re.sub("[两三四五六]件套$", "", _plain(item or "").strip())
    has_kind = len(name) <= _LONGEST_PLAIN_NAME and re.search("[一-鿿](?<![器机子品件套包])$", name)
    return _terms(item or "") | ({name[-1]} if has_kind else set())


def _terms(text: str) -> frozenset[str]:
    """English words in the singular, and pairs of Chinese characters."""
    text = _plain(text)
    words = {word.removesuffix("s") for word in re.findall(r"[a-z][a-z0-9]{2,}", text)}
    pairs = {run[at : at + 2] for run in re.findall("[一-鿿]+", text) for at in range(len(run) - 1)}
    return frozenset(words | pairs)


def _plain(text: str) -> str:
    return cue("not_an_item").sub(" ", simplified(text).lower())
