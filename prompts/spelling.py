"""The one spelling in which cues, examples and synonyms are written."""

import re
import unicodedata
from functools import cache

from opencc import OpenCC

_HAN_RUN = re.compile("[\u3400-\u9fff]+")


def simplified(text: str) -> str:
    """Half-width, and in Simplified Chinese."""
    return _HAN_RUN.sub(lambda run: _converter().convert(run[0]), unicodedata.normalize("NFKC", text))


@cache
def _converter() -> OpenCC:
    return OpenCC("t2s")
