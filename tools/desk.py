"""What a tool works with during one call."""

from dataclasses import dataclass
from datetime import datetime

from db.money import format_money
from db.principals import Staff
from db.records import Records
from db.shop import Shop
from prompts import label, language_of, say


@dataclass(frozen=True)
class Desk:
    records: Records  # already limited to the person who is asking
    shop: Shop
    language: str
    conversation_id: str
    action_id: str | None = None  # the confirmed action that another system is asked to carry out

    @property
    def is_staff(self) -> bool:
        return isinstance(self.records.principal, Staff)

    def time(self, moment: datetime | None) -> str | None:
        return self.shop.format_time(moment) if moment else None

    def money(self, minor_units: int | None, currency: str | None) -> str | None:
        return None if minor_units is None else format_money(minor_units, currency)

    def label(self, group: str, code: str | None) -> str:
        return label(self.language, group, code)

    def status(self, group: str, code: str | None, wording: str | None) -> str:
        """The shop's own wording if the person can read it, or if we don't know what it means."""
        if wording and (code in (None, "unknown") or language_of(wording) == self.language):
            return wording
        return self.label(group, code)

    def note(self, key: str, **values: object) -> str:
        return say(self.language, f"notes.{key}", **values)
