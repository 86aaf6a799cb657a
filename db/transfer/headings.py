"""Finding the heading row, and the column that each heading stands for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from db.transfer.aliases import currencies_for, folded, headings_for, layout_for
from db.transfer.kinds import COLUMNS, Kind, key_column
from db.transfer.report import InvalidFile, Problem, quoted

_UNIT = re.compile(r"(.+)\((.+)\)")


@dataclass(frozen=True)
class Header:
    row: int
    headings: list[str]
    columns: list[str | None]  # None where a heading is ignored

    def fit(self, kind: Kind) -> tuple[bool, int, int]:
        """Higher for a likelier heading row."""
        known = sum(column is not None for column in self.columns)
        return key_column(kind) in self.columns and known > 1, known, min(sum(map(bool, self.headings)), 3)

    def is_repeated_by(self, cells: Sequence[str]) -> bool:
        return all(_trimmed(cell) == heading for cell, heading in zip(cells, self.headings, strict=False))


def _trimmed(cell: str) -> str:
    return cell.lstrip("\ufeff").strip()


def split_unit(heading: str) -> tuple[str, str]:
    """`单价(元)` is `单价` in yuan. Other brackets stay in the name: `单价(分)` is no price in yuan."""
    parts = _UNIT.fullmatch(folded(heading))
    return (parts[1], parts[2]) if parts and currencies_for(parts[2]) else (folded(heading), "")


def read_header(kind: Kind, row: int, cells: Sequence[str], mapping: Mapping[str, str | None]) -> Header:
    headings = [_trimmed(cell) for cell in cells]
    names = [split_unit(heading)[0] for heading in headings]
    chosen = {split_unit(heading)[0]: column or None for heading, column in mapping.items()}
    columns = {name: chosen[name] for name in names if name in chosen}
    key = key_column(kind)
    for name, column in layout_for(kind, names).items():
        outranked = column == key and not set(names).isdisjoint(headings_for(kind, key))
        if name in names and not outranked and (column is None or column not in columns.values()):
            columns.setdefault(name, column)
    free = set(names) - set(columns)
    for column in COLUMNS[kind]:
        best = next((alias for alias in headings_for(kind, column) if alias in free), None)
        if best and column not in columns.values():
            columns[best] = column
            free.remove(best)
    return Header(row, headings, [columns.get(name) for name in names])


def header_problems(kind: Kind, header: Header, mapping: Mapping[str, str | None]) -> list[Problem]:
    found = ", ".join(quoted(heading) for heading in header.headings[:30] if heading)
    names = {split_unit(heading)[0] for heading in header.headings}
    problems = [
        Problem(header.row, heading, "there is no such heading", f"Use --map with one of {found}")
        for heading in mapping
        if split_unit(heading)[0] not in names
    ]
    if key_column(kind) not in header.columns:
        cause = f"no heading stands for {key_column(kind)}, which {kind} need; the headings are {found}"
        fix = f"Check the kind of import, or name the heading with --map HEADING={key_column(kind)}"
        problems.append(Problem(header.row, None, cause, fix))
    seen = set()
    for heading, column in zip(header.headings, header.columns, strict=True):
        if column and column in seen:
            cause = f"this is a second heading for {column}"
            problems.append(Problem(header.row, heading, cause, "Rename or delete one of the two"))
        seen.add(column)
    return problems


def check_mapping(kind: Kind, mapping: Mapping[str, str | None]) -> None:
    fix = f"Map it to one of {', '.join(COLUMNS[kind])}"
    if problems := [
        Problem(None, heading, f"{kind} have no column {quoted(column)}", fix)
        for heading, column in mapping.items()
        if column and column not in COLUMNS[kind]
    ]:
        raise InvalidFile(problems)
