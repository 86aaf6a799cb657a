"""What isn't prose: Markdown to strip, markup and links to refuse, and calls printed as text."""

import json
import re
from collections.abc import Iterator
from typing import Any

_MAX_SCANNED = 20_000
_MAX_ATTEMPTS = 32

# These could hide a link from the check. A joiner stays unless it touches a letter, since emoji need it.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
    r"|(?<=[\w.])\u200d++"
)
_RULE = re.compile(r"[\s|:]*+(?:[-*_=]{3}[-*_=\s|:]*+|```)")
_LINE_MARK = re.compile(r"^(?:#{1,6} +|> +)")
_EMPHASIS = re.compile(r"`|~~|(?<![\d ])\*+|\*+(?![\d ])|\*{2,}|^\*|(?<![^\W_])_++|(?<!_)_++(?![^\W_])")
_MARKDOWN_LINK = re.compile(r"(?<!!)\[([^\[\]]*+)\]\(((?:https?://|mailto:|www\.)[^()\s]*+)\)")
_MARKUP = re.compile(
    r"<[/|!?]?[a-z|]|[{}]|\[\s*\"|\"\w++\"\s*:\s*(?:\"|true|false|null)|^json$"
    r"|\bsuccess\s*[:=]\s*(?:true|false)"
    r"|\[/?(?:tool_|inst\b|your |insert |customer |order |tracking |date\]|name\])"
    r"|(?<![a-z0-9_\[@./-])(?:[a-z]++_)++[a-z0-9]++\"?\s*[:=(]|(?<![a-z])(?:query|submit|create|transfer)_[a-z]"
)
_IMAGE_OR_TARGET = re.compile(r"!\[|\]\((?=[^()\s]*+\))[^()\s]*?[/.:]|\]:\s*+\S*/")
_PATH = r"[^\s<>\"'()\[\]、。,一-鿿]"
_LINK = re.compile(
    rf"(?<![a-z0-9])(?:[a-z]++://|(?:mailto|data|javascript|tel):(?=\S)){_PATH}*+"
    rf"|(?<![a-z0-9-])(?<![a-z0-9-]\.)(?:[a-z0-9.+_-]{{1,64}}+@)?(?:[a-z0-9-]++(?:\.|\[\.\]))+"
    rf"(?:[a-z]{{2,}}+|(?<=\d\.)\d++(?=[/:]\w*[a-z]))(?:[/?#:]{_PATH}*+)?"
    r"|(?<![\d.])(?:\d{1,3}\.){3}\d{1,3}|[一-鿿]\.(?:com|cn|net|中国)"
)
_XML_CALL = re.compile(r"<function=(\w++)>|invoke name=\"(\w++)\">")
_XML_ARGUMENT = re.compile(r"parameter(?:=| name=\")(\w++)[^<>]{0,40}>([^<]*+)<")


def plain(sentence: str) -> str:
    """The sentence as the page should show it. Nothing, for a rule or a fence."""
    text = _INVISIBLE.sub("", sentence)
    body = text.lstrip()
    if not body or _RULE.fullmatch(body):
        return ""
    spacing = text[: len(text) - len(body)]
    body = re.sub(r"^\* ", "- ", _LINE_MARK.sub("", body))
    body = _MARKDOWN_LINK.sub(lambda link: link[2] if link[1] == link[2] else f"{link[1]} ({link[2]})", body)
    return spacing + _EMPHASIS.sub("", body)


def has_markup(text: str) -> bool:
    return bool(_MARKUP.search(text))


def has_image_or_hidden_link(text: str) -> bool:
    return bool(_IMAGE_OR_TARGET.search(text))


def links_in(text: str) -> set[str]:
    """URLs, bare domains and e-mail addresses."""
    return {link[0].rstrip(".!?:;/").removeprefix("mailto:") for link in _LINK.finditer(text)}


def leaked_calls(text: str) -> list[tuple[str, str]]:
    """The name and JSON arguments of each call that a model printed instead of making."""
    text = text.rpartition("</think>")[2].partition("<think>")[0][:_MAX_SCANNED]
    calls = [call for value in _json_objects(text) for call in _calls_in(value)] or _xml_calls(text)
    return list(dict.fromkeys(calls))


def _json_objects(text: str) -> Iterator[dict[str, Any]]:
    decoder, position = json.JSONDecoder(), 0
    for _ in range(_MAX_ATTEMPTS):
        if (start := text.find("{", position)) < 0:
            return
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            position = start + 1
        else:
            yield value


def _calls_in(value: dict[str, Any]) -> Iterator[tuple[str, str]]:
    listed = value.get("tool_calls")
    for entry in listed if isinstance(listed, list) else [value]:
        call = entry.get("function", entry) if isinstance(entry, dict) else None
        if not isinstance(call, dict) or not isinstance(name := call.get("name"), str):
            continue
        arguments = call.get("arguments", call.get("parameters", {} if len(call) == 1 else None))
        if re.fullmatch(r"\w+", name, re.ASCII) and isinstance(arguments, dict | str):
            yield name, arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def _xml_calls(text: str) -> list[tuple[str, str]]:
    """Qwen's `<function=…>` and DeepSeek's `invoke name="…"`, with a tag for each argument."""
    _, *pieces = _XML_CALL.split(text)
    calls = []
    for qwen, deepseek, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        arguments = {name: value.strip() for name, value in _XML_ARGUMENT.findall(body)}
        calls.append((qwen or deepseek, json.dumps(arguments, ensure_ascii=False)))
    return calls
