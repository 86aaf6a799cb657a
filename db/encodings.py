"""Which encoding an imported file was saved in."""


def encoding_of(sample: bytes, among: list[str]) -> str:
    import chardet  # slow to load, and only an import needs it

    return chardet.detect(sample, include_encodings=among, no_match_encoding="utf-8")["encoding"] or "utf-8"
