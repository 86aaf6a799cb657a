"""Batches of records from the shop's back end. They go through the importer."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import AfterValidator, BaseModel, Field, StrictFloat, StrictInt, StrictStr

from db.access.keys import Permission
from db.text import storable
from db.transfer import COLUMNS, DateOrder, ImportOptions, Kind, Row, import_rows
from ui.api.callers import ThisSite, key_with

router = APIRouter(tags=["records"], dependencies=[key_with(Permission.RECORDS)])

MAX_ROWS = 1000
_COLUMN_LIST = "\n".join(f"- `{kind}`: {', '.join(columns)}" for kind, columns in COLUMNS.items())

Cells = dict[Annotated[str, AfterValidator(storable)], StrictStr | StrictInt | StrictFloat | None]


class Batch(BaseModel, extra="forbid"):
    rows: list[Cells] = Field(
        max_length=MAX_ROWS,
        description="A column that is left out stays as it is, and null clears it",
        examples=[[{"order_no": "A1001", "customer_id": "C1001", "status": "paid", "total_paid": "268.50"}]],
    )
    dry_run: bool = False
    reassign: bool = Field(default=False, description="Allow records to move to another customer")
    skip_orphans: bool = Field(default=False, description="Leave out rows that name an unknown record")


class BatchReport(BaseModel, from_attributes=True):
    added: int
    changed: int
    unchanged: int
    kept: int = Field(description="Records in which a change made in Deskhand won")
    unowned: int = Field(description="Records that belong to no customer")
    ignored_rows: int
    notes: list[str]


@router.post("/records/{kind}", description=f"One invalid row refuses the batch. Columns:\n\n{_COLUMN_LIST}")
def upsert_records(site: ThisSite, kind: Kind, batch: Batch) -> BatchReport:
    rows = [
        Row(number, {column: "" if cell is None else storable(str(cell)) for column, cell in cells.items()})
        for number, cells in enumerate(batch.rows, start=1)
    ]
    # Fixed rather than worked out, or the same value could be read differently in another batch.
    options = ImportOptions(date_order=DateOrder.YMD, decimal_mark=".", **batch.model_dump(exclude={"rows"}))
    return BatchReport.model_validate(import_rows(site.database, site.shop, kind, rows, options))
