"""Statuses: each one asserted or denied agrees with the record it is said of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from assistant.reply_check.knowledge import NUMBER_OF, Record, tokens_in
from assistant.reply_check.sentence import Mention, Sentence
from assistant.reply_check.subjects import records_meant, subject_of
from assistant.reply_check.words import cue, find, table


@dataclass(frozen=True)
class Status:
    name: str
    start: int
    end: int
    is_denied: bool

    @property
    def meaning(self) -> dict[str, Any]:
        """For each kind of record, the statuses in which it is true."""
        meaning: dict[str, Any] = table("statuses")[self.name]
        return meaning

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in NUMBER_OF if kind in self.meaning]


def statuses_in(sentence: Sentence) -> Iterator[Status]:
    """Those that the sentence asserts or denies, leaving out questions, conditions and the future."""
    for name, found in find("statuses", sentence.text):
        start, end = found.span()
        if name == "none" or sentence.is_supposed(start, end) or sentence.follows("not_yet_so", start):
            continue
        is_denied = bool(
            cue("denying_prefix").match(found[0])
            or sentence.follows("negation", start)
            or re.match(r" ?[:?] ?(?:no\b|none|not |无|否|[$¥]?0(?:\.00)?(?![\d.:-]))", sentence.text[end:])
        )
        yield Status(name, start, end, is_denied)


def are_supported(sentence: Sentence, statuses: list[Status], *, is_dated: bool) -> bool:
    return all(
        sentence.is_quoted(each.start, each.end) or _holds(sentence, each, is_dated) for each in statuses
    )


def tell_of_this_turn(sentence: Sentence, statuses: list[Status]) -> bool:
    return any(record.is_fresh for each in statuses for record in sentence.known.of_kind(*each.kinds))


def agrees_on_what_exists(sentence: Sentence, *, has_details: bool) -> bool:
    """Nothing is described that wasn't found, and nothing that was found is said to be missing."""
    for mention in sentence.numbers:
        clause = sentence.clause(mention.start)
        if sentence.is_supposed(mention.start, mention.end):
            continue
        if mention.records:
            rest = sentence.after(mention.end).lstrip()
            is_unfound = sentence.follows("could_not_find", mention.start) and not rest.startswith(
                ("的", "'s")
            )
            if is_unfound or cue("does_not_exist").match(rest):
                return False
        elif _is_undescribed(sentence, mention) and not cue("denial").search(clause):
            is_alone = len(sentence.numbers) == 1 and not cue("denial").search(sentence.text)
            if cue("describes").search(clause) or (has_details and is_alone):
                return False
    return True


def _is_undescribed(sentence: Sentence, mention: Mention) -> bool:
    known = sentence.known
    return mention.number in known.missing or (
        mention.number in known.tokens and mention.number not in known.text
    )


def _holds(sentence: Sentence, status: Status, is_dated: bool) -> bool:
    subject = subject_of(sentence, status.start, status.end, status.kinds)
    if not subject.anchors and _is_general(sentence, status, subject.kind):
        return True
    is_of_another_kind = subject.kind is None and not any(
        records_meant(sentence, status.kinds, anchor) for anchor in subject.anchors if anchor.records
    )
    if (
        status.meaning.get("is_common_word")
        and is_of_another_kind
        and any(a.records for a in subject.anchors)
    ):
        return True
    if _is_passed_on(sentence, status):
        return True
    is_history = is_dated or sentence.follows("past", status.start)
    return all(
        _holds_for(sentence, status, subject.kind, anchor, is_history) for anchor in subject.anchors or [None]
    )


def _holds_for(
    sentence: Sentence, status: Status, kind: str | None, anchor: Mention | None, is_history: bool
) -> bool:
    known = sentence.known
    if _is_in_an_error(sentence, status, anchor):
        return True
    if anchor and not anchor.records and _is_undescribed(sentence, anchor):
        return status.is_denied and status.name == "submitted"
    words = sentence.text[status.start : status.end]
    unmapped = (each for each in (anchor.records if anchor else known.records.values()) if not each.statuses)
    if not status.is_denied and any(words in each.fields.get("status_text", "") for each in unmapped):
        return True  # the shop's own word for a status that we don't know
    records = _candidates(sentence, status, kind, anchor, is_history)
    verdicts = [_agrees(sentence, status, each, is_history) for each in records]
    is_said_of_both = (
        len(records) == 2 and not anchor and cue("both").search(sentence.before(status.start + 1))
    )
    if all(verdicts) if is_said_of_both else any(verdicts):
        return True
    if status.is_denied:
        # With no refund in sight, "nothing has been refunded" is the safe thing to say.
        return not records and status.meaning.get("deniable", False)
    # A work order's "Opened" says nothing about a refund.
    about = "refund|return|退" if kind == "refund" else ""
    actions = "\n".join(each for each in known.values("action") if re.search(about, each))
    is_logged = "logged" in status.meaning and re.search(status.meaning["logged"], actions)
    return bool(is_logged) and (is_history or not records)


