"""`deskhand import` into an empty database, as the file grows."""

import os
import sys
import time
from collections.abc import Iterator

from benchmarks.report import Table, Target
from benchmarks.served import Installation
from benchmarks.shop import scratch_home, write_file
from db.transfer import Kind

_FEW, _MANY = 100_000, 1_000_000
_BYTES_IN_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def run() -> Iterator[Table | Target]:
    few, many = _import(_FEW), _import(_MANY)
    yield Table("Importing orders", ["Rows", "Seconds", "Peak memory, MB"], [[_FEW, *few], [_MANY, *many]])
    yield Target(f"Importing {_MANY:,} rows, s", many[0], f"{_FEW:,}", few[0], 11)
    yield Target(f"Importing {_MANY:,} rows, MB", many[1], f"{_FEW:,}", few[1], 1.5)


def _import(rows: int) -> tuple[float, float]:
    with scratch_home(orders=None) as home:
        file = write_file(Kind.ORDERS, rows, home)
        started = time.perf_counter()
        process = Installation(home).start("import", Kind.ORDERS, file)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError((home / "log").read_text())
        return time.perf_counter() - started, usage.ru_maxrss * _BYTES_IN_RSS_UNIT / 10**6
