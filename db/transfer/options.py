"""What the person importing may choose."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal


class DateOrder(StrEnum):
    DMY = auto()
    MDY = auto()
    YMD = auto()


@dataclass(frozen=True)
class ImportOptions:
    mapping: Mapping[str, str | None] = field(default_factory=dict)  # heading to column; None ignores it
    dry_run: bool = False
    reassign: bool = False  # records may change owner
    skip_orphans: bool = False  # leave out rows that name an unknown order or work order
    # The rest are worked out from the file unless given.
    date_order: DateOrder | None = None
    decimal_mark: Literal[".", ","] | None = None
    encoding: str | None = None
    sheet: str | None = None
