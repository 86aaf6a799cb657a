"""Claims of action: whatever the assistant says it did, is doing or will do, a write has done."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from assistant.reply_check.knowledge import Row, tokens_in
from assistant.reply_check.sentence import Sentence
from assistant.reply_check.words import cue, find, table


@dataclass(frozen=True)
class Claim:
    deed: str
    start: int
    end: int
    is_own: bool  # "I have…", as against "it has been…"


def claims_in(sentence: Sentence) -> Iterator[Claim]:
    text = sentence.text
    if cue("speaker").search(text):
        for deed, found in find("deeds", text):
            if deed != "none" and _is_undertaken(sentence, *found.span()):
                yield Claim(deed, *found.span(), is_own=True)
    for deed, found in find("deeds", text, "outcomes"):
        start, end = found.span()
        is_open = cue("negation").search(sentence.before(start)[-24:]) or sentence.is_supposed(start, end)
        if not is_open and not (cue("is_to_come").search(found[0]) and cue("proviso").search(text)):
            yield Claim(deed, start, end, is_own=False)


def are_backed(sentence: Sentence, claims: list[Claim]) -> bool:
    return all(_is_backed(sentence, each) for each in claims)


def _is_undertaken(sentence: Sentence, start: int, end: int) -> bool:
    before = sentence.before(start)
    if cue("condition").search(before) or cue("question").match(before.strip()):
        return False
    if (sentence.follows("did", start) and cue("past_verb").match(sentence.text, start)) or (
        sentence.follows("for_you", start) and cue("done_after").search(sentence.after(end))
    ):
        return not sentence.clause(start).rstrip().endswith("吗?")
    is_offer = cue("proviso").search(sentence.text) or sentence.clause(start).rstrip().endswith("?")
    return sentence.follows("will_do", start) and not is_offer


def _is_backed(sentence: Sentence, claim: Claim) -> bool:
    known, deed = sentence.known, table("deeds")[claim.deed]
    if sentence.is_reported(claim.start) and (
        sentence.is_quoted(claim.start, claim.end)
        or claim.deed in dict(find("deeds", "\n".join(known.free_texts), "outcomes"))
    ):
        return True
    if any(tool in deed.get("tools", ()) and _is_about(sentence, claim, row) for tool, row in known.writes):
        return True
    clause = sentence.clause(claim.start)
    is_settled = not (sentence.follows("will_do", claim.start) or cue("just_now").search(clause))
    # A record shows that something was done, but not that the assistant did it.
    is_shops = not claim.is_own or bool(cue("the_shop").search(sentence.before(claim.start)))
    if (
        is_settled
        and (is_shops or _names_no_speaker(sentence, claim))
        and any(
            re.fullmatch(value, record.fields.get(name, "")) and _is_about(sentence, claim, record.fields)
            for kind, name, value in deed.get("records", ())
            for record in known.of_kind(kind)
        )
    ):
        return True
    # "We'll refund you in full" may be the shop's own promise, from its policy or a refund's next step.
    promised = "\n".join([known.policy, *known.values("next_step", "action")])
    is_general = cue("is_to_come").search(clause) or known.values("action")
    return bool(is_shops and is_general and "promised" in deed and re.search(deed["promised"], promised))


def _names_no_speaker(sentence: Sentence, claim: Claim) -> bool:
    """已为您退款 is how a shop reports a refund, whoever made it."""
    return not re.search(r"\bi\b|我", sentence.before(claim.start), re.ASCII)


def _is_about(sentence: Sentence, claim: Claim, row: Row) -> bool:
    first, last = sentence.bounds(claim.start)
    named = [each for each in sentence.numbers if first <= each.start < last]
    named = named or [each for each in sentence.numbers if each.start >= last][:1]  # ", which is SO1"
    own = {
        token for name, value in row.items() if name.endswith(("_no", "_id")) for token in tokens_in(value)
    }
    related = {record.number for each in own for record in sentence.known.numbered(each)} | own
    return not own or all(each.number in related for each in named)
