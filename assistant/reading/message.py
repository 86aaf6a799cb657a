"""Puts a message's reading together."""

from dataclasses import dataclass

from assistant.intents import Classifier, Guess, Intent
from assistant.reading.numbers import Mention, find_mentions
from assistant.reading.text import clauses, detect_language, simplified
from db.lookup import Reference
from db.records import Records
from prompts import cue

SURE = 0.8
CHOICE_SEPARATOR = " · "
_MAX_CLAUSES = 6
_MAX_REQUESTS = 3
_NOT_REQUESTS = ("smalltalk", "other", "unsure")


@dataclass(frozen=True)
class Request:
    """One thing that a message asks for."""

    intent: Intent
    typed: str  # the person's own words, for quoting
    text: str  # the same in Simplified Chinese and half-width, for matching
    mentions: tuple[Mention, ...]

    @property
    def references(self) -> list[Reference]:
        return [reference for mention in self.mentions for reference in mention.references]

    @property
    def unknown_numbers(self) -> list[str]:
        return [mention.typed for mention in self.mentions if not mention.references]

    @property
    def is_choice(self) -> bool:
        """A choice button's text, which describes a record without asking anything about its parts."""
        return CHOICE_SEPARATOR in self.text

    def says(self, cue_name: str) -> bool:
        return bool(cue(cue_name).search(self.text))


@dataclass(frozen=True)
class Reading:
    language: str
    guess: Guess
    whole: Request
    requests: tuple[Request, ...]  # the whole message, or its parts if it asks for several things

    @property
    def is_sure(self) -> bool:
        return self.guess.confidence >= SURE and self.guess.intent is not Intent.UNSURE


def read_message(records: Records, classifier: Classifier, typed: str, language: str) -> Reading:
    text = simplified(typed)
    guess = classifier.classify(typed)
    whole = Request(guess.intent, typed, text, tuple(find_mentions(records, text)))
    return Reading(detect_language(text, language), guess, whole, _split(classifier, whole) or (whole,))


def _split(classifier: Classifier, whole: Request) -> tuple[Request, ...]:
    """Only clauses that are plainly requests on their own count. The rest is context for the whole."""
    parts = clauses(whole.text)
    if not 1 < len(parts) <= _MAX_CLAUSES:
        return ()
    requests: dict[tuple[Intent, tuple[Mention, ...]], Request] = {}
    for part in parts:
        guess = classifier.classify(part)
        is_asked = (
            guess.intent is whole.intent or cue("question").search(part) or cue("asks_for").search(part)
        )
        own = tuple(mention for mention in whole.mentions if mention.typed in part)
        is_clear = guess.confidence >= SURE and guess.intent.label not in _NOT_REQUESTS
        if is_asked and (is_clear or (own and len(whole.mentions) > 1)):
            requests.setdefault((guess.intent, own), Request(guess.intent, part, part, own))
    if len(requests) < 2 or cue("condition").search(whole.text):
        return ()
    return tuple(requests.values())[:_MAX_REQUESTS]
