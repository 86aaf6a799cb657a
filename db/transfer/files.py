"""Importing a file: finding its table, and handing the rows on."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from db.database import Database
from db.shop import Shop
from db.transfer.amounts import with_unit
from db.transfer.headings import Header, check_mapping, header_problems, read_header, split_unit
from db.transfer.importing import import_rows
from db.transfer.kinds import COLUMNS, Holds, Kind, Row
from db.transfer.options import ImportOptions
from db.transfer.report import BadValue, Findings, ImportReport, InvalidFile, Problem, Progress, quoted
from db.transfer.sheets import Sheet, open_sheets

_ROWS_SEARCHED_FOR_HEADINGS = 50
_NO_OPTIONS = ImportOptions()


@dataclass(frozen=True)
class Preview:
    headings: list[str]
    columns: list[str | None]  # for each heading; None if it would be ignored
    rows: list[list[str]]  # the first few, as written, one cell for each heading
    problems: list[Problem]  # with the headings; a dry run finds those in the rows
    sheet: str | None
    sheets: list[str]
    encoding: str | None


def import_file(
    database: Database,
    shop: Shop,
    kind: Kind,
    path: Path,
    options: ImportOptions = _NO_OPTIONS,
    progress: Progress | None = None,
) -> ImportReport:
    """Imports a CSV, TSV or XLSX file. Raises InvalidFile having changed nothing."""
    with open_sheets(path, options) as sheets:
        sheet, header, problems = _find_table(kind, sheets, options)
        if problems:
            raise InvalidFile(problems)
        pairs = list(zip(header.columns, header.headings, strict=True))
        findings = Findings({column: heading for column, heading in pairs if column})
        with closing(_rows(kind, sheet, header, findings)) as rows:
            report = import_rows(database, shop, kind, rows, options, progress, findings=findings)
    report.ignored_headings = [heading for column, heading in pairs if heading and not column]
    if sheet.encoding and not options.encoding and not sheet.encoding.lower().startswith("utf"):
        report.notes.append(f"The file was read as {sheet.encoding}. If names look wrong, use --encoding.")
    return report


def preview(kind: Kind, path: Path, options: ImportOptions = _NO_OPTIONS, rows: int = 5) -> Preview:
    """How the file would be read. Raises InvalidFile only if it holds no table at all."""
    with open_sheets(path, options) as sheets:
        sheet, header, problems = _find_table(kind, sheets, options)
        width = len(header.headings)
        first = [(cells + [""] * width)[:width] for _, cells in islice(_body(sheet, header), rows)]
    names = [each.name for each in sheets if each.name]
    return Preview(header.headings, header.columns, first, problems, sheet.name, names, sheet.encoding)


def _find_table(
    kind: Kind, sheets: list[Sheet], options: ImportOptions
) -> tuple[Sheet, Header, list[Problem]]:
    """The separator or worksheet, and the row, under which the most headings are recognised."""
    check_mapping(kind, options.mapping)
    tables = []
    for sheet in sheets:
        headers = [
            read_header(kind, number, cells, options.mapping)
            for number, cells in islice(sheet.top(), _ROWS_SEARCHED_FOR_HEADINGS)
            if any(map(str.strip, cells))
        ]
        if headers:
            tables.append((sheet, max(headers, key=lambda header: header.fit(kind))))
    if not tables:
        raise InvalidFile.because("the file holds no table", "Export it again, with a row of headings")
    sheet, header = max(tables, key=lambda table: table[1].fit(kind))
    problems = header_problems(kind, header, options.mapping)
    rivals = [other.name for other, its in tables if other.name and its.fit(kind)[:2] == header.fit(kind)[:2]]
    if len(rivals) > 1 and not problems:
        cause = f"several sheets hold {kind}: {', '.join(map(quoted, rivals))}"
        problems.append(Problem(None, None, cause, "Import them one at a time with --sheet"))
    return sheet, header, problems


def _body(sheet: Sheet, header: Header) -> Iterator[tuple[int, list[str]]]:
    """Without blank rows, or the headings again where exports were joined end to end."""
    for number, cells in sheet.rows():
        if number > header.row and any(map(str.strip, cells)) and not header.is_repeated_by(cells):
            yield number, cells


def _rows(kind: Kind, sheet: Sheet, header: Header, findings: Findings) -> Generator[Row, None, None]:
    places = {column: index for index, column in enumerate(header.columns) if column}
    units = {
        column: unit
        for column, index in places.items()
        if COLUMNS[kind][column] is Holds.AMOUNT and (unit := split_unit(header.headings[index])[1])
    }
    width = max(index for index, heading in enumerate(header.headings, start=1) if heading)
    for number, cells in _body(sheet, header):
        if sheet.name:  # a worksheet stores no trailing blanks, and its cells can't slip sideways
            cells += [""] * (width - len(cells))
        elif len(cells) < width or any(map(str.strip, cells[width:])):
            cause = f"the row has {len(cells)} cells, but there are {width} headings"
            fix = "Give it one cell for each heading, with quotes around any that holds the separator"
            findings.refuse(BadValue(cause, fix), number)
            continue
        values = {column: cells[index] for column, index in places.items()}
        for column, unit in units.items():
            values[column] = with_unit(values[column], unit)
        yield Row(number, values)