def _candidates(
    sentence: Sentence, status: Status, kind: str | None, anchor: Mention | None, is_history: bool
) -> list[Record]:
    def of(*kinds: str) -> list[Record]:
        return _with_a_status(records_meant(sentence, set(kinds) & set(status.kinds), anchor))

    if kind == "parcel":
        return of("parcel") or of("order")
    if kind == "order":
        # An order is what all its parcels are, and is refunded when its refund is paid.
        parcels = of("parcel")
        enough = any if status.meaning.get("one_parcel_will_do") else all
        if parcels and enough(_agrees(sentence, status, each, is_history) for each in parcels):
            return parcels
        return (of("order") or parcels) + (of("refund") if status.name == "refunded" else [])
    return of(kind) if kind else of(*status.kinds)


def _with_a_status(records: list[Record]) -> list[Record]:
    return [each for each in records if each.statuses or each.marks or "status_text" in each.fields]


def _agrees(sentence: Sentence, status: Status, record: Record, is_history: bool) -> bool:
    true_of = set(status.meaning.get(record.kind, ()))
    if status.is_denied:
        return bool(record.statuses - true_of) and not record.marks & true_of
    has_money_back = {"refunded"} if "refunded" in record.fields else set()
    if (record.statuses | record.marks | has_money_back) & true_of:
        return True
    events = "\n".join(event.get("status_text", "") for event in record.events)
    return is_history and _has(events, status)


def _is_general(sentence: Sentence, status: Status, kind: str | None) -> bool:
    """Said of orders at large, or of something that isn't a record."""
    before, after = sentence.before(status.start), sentence.after(status.end)
    is_definite = cue("definite").search(before + sentence.text[status.start : status.end])
    if cue("kind_of_thing").match(after.lstrip()) and not sentence.follows("owned", status.start):
        return True
    if status.meaning.get("is_common_word") and kind is None and not cue("same_topic").match(sentence.text):
        return True
    if is_definite:
        # "Your refund is paid to the card you used" retells a policy.
        is_present = re.search(r"\b(?:is|are)(?: [a-z]+ly)? $", before)
        return bool(sentence.known.policy and is_present and cue("as_a_rule").match(after.lstrip()))
    return bool(
        cue("at_large").search(sentence.text)
        or (sentence.known.policy and not any(each.is_fresh for each in sentence.known.records.values()))
        or (sentence.known.policy and _has(sentence.known.policy, status))
    )


def _is_passed_on(sentence: Sentence, status: Status) -> bool:
    """Given as a note's word or the person's own, and it is."""
    known, before = sentence.known, sentence.before(status.start)
    if sentence.is_reported(status.start) and _has("\n".join(known.free_texts), status):
        return True
    if cue("hearsay").search(before) and _has(known.said, status):
        return True
    is_complaint = status.meaning.get("complaint") == ("denied" if status.is_denied else "asserted")
    if not is_complaint or not cue("sympathy").search(sentence.text):
        return False
    return not known.records or bool(cue("sympathy").search(before) and _has(known.said, status))


def _has(text: str, status: Status) -> bool:
    return any(name == status.name for name, _ in find("statuses", text))


def _is_in_an_error(sentence: Sentence, status: Status, anchor: Mention | None) -> bool:
    """A refusal such as "order SO1 is cancelled, so…" is written by our code from the record."""
    for error in sentence.known.errors:
        if anchor is None or anchor.number is None or anchor.number in tokens_in(error):
            told = statuses_in(Sentence(error, sentence.known))
            if any((each.name, each.is_denied) == (status.name, status.is_denied) for each in told):
                return True
            if not status.is_denied and re.search(status.meaning.get("refused_as", "(?!)"), error):
                return True
    return False
