"""Cuts a streamed reply into sentences, without the model's thinking."""

import re

_OPEN, _CLOSE = "<think>", "</think>"
_CLOSERS = r"""[)）"'”’」*_`]*+"""
# An ending counts only once the next character shows that nothing more belongs to it.
_MARK = re.compile(
    rf"""(?P<line>\n)|(?P<open>[“「]|(?<![A-Za-z0-9.!?。,])")|(?P<close>[”」"])"""
    rf"|(?:[。！？]++{_CLOSERS}(?=[\s\S])|(?<![.!?])[.!?]++{_CLOSERS}(?=\s))"
)
_MAY_END = re.compile(rf"[\n。！？]|[.!?]{_CLOSERS}\s")
_NOT_AN_END = re.compile(
    r"(?:\b(?:nos?|mrs?|ms|dr|st|ave|rd|apt|approx|est|vs|ref|qty|e\.g|i\.e|[ap]\.m|u\.s|[a-z]"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thu|thurs?|fri|sat|sun)"
    r"|^[\s#*]*\d{1,2})\.\**$",
    re.IGNORECASE | re.ASCII,
)


class WithoutThinking:
    def __init__(self) -> None:
        self._held = ""
        self._thinking = False

    def feed(self, fragment: str) -> str:
        text, shown, position = self._held + fragment, [], 0
        while True:
            tag = _CLOSE if self._thinking else _OPEN
            found = text.find(tag, position)
            end = found if found >= 0 else _start_of_partial(tag, text, position)
            if not self._thinking:
                shown.append(text[position:end])
            if found < 0:
                self._held = text[end:]
                return "".join(shown)
            position, self._thinking = found + len(tag), not self._thinking

    def finish(self) -> str:
        held, self._held = self._held, ""
        return "" if self._thinking else held


class Sentences:
    """Each sentence carries the spacing before it. A quotation stays whole, up to the end of its line."""

    def __init__(self) -> None:
        self._text = ""
        self._read = (0, False)  # how far it is known to hold no ending, and whether that is in a quotation

    def feed(self, fragment: str) -> list[str]:
        may_end = _MAY_END.search(self._text[-8:] + fragment)
        self._text += fragment
        sentences = []
        while may_end and (end := self._first_end()):
            sentences.append(self._text[:end])
            self._text, self._read = self._text[end:], (0, False)
        return sentences

    def finish(self) -> list[str]:
        rest, self._text = self._text, ""
        return [rest.rstrip()] if rest.strip() else []

    def _first_end(self) -> int | None:
        text, (start, is_quoting) = self._text, self._read
        for mark in _MARK.finditer(text, start or len(text) - len(text.lstrip())):
            if mark["line"]:
                return len(text[: mark.start()].rstrip())
            if mark["open"] or mark["close"]:
                is_quoting = bool(mark["open"]) and not (is_quoting and mark[0] == '"')
                continue
            stays_quoting = is_quoting and not re.search('["”」]', mark[0])
            if not stays_quoting and not _NOT_AN_END.search(text, max(0, mark.start() - 12), mark.end()):
                return mark.end()
            is_quoting = stays_quoting
            self._read = (mark.end(), is_quoting)
        return None


def _start_of_partial(tag: str, text: str, position: int) -> int:
    start = text.rfind("<", max(position, len(text) - len(tag)))
    return start if start >= 0 and tag.startswith(text[start:]) else len(text)
