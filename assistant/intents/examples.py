"""Read the classifier's text files: a `[heading]`, then one entry on each line under it."""

import re
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from assistant.intents.intent import LEARNED, Intent

_FOLDER = files("prompts") / "examples"
_HEADING = re.compile(r"\[\s*([^\[\]]*?)\s*\]")


class ExamplesError(ValueError):
    """A file of examples can't be used. The message says where and why."""


class Example(NamedTuple):
    text: str
    intent: Intent


class Section(NamedTuple):
    heading: str
    line_number: int
    entries: list[str]


def shipped_files() -> list[Traversable]:
    found = (file for language in ("en", "zh") for file in (_FOLDER / language).iterdir())
    return sorted((file for file in found if file.name.endswith(".txt")), key=str)


def read_examples(file: Traversable) -> list[Example]:
    examples: list[Example] = []
    for heading, line_number, entries in _read_sections(file):
        if heading not in LEARNED:
            raise ExamplesError(
                f"{file}, line {line_number}: [{heading}] is not an intent. Use one of: {', '.join(LEARNED)}."
            )
        intent = Intent(heading)
        examples.extend(Example(text, intent) for text in entries)
    return examples


def read_concepts() -> dict[str, list[str]]:
    """Map each concept of the lexicon to the words and phrases that express it."""
    return {
        section.heading: [term.strip() for entry in section.entries for term in entry.split(",")]
        for section in _read_sections(_FOLDER / "concepts.txt")
    }


def _read_sections(file: Traversable) -> list[Section]:
    sections: list[Section] = []
    for number, line in _read_lines(file):
        if heading := _HEADING.fullmatch(line):
            sections.append(Section(heading[1].lower(), number, []))
        elif sections:
            sections[-1].entries.append(line)
        else:
            raise ExamplesError(
                f"{file}, line {number}: put a heading such as [logistics] above this example."
            )
    return sections


def _read_lines(file: Traversable) -> Iterator[tuple[int, str]]:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ExamplesError(f"{file} can't be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise ExamplesError(f"{file}, line {number}: this is not UTF-8. Save the file as UTF-8.") from error
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        # A comment's "#" stands alone, since an example may open with an order number such as #1001.
        if line and line.split()[0] != "#":
            yield number, line
