"""What a refund request covers: its type, and which of the order's items."""

from collections.abc import Collection
from typing import Any

from assistant.dialogue.items import lines_named, quantity_named
from assistant.dialogue.memory import Draft
from assistant.reading.text import clauses
from db.tables import Order, OrderLine
from db.vocabulary import RefundType
from prompts import cue
from prompts.spelling import simplified


def set_scope(draft: Draft, order: Order, allowed: Collection[RefundType]) -> None:
    """Applies what the person last said. Whatever that doesn't mention stays as it was."""
    text, draft.said = simplified(draft.said), ""
    if wanted := next((each for each in RefundType if each in allowed and cue(each).search(text)), None):
        draft.arguments["refund_type"] = wanted
    # The tool counts only the lines that name an item.
    places = {line: str(place) for place, line in enumerate((each for each in order.lines if each.item), 1)}
    so_far: list[dict[str, Any]] = draft.arguments.get("lines") or [{"item": at} for at in places.values()]
    covered = [line for line, at in places.items() if any(each["item"] == at for each in so_far)]
    lines = _lines(text, order, covered or list(places), by_number=draft.is_by_number)
    if lines is not None:
        draft.arguments["lines"] = [
            {"item": places[line], "quantity": quantity_named(text, line)} for line in lines
        ]
    elif len(so_far) == 1 and cue("only").search(text) and (count := quantity_named(text)):
        draft.arguments["lines"] = [so_far[0] | {"quantity": count}]  # "just one" of the only item


def _lines(text: str, order: Order, covered: list[OrderLine], *, by_number: bool) -> list[OrderLine] | None:
    """An empty list for the whole order, and None if the text doesn't say."""
    said: dict[str, list[str]] = {"wanted": [], "kept": [], "reason": []}
    asked, *because = cue("reason_follows").split(text, maxsplit=1)
    for clause in clauses(asked):
        said[_role(clause)].append(clause)
    wanted, kept, in_reason = (
        lines_named(", ".join(parts), order)
        for parts in (said["wanted"], said["kept"], said["reason"] + because)
    )
    if wanted and cue("only").search(text):
        return wanted
    if kept:
        pool = [line for line in order.lines if line.item] if cue("whole_order").search(asked) else covered
        return [line for line in wanted or in_reason or pool if line not in kept] or None
    if cue("whole_order").search(asked):
        return []
    return wanted or (None if by_number else in_reason) or None


def _role(clause: str) -> str:
    if cue("keeps_item").search(clause):
        return "kept"
    is_asking = cue("asks_for_refund").search(clause) or cue("only").search(clause)
    return "reason" if cue("is_a_reason").search(clause) and not is_asking else "wanted"
