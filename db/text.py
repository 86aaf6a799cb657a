"""Making what comes from outside into text that a database takes."""

import re


def storable(text: str) -> str:
    """Without NUL and lone surrogates."""
    return re.sub("[\0\ud800-\udfff]", "", text)


def encoding_of(sample: bytes, among: list[str]) -> str:
    import chardet  # slow to load, and only an import needs it

    return chardet.detect(sample, include_encodings=among, no_match_encoding="utf-8")["encoding"] or "utf-8"
