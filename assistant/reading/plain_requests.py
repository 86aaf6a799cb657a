"""What is asked in so many words. Here a rule is surer than the classifier, and its mistakes cost most."""

import re
from dataclasses import replace
from functools import cache

from assistant.intents import Classifier, Guess, Intent
from assistant.reading.text import clauses
from prompts import LANGUAGES, cue, load
from prompts.spelling import simplified

# "It's cracked, I want a refund" looks like a report of damage, and a number can make it look like a look-up.
_MAY_HIDE_A_REFUND = ("unsure", "where_is_order", "refund_request")


def guess_intent(classifier: Classifier, typed: str) -> Guess:
    if intent := button_intent(typed):
        return _certain(intent)
    text, refusals = cue("refuses_person").subn(" ", simplified(typed))
    if plainly_asks_for_person(text):
        return _certain(Intent.HUMAN)
    guess = classifier.classify(text if refusals else typed)
    if refusals and guess.intent is Intent.HUMAN:
        return replace(guess, intent=Intent.UNSURE)
    may_be_refund = guess.intent.label == "new_work_order" or (
        guess.intent.label in _MAY_HIDE_A_REFUND and Intent.REFUND_REQUEST in guess.ranked
    )
    return _certain(Intent.REFUND_REQUEST) if may_be_refund and plainly_asks_for_refund(text) else guess


def button_intent(typed: str) -> Intent | None:
    """What the choice button with this text stands for."""
    return _buttons().get(typed.strip())


def plainly_asks(cue_name: str, text: str) -> bool:
    """Whether the cue appears with no negation just before it, and no condition that it depends on."""
    for sentence in re.split(r"(?<=[。!?\n])|(?<=\. )", text):
        conditions = _conditions(sentence)
        for match in cue(cue_name).finditer(sentence):
            # 再不转人工我就投诉 is a demand: the request is the condition, not what follows from it.
            before = sentence[: match.start()].removesuffix("再不")
            if not cue("negation_before").search(before) and all(at >= len(before) for at in conditions):
                return True
    return False


def plainly_asks_for_person(text: str) -> bool:
    asking = [clause for clause in clauses(text) if cue("asks_for_person").search(clause)]
    return plainly_asks("asks_for_person", text) and not all(map(cue("asks_staff_hours").search, asking))


def plainly_asks_for_refund(text: str) -> bool:
    asking = [clause for clause in clauses(text) if cue("asks_for_refund").search(clause)]
    return plainly_asks("asks_for_refund", text) and not all(map(is_real_question, asking))


def has_condition(text: str) -> bool:
    return bool(_conditions(text))


def is_real_question(text: str) -> bool:
    """ "Can you cancel it?" is a request. "Can I cancel it?" is a question."""
    return bool(cue("question").search(text)) and not cue("polite").search(text)


def _conditions(text: str) -> list[int]:
    """Where each starts, leaving out those that are only good manners."""
    polite = [range(*match.span()) for match in cue("polite").finditer(text)]
    starts = (match.start() for match in cue("condition").finditer(text))
    return [at for at in starts if not any(at in span for span in polite)]


def _certain(intent: Intent) -> Guess:
    return Guess(intent, 1.0, (intent,))


@cache
def _buttons() -> dict[str, Intent]:
    return {
        text: Intent(intent)
        for language in LANGUAGES
        for intent, text in load(f"{language}/dialogue")["choice"].items()
    }
