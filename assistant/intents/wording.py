"""Reduce the many ways of typing a message to one."""

import re

from prompts.spelling import simplified

HAN = "\u4e00-\u9fff"

# People state what they want as they open or close a long message; its middle is the story.
_KEPT_AT_EACH_END = 300

_APOSTROPHE = re.compile(r"['’‘`]")
# 退不退 and 到没到 ask a question, and must not read as 不退 and 没到. 不退不退 only insists.
_EITHER_WAY = re.compile(f"(?<![不没])([{HAN}])[不没]\\1")
_STRETCHED_LETTER = re.compile(r"([a-z])\1{2,}")
# What a number looks like says nothing about the request, unless its prefix is one of Deskhand's own.
_STAND_INS = (
    (re.compile(r"\[(?:phone|email|address|name)_\d+\]|[\w.+-]{1,64}@[a-z0-9.-]+", re.ASCII), " xcontact "),
    (re.compile(r"(?<![a-z0-9])wo-?\d{3,}"), " xticket "),
    (re.compile(r"(?<![a-z0-9])rf-?\d{3,}"), " xrefund "),
    (
        re.compile(r"(?<![a-z0-9])(?:\d?[a-z]{1,4}-?)?\d{3}(?:-?[a-z]{0,2}\d)+(?:[a-z]{1,2}(?![a-z]))?"),
        " xnumber ",
    ),
    (re.compile(r"\d+(?:\.\d+)?"), " 0 "),
)
_TOKEN = re.compile(rf"[{HAN}]|[a-z]+|[0?]|[,.!;。\n]+")


def tokenize(text: str) -> list[str]:
    """Split text into lower-case words, Simplified characters, "?", and "," for any other pause."""
    if len(text) > 2 * _KEPT_AT_EACH_END:
        text = f"{text[:_KEPT_AT_EACH_END]}\n{text[-_KEPT_AT_EACH_END:]}"
    text = simplified(_APOSTROPHE.sub("", text)).casefold()
    text = _EITHER_WAY.sub(r"是否\1", text)
    for pattern, stand_in in _STAND_INS:
        text = pattern.sub(stand_in, text)

    tokens: list[str] = []
    for token in _TOKEN.findall(_STRETCHED_LETTER.sub(r"\1\1", text)):
        if token.isalnum():
            tokens.append(token)
        elif tokens and tokens[-1].isalnum():
            tokens.append("?" if token == "?" else ",")
    return tokens[:-1] if tokens[-1:] == [","] else tokens
