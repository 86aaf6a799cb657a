"""Puts a message's reading together."""

from dataclasses import dataclass, replace

from assistant.intents import Classifier, Guess, Intent
from assistant.reading.numbers import Mention, find_mentions
from assistant.reading.plain_requests import button_intent, guess_intent, has_condition
from assistant.reading.text import after, clause_spans, detect_language, trimmed
from db.lookup import Reference
from db.records import Records
from prompts import cue
from prompts.spelling import simplified

SURE = 0.8
CHOICE_SEPARATOR = " · "
_MAX_CLAUSES = 8
_MAX_REQUESTS = 3
_NOT_REQUESTS = ("smalltalk", "other", "unsure")


@dataclass(frozen=True)
class Request:
    """One thing that a message asks for."""

    guess: Guess
    typed: str  # the person's own words, for quoting
    text: str  # the same in Simplified Chinese and half-width, for matching
    mentions: tuple[Mention, ...]

    @property
    def intent(self) -> Intent:
        return self.guess.intent

    @property
    def is_sure(self) -> bool:
        return self.guess.confidence >= SURE and self.intent is not Intent.UNSURE

    @property
    def references(self) -> list[Reference]:
        return [reference for mention in self.mentions for reference in mention.references]

    @property
    def unknown_numbers(self) -> list[str]:
        return [mention.typed for mention in self.mentions if not mention.references]

    @property
    def is_record_button(self) -> bool:
        """Its text describes a record, and asks nothing about the items or the status in it."""
        return CHOICE_SEPARATOR in self.text and bool(self.references)

    @property
    def is_intent_button(self) -> bool:
        return button_intent(self.typed) is not None

    def says(self, *cue_names: str) -> bool:
        """Whether any of the cues is in it."""
        return any(cue(name).search(self.text) for name in cue_names)


@dataclass(frozen=True)
class Reading:
    language: str
    whole: Request
    requests: tuple[Request, ...]  # the whole message, or its parts if it asks for several things

    @property
    def guess(self) -> Guess:
        return self.whole.guess


def read_message(records: Records, classifier: Classifier, typed: str, language: str) -> Reading:
    text = simplified(typed)
    whole = Request(guess_intent(classifier, typed), typed, text, tuple(find_mentions(records, text)))
    if whole.is_record_button:
        # A product's name says nothing of the person's intent or language.
        number = typed.partition(CHOICE_SEPARATOR)[0]
        named = _part(whole, number, Guess(Intent.UNSURE, 0.0, ()))
        if named.references:
            whole = replace(named, text=number + CHOICE_SEPARATOR)
            return Reading(language, whole, (whole,))
    return Reading(detect_language(text, language), whole, _split(classifier, whole) or (whole,))


def _split(classifier: Classifier, whole: Request) -> tuple[Request, ...]:
    """A clause that is plainly a new request starts a part. The others stay with it, as its context."""
    typed = whole.typed
    comment = after("comment_follows", typed) or ""  # whatever it asks for, it asks of staff
    spans = clause_spans(typed[: len(typed) - len(comment)])
    if not 1 < len(spans) <= _MAX_CLAUSES or has_condition(whole.text):
        return ()
    openers: dict[int, Request] = {}  # by place among the clauses
    for place, (start, end) in enumerate(spans):
        clause = _part(whole, typed[start:end], guess_intent(classifier, typed[start:end].strip()))
        if whole.intent is Intent.POLICY and not clause.is_sure and clause.text.endswith("?"):
            clause = replace(clause, guess=whole.guess)
        if _is_request(clause, whole) and not any(_belongs_to(clause, each) for each in openers.values()):
            openers[place] = clause
    if not 1 < len(openers) <= _MAX_REQUESTS:
        return ()
    later = list(openers)[1:]
    starts = [0, *(spans[place][0] for place in later)]
    ends = [*(spans[place - 1][1] for place in later), len(typed)]
    return tuple(
        _part(whole, typed[start:end], opener.guess)
        for start, end, opener in zip(starts, ends, openers.values(), strict=True)
    )


def _part(whole: Request, typed: str, guess: Guess) -> Request:
    text = simplified(typed := trimmed(typed))
    return Request(guess, typed, text, tuple(each for each in whole.mentions if each.typed in text))


def _is_request(clause: Request, whole: Request) -> bool:
    if clause.intent is Intent.HUMAN:
        return whole.intent is Intent.HUMAN
    is_asked = clause.says("question") or (
        clause.intent is not Intent.POLICY
        and (clause.intent is whole.intent or clause.says("asks_for", "asks_for_refund"))
    )
    is_refusal = clause.says("refuses_refund") and whole.intent is not Intent.REFUND_WITHDRAW
    is_clear = clause.is_sure or (clause.intent.label == "where_is_order" and clause.says("question"))
    return is_asked and is_clear and clause.intent.label not in _NOT_REQUESTS and not is_refusal


def _belongs_to(clause: Request, earlier: Request) -> bool:
    """Whether it only says more about an earlier request: the same thing again, or a refund's reason."""
    if clause.intent is Intent.POLICY or (clause.mentions and earlier.mentions):
        return clause.intent is earlier.intent is not Intent.POLICY
    labels = {clause.intent.label, earlier.intent.label}
    is_reason = earlier.intent is Intent.REFUND_REQUEST and clause.says("is_a_reason")
    return clause.intent is earlier.intent or is_reason or labels in ({"new_work_order"}, {"where_is_order"})
