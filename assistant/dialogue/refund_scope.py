"""What a refund request covers: its type, and which of the order's items."""

from collections.abc import Collection

from assistant.dialogue.items import lines_named, quantity_named
from assistant.dialogue.memory import Draft
from assistant.reading.text import clauses
from db.tables import Order, OrderLine
from db.vocabulary import RefundType
from prompts import cue
from prompts.spelling import simplified

Counts = dict[OrderLine, int | None]  # None means all of that line


def set_scope(draft: Draft, order: Order, allowed: Collection[RefundType]) -> str | None:
    """Applies what the person last said, and leaves the rest. Returns the key of a remark on it, if any."""
    text, draft.said = simplified(draft.said), ""
    if wanted := next((each for each in RefundType if each in allowed and cue(each).search(text)), None):
        draft.arguments["refund_type"] = wanted
    # The tool counts only the lines that name an item.
    places = {line: str(place) for place, line in enumerate((each for each in order.lines if each.item), 1)}
    given = {each["item"]: each.get("quantity") for each in draft.arguments.get("lines") or ()}
    so_far: Counts = {line: given.get(at) for line, at in places.items() if at in given or not given}
    chosen = _chosen(text, order, so_far, by_number=draft.is_by_number, is_narrowed=bool(given))
    if chosen is None:
        is_wider = not given and 0 < len(lines_named(text, order)) < len(places)
        return "whole_order" if is_wider else None
    alike = _several_for_one(text, chosen)
    if alike:
        by_price = sorted(alike, key=lambda line: line.unit_price or 0)
        meant = by_price[-1 if cue("the_dearer").search(text) else 0]
        chosen = {line: count for line, count in chosen.items() if line not in alike} | {meant: 1}
    draft.arguments["lines"] = [{"item": places[line], "quantity": count} for line, count in chosen.items()]
    is_a_guess = len({line.unit_price for line in alike}) > 1 and not _names_a_price(text)
    return "cheapest_alike" if is_a_guess else None


def _chosen(text: str, order: Order, so_far: Counts, *, by_number: bool, is_narrowed: bool) -> Counts | None:
    """Empty for the whole order, and None if the text doesn't say."""
    lines = _lines(text, order, list(so_far), by_number=by_number)
    if lines is not None:
        is_added = lines and is_narrowed and cue("as_well").search(text) and not cue("only").search(text)
        return (so_far if is_added else {}) | {line: quantity_named(text, line) for line in lines}
    if len(names := {line.item for line in so_far}) != 1:
        return None
    if _names_a_price(text):
        return {line: 1 for line in order.lines if line.item in names}
    count = quantity_named(text) if cue("only").search(text) else None
    return dict.fromkeys(so_far, count) if count else None  # "just one" of the only item


def _several_for_one(text: str, chosen: Counts) -> list[OrderLine]:
    """Lines with the same name, such as two sizes of one product, of which the person wants one."""
    ones = [line for line, count in chosen.items() if count == 1 or _names_a_price(text)]
    return [line for line in ones if sum(each.item == line.item for each in ones) > 1]


def _names_a_price(text: str) -> bool:
    return bool(cue("the_cheaper").search(text) or cue("the_dearer").search(text))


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
