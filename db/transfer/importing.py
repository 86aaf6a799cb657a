"""Importing rows: check all of them, then write them in short batches of whole records."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from db.database import Database, take_turns
from db.shop import Shop
from db.transfer.kinds import Kind, Row, key_column
from db.transfer.merge import BATCHES, Job, Record
from db.transfer.options import ImportOptions
from db.transfer.report import BadValue, Findings, ImportReport, Progress, quoted
from db.transfer.rows import RowReader
from db.transfer.scratch import MAX_ROWS_OF_A_RECORD, Scratch

BATCH_ROWS = 1000
# SQLite doesn't queue writers, so another process gets its turn only if we stay away for a while.
_SHARE_OF_TIME_YIELDED = 0.25


def import_rows(
    database: Database,
    shop: Shop,
    kind: Kind,
    rows: Iterable[Row],
    options: ImportOptions = ImportOptions(),  # noqa: B008
    progress: Progress | None = None,
    *,
    findings: Findings | None = None,
) -> ImportReport:
    """Upserts rows whose cells are text, by column name. Raises InvalidFile having changed nothing."""
    findings = findings or Findings({})
    progress = progress or (lambda stage, done, total: None)
    reader = RowReader(kind, shop, options, findings)
    with closing(Scratch()) as scratch:
        surveyed = ImportReport(dry_run=options.dry_run)
        scratch.stage(_survey(kind, rows, reader, surveyed, progress))
        total = surveyed.rows - surveyed.ignored_rows

        job = Job(shop, options, scratch, findings, replace(surveyed), writing=False)
        for done, records in _batches(_read_records(kind, scratch, reader, findings)):
            with database.read() as session:
                BATCHES[kind](job, session, records).run()
            scratch.keep((done, records))
            progress("checking", done, total)
        findings.raise_problems()

        if not options.dry_run:
            scratch.clear_marks()
            job = replace(job, report=surveyed, writing=True)
            for done, records in scratch.kept():
                started = time.monotonic()
                with database.write() as session:
                    take_turns(session, "import")  # or two imports could both add the same record
                    BATCHES[kind](job, session, records).run()
                if database.is_sqlite and done < total:
                    time.sleep(min(time.monotonic() - started, 1) * _SHARE_OF_TIME_YIELDED)
                progress("writing", done, total)
    return replace(job.report, notes=findings.notes())


def _survey(
    kind: Kind, rows: Iterable[Row], reader: RowReader, report: ImportReport, progress: Progress
) -> Iterator[tuple[str, bool, Row]]:
    for row in rows:
        report.rows += 1
        if key := reader.survey(row):
            yield key, BATCHES[kind].goes_last(row), row
        else:
            report.ignored_rows += 1
        if report.rows % BATCH_ROWS == 0:
            progress("reading", report.rows, None)


def _read_records(kind: Kind, scratch: Scratch, reader: RowReader, findings: Findings) -> Iterator[Record]:
    for key, rows in scratch.records():
        if len(rows) > MAX_ROWS_OF_A_RECORD:
            cause = f"{quoted(key)} has more rows than the limit of {MAX_ROWS_OF_A_RECORD:,}"
            error = BadValue(cause, "Check that this column holds the record's number")
            findings.refuse(error, rows[0].number, key_column(kind))
        elif len(valid := list(filter(None, map(reader.read, rows)))) == len(rows):
            yield Record(key, valid)


def _batches(records: Iterable[Record]) -> Iterator[tuple[int, list[Record]]]:
    """Each batch, with the count of rows up to its end."""
    batch: list[Record] = []
    done = yielded = 0
    for record in records:
        batch.append(record)
        done += len(record.rows)
        if done - yielded >= BATCH_ROWS:
            yield done, batch
            batch, yielded = [], done
    if batch:
        yield done, batch
