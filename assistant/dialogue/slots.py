"""Picks a reason, a description, a comment or a tracking number out of the person's own words."""

import re

from assistant.intents import Intent
from assistant.reading import Request
from assistant.reading.text import after, clause_spans, clauses, trimmed
from prompts import cue, language_of
from prompts.spelling import simplified
from tools.grounding import content_words
from tools.work_order_changes import has_address

_WHOLE_REPLACEMENT = 0.7  # of the old words' length: a shorter correction mends only a part of them


def volunteered_words(intent: Intent, request: Request) -> str | None:
    """The words that came with the request, if any did."""
    if intent is Intent.REPORT_LATE:
        return request.typed
    if request.is_intent_button:
        return None
    match intent:
        case Intent.REFUND_REQUEST:
            return _reason(request.typed)
        case Intent.WORK_ORDER_FEEDBACK:
            comment = trimmed(after("comment_follows", request.typed) or "")
            return comment or (request.typed if _says_more(request, at_least=4) else None)
        case Intent.RETURN_TRACKING | Intent.REPORT_ADDRESS:
            return answered_words(intent, request)
        case _:
            return request.typed if _says_more(request, at_least=1) else None


def answered_words(intent: Intent, request: Request) -> str | None:
    """The same, from a message that answers our question for them."""
    if intent is Intent.RETURN_TRACKING:
        numbers = re.findall(r"(?<![A-Za-z0-9])[A-Za-z]{0,4}\d[A-Za-z0-9]{7,}", request.text)
        known = {mention.typed for mention in request.mentions if mention.references}
        return next((number for number in numbers if number not in known and f"#{number}" not in known), None)
    if intent is Intent.REPORT_ADDRESS:
        return request.typed if has_address(request.text) else None
    if intent is Intent.REFUND_REQUEST and request.says("reason_follows", "question"):
        return _reason(request.typed)
    has_content = content_words(cue("stalling").sub(" ", _without_numbers(request)))
    return trimmed(request.typed) if has_content or request.says("is_a_reason") else None


def amended_words(intent: Intent, old: str, request: Request) -> str | None:
    """The words on a waiting card, corrected or added to."""
    new = answered_words(intent, request)
    if new is None or intent is Intent.RETURN_TRACKING:
        return new
    corrected = trimmed(after("correction_lead", new) or new)
    is_correction = request.says("correction") or intent is Intent.REPORT_ADDRESS
    is_whole = is_correction and len(corrected) >= _WHOLE_REPLACEMENT * len(old)
    if intent is Intent.REFUND_REQUEST or is_whole:
        return corrected
    return old if new in old else f"{old} / {new}"


def _reason(typed: str) -> str | None:
    if given := trimmed(after("reason_follows", typed) or ""):
        # It runs up to the next request: "because it leaks, please hurry".
        spans = clause_spans(given)
        asking = (at for at, (start, end) in enumerate(spans) if at and _says("asks_for", given[start:end]))
        reason = trimmed(given[: spans[next(asking, 0) - 1][1]]) if spans else ""
        if content_words(simplified(reason)) or _says("is_a_reason", reason):
            return reason
    separator = "，" if language_of(typed) == "zh" else ", "
    return separator.join(part for part in clauses(typed) if _says("is_a_reason", part)) or None


def _says(cue_name: str, typed: str) -> bool:
    return bool(cue(cue_name).search(simplified(typed)))


def _says_more(request: Request, at_least: int) -> bool:
    rest = cue("names_a_request").sub(" ", _without_numbers(request))
    return len(content_words(rest)) >= at_least


def _without_numbers(request: Request) -> str:
    text = request.text
    for mention in request.mentions:
        text = text.replace(mention.typed, " ")
    return text
