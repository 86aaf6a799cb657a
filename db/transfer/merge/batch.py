"""What merging has in common for every kind."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, cast

import sqlalchemy as sa
from sqlalchemy.orm import InstrumentedAttribute, Session

from db.money import to_decimal
from db.shop import Shop
from db.tables import Base
from db.transfer.amounts import Amount, minor_units
from db.transfer.kinds import Row
from db.transfer.options import ImportOptions
from db.transfer.report import BadValue, Findings, ImportReport, quoted
from db.transfer.scratch import Scratch

Values = dict[str, Any]


class Record(NamedTuple):
    """The rows that share a number."""

    key: str
    rows: list[Row]

    @property
    def row(self) -> int:
        return self.rows[0].number

    def given(self, column: str) -> list[Any]:
        return [value for row in self.rows if (value := row.cells.get(column)) is not None]

    def agreed(self, columns: Iterable[str]) -> Values:
        """One value for each of these columns that the rows have. It may be blank on all but one row."""
        values: Values = {}
        for column in columns:
            for row in self.rows:
                if values.get(column) is None and column in row.cells:
                    values[column], first = row.cells[column], row.number
                elif not _agree(row.cells.get(column), values.get(column)):
                    fix = _FIXES.get(column, "Make them agree, or delete the row that is out of date")
                    cause = f"this differs from row {first}, which has the same number {quoted(self.key)}"
                    raise BadValue(cause, fix, column, row.number)
        return values


_FIXES = {
    "total_paid": "Give the order's total on each row, or sum the rows with --map HEADING=line_paid",
    "refunded": "Give the order's total on each row, or sum the rows with --map HEADING=line_refunded",
}


def _agree(later: object, first: object) -> bool:
    if isinstance(later, Amount) and isinstance(first, Amount):
        return later.value == first.value
    return later is None or later == first


class Orphan(BadValue):
    def __init__(self, column: str, number: str, kind: str) -> None:
        fix = f"Import {kind} first, or leave such rows out with --skip-orphans"
        super().__init__(f"{quoted(number)} is not among the {kind} in the database", fix, column)


@dataclass(frozen=True)
class Job:
    """One pass over the whole file: the check, or the writing."""

    shop: Shop
    options: ImportOptions
    scratch: Scratch
    findings: Findings
    report: ImportReport
    writing: bool


class Batch(ABC):
    """The check and the writing merge alike, so the writing sees any change made in between."""

    model: ClassVar[type[Base]]

    def __init__(self, job: Job, session: Session, records: list[Record]) -> None:
        self.job = job
        self.session = session
        self.records = records
        self.added: list[Values] = []
        self.changed: list[Values] = []
        self.load()

    @staticmethod
    def goes_last(row: Row) -> bool:
        """Whether this row, still as text, must be written after the others."""
        return False

    @abstractmethod
    def load(self) -> None:
        """Fetches all that merging these records needs."""

    @abstractmethod
    def merge(self, record: Record) -> None:
        """Works out the record's new state, or raises BadValue having planned nothing."""

    def run(self) -> None:
        for record in self.records:
            try:
                self.merge(record)
            except BadValue as error:
                self.job.report.ignored_rows += len(record.rows)
                if isinstance(error, Orphan) and self.job.options.skip_orphans:
                    self.note(record, f"A row with an unknown {error.problem.column} was left out")
                elif self.job.writing:
                    cause = f"Left out, because the database changed during the import: {error}"
                    self.job.findings.note(record.row, cause)
                else:
                    self.job.findings.refuse(error, record.row)
        if self.job.writing:
            self.save()

    def note(self, record: Record, text: str) -> None:
        if not self.job.writing:  # the check has said it already
            self.job.findings.note(record.row, text)

    def plan(self, stored: Values | None, merged: Values, *, differs: bool = False) -> None:
        if stored is None:
            self.added.append(merged)
            self.job.report.added += 1
        elif differs or merged != stored:
            self.changed.append(merged)
            self.job.report.changed += 1
        else:
            self.job.report.unchanged += 1

    def save(self) -> None:
        self.update(self.model, self.changed)
        self.insert(self.model, self.added)

    def check_owner(self, before: str | None, after: str | None, column: str) -> None:
        if before is not None and after != before and not self.job.options.reassign:
            cause = (
                f"this would move the record from {quoted(before)} to {quoted(after) if after else 'nobody'}"
            )
            raise BadValue(cause, "Correct the row, or allow it with --reassign", column)

    def fetch(self, column: InstrumentedAttribute[Any], among: Iterable[object]) -> list[Values]:
        """Whole rows, in the order of their primary key."""
        table = _table(column.class_)
        query = sa.select(table).where(column.in_(set(among) - {None})).order_by(*table.primary_key)
        if self.job.writing and column.class_ is self.model:
            query = query.with_for_update()
        result = self.session.connection().execute(query)
        names = [str(name) for name in result.keys()]  # noqa: SIM118
        return [dict(zip(names, row, strict=True)) for row in result]

    def insert(self, model: type[Base], rows: list[Values]) -> None:
        if rows:
            self.session.connection().execute(sa.insert(_table(model)), rows)

    def update(self, model: type[Base], rows: list[Values]) -> None:
        if rows:
            table = _table(model)
            self.session.connection().execute(
                sa.update(table).where(table.c.id == sa.bindparam("row_id")),
                [
                    {("row_id" if name == "id" else name): value for name, value in row.items()}
                    for row in rows
                ],
            )


def _table(model: Any) -> sa.Table:
    return cast(sa.Table, model.__table__)


def blank(model: type[Base], **values: object) -> Values:
    """A new row with every column, since the rows of one bulk statement must all have the same."""
    return {name: None for name in _table(model).columns.keys() if name != "id"} | values  # noqa: SIM118


def by(name: str, rows: Iterable[Values]) -> dict[Any, Values]:
    return {row[name]: row for row in rows}


def grouped(name: str, rows: Iterable[Values]) -> dict[Any, list[Values]]:
    groups: dict[Any, list[Values]] = {}
    for row in rows:
        groups.setdefault(row[name], []).append(row)
    return groups


def in_minor_units(values: Values, currency: str | None, row: int) -> Values:
    return {
        column: minor_units(value, currency, column, row) if isinstance(value, Amount) else value
        for column, value in values.items()
    }


def as_amounts(stored: Mapping[str, Any], columns: Collection[str], currency: str | None) -> Values:
    """Stored amounts keep their face value if the currency is corrected to one with other decimals."""
    return {
        column: Amount(to_decimal(value, currency)) if column in columns and value is not None else value
        for column, value in stored.items()
    }
