"""Importing policy pages. A page replaces the one with the same file name; other pages stay."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from db.database import Database, Session
from db.policies.sections import Section, split_page
from db.tables import PolicySection
from db.text import encoding_of

MAX_BYTES = 1_000_000  # in one import; the search index is built in memory
MAX_PAGES = 200

_SUFFIXES = (".md", ".markdown", ".txt")
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs", "cp1252"]


class InvalidPolicy(ValueError):
    """A page can't be imported. Nothing was changed."""


@dataclass(frozen=True)
class PolicyReport:
    """Counts of pages."""

    added: int
    changed: int
    unchanged: int


def import_policies(database: Database, path: Path, dry_run: bool = False) -> PolicyReport:
    """Imports a Markdown or text file, or every one under a folder: all of them, or none."""
    try:
        files = _find_pages(path)
        if sum(file.stat().st_size for file in files.values()) > MAX_BYTES:
            raise InvalidPolicy(f"{path} holds more than {MAX_BYTES:,} bytes, the limit for one import.")
        pages = {name: _read_page(file) for name, file in files.items()}
    except OSError as error:
        raise InvalidPolicy(f"Can't read {error.filename}: {error.strerror}.") from error
    with database.read() if dry_run else database.write() as session:
        stored = _stored_pages(session)
        fresh = {name: sections for name, sections in pages.items() if sections != stored.get(name)}
        if not dry_run:
            session.execute(sa.delete(PolicySection).where(PolicySection.source.in_(fresh)))
            for name, sections in fresh.items():
                session.add_all(PolicySection(source=name, **section._asdict()) for section in sections)
    added = len(fresh.keys() - stored.keys())
    return PolicyReport(added=added, changed=len(fresh) - added, unchanged=len(pages) - len(fresh))


def _find_pages(path: Path) -> dict[str, Path]:
    if not path.is_dir():
        return {path.name: path}
    pages: dict[str, Path] = {}
    for file in path.rglob("*"):
        hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
        if hidden or file.suffix.lower() not in _SUFFIXES or not file.is_file():
            continue
        if file.name in pages:
            raise InvalidPolicy(f"{pages[file.name]} and {file} have the same name. Rename one of them.")
        if len(pages) == MAX_PAGES:
            raise InvalidPolicy(f"{path} holds more than {MAX_PAGES} pages, the limit for one import.")
        pages[file.name] = file
    if not pages:
        raise InvalidPolicy(f"{path} holds no {', '.join(_SUFFIXES)} files.")
    return dict(sorted(pages.items()))


def _read_page(file: Path) -> list[Section]:
    if file.suffix.lower() not in _SUFFIXES:
        raise InvalidPolicy(f"{file.name} is not Markdown or text. Save it as one of {', '.join(_SUFFIXES)}.")
    try:
        page = file.read_text(encoding_of(file.read_bytes(), _ENCODINGS))
    except UnicodeError:
        page = None
    if page is None or "\0" in page:
        raise InvalidPolicy(f"{file.name} can't be read as text. Save it as UTF-8.")
    sections = split_page(page, default_title=file.stem)
    if not sections:
        raise InvalidPolicy(f"{file.name} has no text to search.")
    return sections


def _stored_pages(session: Session) -> dict[str, list[Section]]:
    pages = defaultdict(list)
    for row in session.scalars(sa.select(PolicySection).order_by(PolicySection.id)):
        pages[row.source].append(Section(row.title, row.heading, row.text, row.language))
    return pages
