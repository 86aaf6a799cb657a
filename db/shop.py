"""The shop's own settings, as far as rules and replies depend on them."""

from dataclasses import dataclass, field
from datetime import datetime, time
from zoneinfo import ZoneInfo


@dataclass(frozen=True)
class Shop:
    name: str = "Deskhand"
    zone: ZoneInfo = field(default_factory=lambda: ZoneInfo("UTC"))
    currency: str | None = None  # for imported amounts that name none
    return_window_days: int = 30
    review_days: int = 2
    return_address: str | None = None
    hours: str | None = None
    contact: str | None = None

    def is_whole_day(self, moment: datetime) -> bool:
        """A date imported without a time of day is stored as the shop's midnight."""
        return moment.astimezone(self.zone).time() == time.min

    def format_time(self, moment: datetime) -> str:
        return moment.astimezone(self.zone).strftime(
            "%Y-%m-%d" if self.is_whole_day(moment) else "%Y-%m-%d %H:%M"
        )
