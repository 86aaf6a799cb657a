"""Reads staff's filters, such as "urgent, still open and assigned to me", out of a message."""

from typing import Any

from db.people import known_names
from db.principals import Staff
from db.records import Records
from db.work_order_search import assignees
from prompts import cue
from tools.privacy.patterns import find_by_shape, find_emails, name_candidates

_STATUSES = ("open", "pending", "processing", "completed", "closed")


def search_filters(records: Records, text: str) -> dict[str, Any]:
    assignee = _assignee(records, text)
    filters: dict[str, Any] = {
        "status": next((status for status in _STATUSES if cue(f"status_{status}").search(text)), None),
        "priority": "high" if cue("urgent").search(text) else None,
        "assignee": assignee,
        "customer": customer_named(records, text.replace(assignee, " ") if assignee else text),
        "newer_than_days": 0 if cue("opened_today").search(text) else None,
    }
    for age in ("newer_than", "older_than"):
        if match := cue(age).search(text):
            filters[f"{age}_days"] = int(match["days"])
    return {name: value for name, value in filters.items() if value is not None}


def customer_named(records: Records, text: str) -> str | None:
    for span in (*find_emails(text), *find_by_shape(text)):
        if span.kind in ("email", "phone"):
            return text[span.start : span.end]
    if names := known_names(records.session, name_candidates(text)):
        return max(names, key=len)
    match = cue("customer_id").search(text)
    return match["id"] if match else None


def _assignee(records: Records, text: str) -> str | None:
    """By full name, by a first name that only one colleague has, or as "me"."""
    names, lowered = assignees(records), text.lower()
    words = lowered.replace("'", " ").replace("?", " ").split()
    named = [name for name in names if name.lower() in lowered]
    if not named and not customer_named(records, text):
        named = [name for name in names if name.lower().partition(" ")[0] in words]
    if len(named) == 1:
        return named[0]
    if isinstance(records.principal, Staff) and cue("assigned_to_me").search(text):
        return records.principal.name
    return None
