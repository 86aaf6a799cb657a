"""A file as rows of text cells. A file may be read in several ways: by separator, or by worksheet."""

import csv
import warnings
import zipfile
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from db.text import encoding_of
from db.transfer.options import ImportOptions
from db.transfer.report import InvalidFile, quoted
from db.transfer.text import EXCEL_DIGITS, MAX_CELL

MAX_FILE_BYTES = 1_000_000_000  # for a workbook, once unpacked
_MAX_LINE = 4_000_000
_SAMPLE_BYTES = 200_000
_SEPARATORS = ",\t;|"
# Any bytes at all pass as cp1252, so offering it would garble GBK files that hold little Chinese.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030"]
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Save it as CSV or XLSX, without a password"

Cells = Generator[tuple[int, list[str]], None, None]


@dataclass(frozen=True)
class Sheet:
    name: str | None  # None for a text file
    encoding: str | None  # None for a worksheet
    top: Callable[[], Cells]  # forgiving, since the wrong separator makes nonsense of quotes
    rows: Callable[[], Cells]


@contextmanager
def open_sheets(path: Path, options: ImportOptions) -> Iterator[list[Sheet]]:
    if not path.is_file():
        raise InvalidFile.because(f"{path} is not a file", "Give the path of a CSV, TSV or XLSX file")
    try:
        _check_size(path.stat().st_size)
        with path.open("rb") as file:
            sample = file.read(_SAMPLE_BYTES)
    except OSError as error:
        raise InvalidFile.because(
            f"{path} can't be read ({error.strerror})", "Check its permissions"
        ) from error
    if sample.startswith(_OLD_EXCEL):
        raise InvalidFile.because("this is an old XLS workbook, or one with a password", _SAVE_AGAIN)
    if sample.startswith(_ZIP):
        with _open_workbook(path, options.sheet) as sheets:
            yield sheets
    else:
        encoding = options.encoding or encoding_of(sample, _ENCODINGS)
        readers = [partial(_text_rows, path, encoding, separator) for separator in _SEPARATORS]
        yield [Sheet(None, encoding, partial(read, False), partial(read, True)) for read in readers]


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        cause = f"the file holds {size:,} bytes, over the limit of {MAX_FILE_BYTES:,}"
        raise InvalidFile.because(cause, "Split it, keeping each record's rows together")


def _text_rows(path: Path, encoding: str, separator: str, strict: bool) -> Cells:
    number = 0
    try:
        with path.open(encoding=encoding, newline="") as file:
            lines = iter(partial(file.readline, _MAX_LINE), "")
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
            for number, cells in enumerate(rows, start=1):
                yield number, cells
    except (UnicodeError, LookupError) as error:
        fix = "Save it as CSV UTF-8, or name its encoding, such as --encoding cp1252 (Western) or gb18030"
        raise InvalidFile.because(f"the file can't be read as {encoding} text", fix) from error
    except csv.Error as error:
        if strict:
            cause = (
                f"a quotation mark is out of place, or a cell is over the limit of {MAX_CELL:,} characters"
            )
            fix = "Close the quoted cell, and double any quotation mark inside it"
            raise InvalidFile.because(f"{cause} ({error})", fix, number + 1) from error


@contextmanager
def _open_workbook(path: Path, wanted: str | None) -> Iterator[list[Sheet]]:
    import openpyxl

    with path.open("rb") as file:  # given a path, openpyxl would go by its extension
        with _damage_refused(), warnings.catch_warnings(action="ignore"):
            _check_size(sum(member.file_size for member in zipfile.ZipFile(file).infolist()))
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with closing(workbook):
            chosen = [
                sheet
                for sheet in workbook.worksheets
                if (sheet.title == wanted if wanted else sheet.sheet_state == "visible")
            ]
            if not chosen:
                fix = f"Use --sheet with one of {', '.join(map(quoted, workbook.sheetnames))}"
                raise InvalidFile.because(f"the workbook has no sheet {quoted(wanted)}", fix)
            readers = {sheet.title: partial(_worksheet_rows, sheet) for sheet in chosen}
            yield [Sheet(name, None, read, read) for name, read in readers.items()]


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except InvalidFile:
        raise
    except Exception as error:  # openpyxl lets through whatever its ZIP and XML readers raise
        raise InvalidFile.because("the file is damaged, or is not an XLSX workbook", _SAVE_AGAIN) from error


def _worksheet_rows(sheet: Any) -> Cells:
    sheet.reset_dimensions()  # some exporters declare every sheet to be one cell
    with _damage_refused():
        for number, cells in enumerate(sheet.iter_rows(), start=1):
            yield number, [_cell_text(cell) for cell in cells]


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, date):
        return value.isoformat()
    if type(value) not in (int, float):
        return "" if value is None else str(value).replace("_x000D_", "\r")  # how Excel stores one
    if abs(value) >= 10**EXCEL_DIGITS:
        return f"{value:E}"  # as Excel shows it, and as it is refused: the last digits can't be trusted
    if value % 1:
        text = f"{value:.{EXCEL_DIGITS}g}"
        return text + "0" if text[-4:-3] == "." else text  # 1.234 here is never a thousand and more
    zeros = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
    return str(int(value)).zfill(zeros)
