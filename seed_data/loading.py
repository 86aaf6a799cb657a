"""Loading the sample shop, with its dates moved up to the present."""

import csv
from datetime import date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from seed_data.shop import SHOP

if TYPE_CHECKING:
    from db.database import Database

# The files' "today". Whatever has happened is dated before it, so it is in the past at any hour of loading.
WRITTEN_AS_OF = date(2024, 6, 30)

_FOLDER = Path(__file__).parent
_DATE_COLUMNS = {"at", "created_at", "delivered_at", "estimated_delivery"}


def load(database: "Database", today: date | None = None) -> None:
    """Fills an empty database with the shop as it stands on `today`, by default the shop's current date."""
    # Imported here so that reading SHOP or PERSONAS doesn't load the database layer.
    from db.policies import import_policies
    from db.transfer import Kind, import_file

    shift = (today or datetime.now(SHOP.zone).date()) - WRITTEN_AS_OF
    # In this order, each file refers only to those before it.
    files = {
        Kind.ORDERS: "orders.csv",
        Kind.TRACKING: "tracking.csv",
        Kind.WORK_ORDERS: "work-orders.csv",
        Kind.WORK_ORDER_LOGS: "work-order-logs.csv",
        Kind.REFUNDS: "refunds.csv",
    }
    with TemporaryDirectory() as scratch:
        for kind, name in files.items():
            shifted = Path(scratch, name)
            _copy_shifted(_FOLDER / "records" / name, shifted, shift)
            import_file(database, SHOP, kind, shifted)
    import_policies(database, _FOLDER / "policies")


def _copy_shifted(source: Path, target: Path, shift: timedelta) -> None:
    with source.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        for column in _DATE_COLUMNS & row.keys():
            if row[column]:
                day, space, time = row[column].partition(" ")
                row[column] = f"{date.fromisoformat(day) + shift}{space}{time}"
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
