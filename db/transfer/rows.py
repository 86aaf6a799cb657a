"""Validating rows of text, wherever they came from."""

import re
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import Any

from db.numbers import key_of
from db.shop import Shop
from db.transfer import amounts, text, times
from db.transfer.aliases import code_for, folded, word_list
from db.transfer.kinds import COLUMNS, Holds, Kind, Row, key_column
from db.transfer.options import DateOrder, ImportOptions
from db.transfer.report import BadValue, Findings, quoted

_SEVERAL = re.compile(r"\s*[,;，；、|\n]\s*")


class RowReader:
    """Every row is surveyed before any is read, because a later row may show what 03/04/2026 means."""

    def __init__(self, kind: Kind, shop: Shop, options: ImportOptions, findings: Findings) -> None:
        self._columns = COLUMNS[kind]
        self._key_column = key_column(kind)
        self._options = options
        self._findings = findings
        self._date_orders = frozenset([options.date_order] if options.date_order else DateOrder)
        self._decimal_marks: set[str] = {options.decimal_mark} if options.decimal_mark else set()
        self._readers: dict[Holds, Callable[[str], Any]] = {
            Holds.NUMBER: text.read_number,
            Holds.PARCEL: text.read_number,
            Holds.PHONE: text.read_number,
            Holds.CUSTOMER: text.read_customer_id,
            Holds.EMAIL: lambda cell: text.within(text.MAX_NAME, cell).lower(),
            Holds.NAME: partial(text.within, text.MAX_NAME),
            Holds.TEXT: str,
            Holds.QUANTITY: lambda cell: amounts.read_quantity(cell, self._decimal_mark),
            Holds.AMOUNT: lambda cell: amounts.read_amount(cell, self._decimal_mark),
            Holds.CURRENCY: amounts.read_currency,
            Holds.TIME: lambda cell: times.read_time(cell, shop.zone, self._date_orders),
        }

    @property
    def _decimal_mark(self) -> str | None:
        return next(iter(self._decimal_marks)) if len(self._decimal_marks) == 1 else None

    def survey(self, row: Row) -> str | None:
        """The key of the row's record. None if the row is refused, or only sums up the others."""
        column = self._key_column
        try:
            for column, cell in row.cells.items():
                self._survey_cell(column, cell)
            column = self._key_column
            number = self._read_cell(row.number, column, row.cells.get(column, ""))
            if number is None:
                raise BadValue("the number is missing", "Fill it in on every row, or delete the row")
        except BadValue as error:
            self._findings.refuse(error, row.number, column)
            return None
        if number.casefold().rstrip(":：") in word_list("totals"):
            self._findings.note(row.number, "A row of totals was ignored")
            return None
        if text.looks_rounded(number):
            self._findings.note(row.number, "A long number ends in zeros, as if a spreadsheet had rounded it")
        return key_of(number)

    def _survey_cell(self, column: str, cell: str) -> None:
        holds = self._columns.get(column)
        text.within(text.MAX_CELL, cell)
        if holds is None:
            raise BadValue("there is no such column", f"Use one of {', '.join(self._columns)}")
        if holds is Holds.TIME and not self._options.date_order:
            self._date_orders = self._date_orders.intersection(times.orders_that_fit(cell.strip()))
        elif holds is Holds.AMOUNT and not self._options.decimal_mark:
            self._decimal_marks.update(amounts.decimal_mark_shown_by(cell.strip()) or ())

    def read(self, row: Row) -> Row | None:
        """The row with typed values, or None if it is refused. A status brings a `status_text`."""
        values = {}
        for column, cell in row.cells.items():
            try:
                values[column] = self._read_cell(row.number, column, cell)
            except BadValue as error:
                self._findings.refuse(error, row.number, column)
        if len(values) < len(row.cells):
            return None
        if "status" in values:
            values["status"], values["status_text"] = values["status"] or (None, None)
        return Row(row.number, values)

    def _read_cell(self, row: int, column: str, cell: str) -> Any:
        holds = self._columns[column]
        cell = cell and text.unescape_formula(text.tidy(cell))
        if not cell or (holds not in (Holds.TEXT, Holds.NAME) and cell.casefold() in word_list("not_given")):
            return None
        if not isinstance(holds, Holds):
            return self._read_code(row, column, holds, text.within(text.MAX_NAME, cell))
        if holds is Holds.PARCEL and _SEVERAL.search(cell) and text.read_number(cell):
            cell, *others = _SEVERAL.split(cell)
            if any(others):
                self._findings.note(row, "Only the first of several tracking numbers in a cell was read")
        return self._readers[holds](cell)

    def _read_code(self, row: int, column: str, codes: type[StrEnum], wording: str) -> Any:
        code = code_for(codes, wording)
        if code is None:
            self._findings.note(row, f"The {column} {quoted(wording)} is not one that Deskhand knows")
        return (code, own_wording(code, wording)) if column == "status" else code


def own_wording(code: StrEnum | None, wording: str) -> str | None:
    return None if code and folded(wording) == folded(code) else wording
