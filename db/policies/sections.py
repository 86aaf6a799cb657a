"""Cutting a Markdown or text page into sections of plain text, each short enough to quote."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

MAX_SECTION_CHARACTERS = 800

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE
)
_WRAPPED_LINE = re.compile(r"(?<=[a-z,])\n(?=[a-z])")
_CAPTION = re.compile(r"[^\n|。，；]{0,59}[^\n.!。！]")  # one short line that isn't a statement
_SENTENCE = re.compile(
    rf".{{1,{MAX_SECTION_CHARACTERS}}}?(?:[。！？\n]|[.!?] |\Z)|.{{{MAX_SECTION_CHARACTERS}}}", re.DOTALL
)
_HAN = re.compile(r"[\u3400-\u9fff]")


class Section(NamedTuple):
    title: str
    heading: str | None
    text: str
    language: str


class _Block(NamedTuple):
    text: str
    level: int = 0  # of a heading
    continues: bool = False  # a list or table belongs with what introduces it


def split_page(page: str, default_title: str) -> list[Section]:
    page = _FRONT_MATTER.sub("", "\n".join(page.splitlines()))
    blocks = [block for block in map(_block, SyntaxTreeNode(_MARKDOWN.parse(page)).children) if block.text]
    title = default_title
    levels = [block.level for block in blocks if block.level]
    if blocks and blocks[0].level and all(level > blocks[0].level for level in levels[1:]):
        title = blocks.pop(0).text
    parts = _by_heading(blocks) if any(block.level for block in blocks) else _by_paragraph(blocks)
    return [
        Section(title, heading, piece, _language_of(piece))
        for heading, text in parts
        for piece in _within_limit(text)
    ]


def _block(node: SyntaxTreeNode) -> _Block:
    text = _WRAPPED_LINE.sub(" ", _plain(node)).strip()
    return _Block(text, int(node.tag[1]) if node.type == "heading" else 0, node.tag in ("ul", "ol", "table"))


def _plain(node: SyntaxTreeNode) -> str:
    parts = [_plain(child) for child in node.children]
    match node.type:
        case "softbreak" | "hardbreak":
            return "\n"
        case "html_block" | "html_inline":
            return " " if node.content.startswith("<br") else html.unescape(_MARKUP.sub("", node.content))
        case "link":
            label, target = "".join(parts), str(node.attrs["href"]).removeprefix("mailto:")
            return f"{label} ({target})" if target != label and target.startswith("http") else label
        case "list_item":
            return f"{node.info + '.' if node.info else '-'} " + "\n".join(parts)
        case "tr":
            return " | ".join(parts)
        case "inline" | "strong" | "em":
            return "".join(parts)
        case _:
            return "\n".join(parts) if parts else node.token.content if node.token else ""


def _by_heading(blocks: Iterable[_Block]) -> Iterator[tuple[str | None, str]]:
    trail: list[_Block] = []
    sections: list[tuple[str | None, list[str]]] = [(None, [])]
    for block in blocks:
        if block.level:
            trail = [*(outer for outer in trail if outer.level < block.level), block]
            sections.append((" / ".join(heading.text for heading in trail), []))
        else:
            sections[-1][1].append(block.text)
    return ((heading, "\n".join(texts)) for heading, texts in sections)


def _by_paragraph(blocks: list[_Block]) -> Iterator[tuple[str | None, str]]:
    """A caption becomes the heading of the paragraph under it."""
    paragraphs: list[str] = []
    for block in blocks:
        if block.continues and paragraphs:
            paragraphs[-1] += "\n" + block.text
        else:
            paragraphs.append(block.text)
    if len(paragraphs) == 1:  # a page without blank lines has a paragraph to a line
        paragraphs = paragraphs[0].splitlines()
    captions: list[str] = []
    for paragraph in paragraphs:
        first_line, _, rest = paragraph.partition("\n")
        if _CAPTION.fullmatch(first_line):
            captions.append(first_line)
            paragraph = rest
        if paragraph:
            yield " / ".join(captions) or None, paragraph
            captions = []
    yield None, "\n".join(captions)


def _within_limit(text: str) -> list[str]:
    pieces = [""]
    for sentence in _SENTENCE.findall(text):
        if len(pieces[-1] + sentence) > MAX_SECTION_CHARACTERS:
            pieces.append("")
        pieces[-1] += sentence
    return [piece.strip() for piece in pieces if piece.strip()]


def _language_of(text: str) -> str:
    return "zh" if len(_HAN.findall(text)) > len(re.findall(r"[A-Za-z]+", text)) else "en"
