"""Picks a tool's arguments out of the person's own words."""

import re
import unicodedata
from typing import Any

from assistant.dialogue.items import lines_named, quantity_named
from assistant.intents import Intent
from assistant.reading import Request
from assistant.reading.text import clauses, simplified
from db.people import known_names
from db.principals import Staff
from db.records import Records
from db.tables import Order
from db.vocabulary import Priority, RefundType
from db.work_order_search import assignees
from prompts import cue
from tools.grounding import content_words
from tools.privacy.patterns import find_by_shape, find_emails, name_candidates
from tools.work_order_changes import has_address

_TRIM = " \n,.;:!，。；：！、"


def volunteered_words(intent: Intent, request: Request) -> str | None:
    """The reason, description, comment or tracking number that came with the request, if one did."""
    match intent:
        case Intent.REFUND_REQUEST:
            return _reason(request.typed)
        case Intent.WORK_ORDER_FEEDBACK:
            comment = _after("comment_follows", request.typed)
            return comment or (request.typed if _says_more(request, at_least=4) else None)
        case Intent.RETURN_TRACKING | Intent.REPORT_ADDRESS:
            return answered_words(intent, request)
        case _:
            return request.typed if _says_more(request, at_least=1) else None


def answered_words(intent: Intent, request: Request) -> str | None:
    """The same, from a message that answers our question for it."""
    if intent is Intent.RETURN_TRACKING:
        numbers = re.findall(r"(?<![A-Za-z0-9])[A-Za-z]{0,4}\d[A-Za-z0-9]{7,}", request.text)
        known = {mention.typed for mention in request.mentions if mention.references}
        return next((number for number in numbers if number not in known and f"#{number}" not in known), None)
    if intent is Intent.REPORT_ADDRESS:
        return request.typed if has_address(request.text) else None
    words = _after("reason_follows", request.typed) if intent is Intent.REFUND_REQUEST else None
    return (words or request.typed).strip(_TRIM) if content_words(_without_numbers(request)) else None


def priority(text: str) -> Priority:
    return Priority.NORMAL if cue("not_urgent").search(text) else Priority.HIGH


def refund_type(text: str) -> RefundType | None:
    return next((each for each in RefundType if cue(each).search(text)), None)


def refund_lines(text: str, order: Order) -> list[dict[str, Any]] | None:
    """An empty list for the whole order, and None if the text doesn't say."""
    if cue("whole_order").search(text):
        return []
    positions = {
        line.position: place for place, line in enumerate((each for each in order.lines if each.item), 1)
    }
    named = lines_named(text, order)
    return [
        {"item": str(positions[line.position]), "quantity": quantity_named(text, line)} for line in named
    ] or None


def search_filters(records: Records, request: Request) -> dict[str, Any]:
    text = request.text
    statuses = ("open", "pending", "processing", "completed", "closed")
    assignee = next((name for name in assignees(records) if name.lower() in text.lower()), None)
    if isinstance(records.principal, Staff) and request.says("assigned_to_me"):
        assignee = records.principal.name
    filters: dict[str, Any] = {
        "status": next((status for status in statuses if request.says(f"status_{status}")), None),
        "priority": "high" if request.says("urgent") else None,
        "assignee": assignee,
        "customer": _customer(records, text.replace(assignee, " ") if assignee else text),
        "newer_than_days": 0 if request.says("opened_today") else None,
    }
    for age in ("newer_than", "older_than"):
        if match := cue(age).search(text):
            filters[f"{age}_days"] = int(match["days"])
    return filters


def _customer(records: Records, text: str) -> str | None:
    for span in (*find_emails(text), *find_by_shape(text)):
        if span.kind in ("email", "phone"):
            return text[span.start : span.end]
    if names := known_names(records.session, name_candidates(text)):
        return max(names, key=len)
    match = cue("customer_id").search(text)
    return match["id"] if match else None


def _reason(typed: str) -> str | None:
    given = _after("reason_follows", typed)
    parts = clauses(unicodedata.normalize("NFKC", given or typed))
    reasons = [part for part in parts if cue("is_a_reason").search(simplified(part))]
    if given and content_words(given) and not any(cue("asks_for").search(part) for part in parts[1:]):
        return given
    return ", ".join(reasons) or (parts[0] if given and parts else None)


def _after(cue_name: str, typed: str) -> str | None:
    """What follows the cue, as it was typed where simplifying moved nothing."""
    text = simplified(typed)
    match = cue(cue_name).search(text)
    return (match and (typed if len(typed) == len(text) else text)[match.end() :].strip(_TRIM)) or None


def _says_more(request: Request, at_least: int) -> bool:
    rest = cue("names_a_request").sub(" ", _without_numbers(request))
    return len(content_words(rest)) >= at_least


def _without_numbers(request: Request) -> str:
    text = request.text
    for mention in request.mentions:
        text = text.replace(mention.typed, " ")
    return text
