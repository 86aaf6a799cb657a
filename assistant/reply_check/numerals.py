"""Numbers in digits, in Chinese characters or in English words."""

import re
from decimal import Decimal

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH = dict(zip(f"{_ONES} {_TENS}".split(), [*range(20), *range(20, 100, 10)], strict=True))
_DIGITS = _ENGLISH | {each: value for value, each in enumerate("零一二三四五六七八九")} | {"两": 2}
_SCALES = {"十": 10, "百": 100, "千": 1000, "hundred": 100, "thousand": 1000, "万": 10_000}
_WORD = "|".join([*sorted(_ENGLISH, key=len, reverse=True), "hundred", "thousand"])

DIGITS = r"(?<![\d.])\d{1,12}+(?:,\d{3}(?!\d)){0,4}+(?:\.\d{1,4}+)?+(?!\d)"
NUMERAL = rf"(?:{DIGITS}|[零一二两三四五六七八九十百千万]{{1,9}}+|\b(?:{_WORD})(?:[ -](?:{_WORD})){{0,4}}\b)"


def value_of(numeral: str) -> Decimal:
    if numeral[0].isdecimal():
        return Decimal(numeral.replace(",", ""))
    total = pending = 0
    for word in re.findall(r"[a-z]+|[^\s-]", numeral):
        if word not in _SCALES:
            pending += _DIGITS[word]
        elif _SCALES[word] > total > 0:
            total, pending = (total + pending) * _SCALES[word], 0
        else:
            total, pending = total + (pending or 1) * _SCALES[word], 0
    return Decimal(total + pending)
