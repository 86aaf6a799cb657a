"""Messages that reply to something waiting: an answer to our question, a correction, or a change of mind."""

from assistant.dialogue import slots
from assistant.dialogue.goals import GOALS, subject_in
from assistant.dialogue.items import lines_named
from assistant.dialogue.memory import ARGUMENT_OF, Draft
from assistant.dialogue.pursuit import Pursuit, set_words
from assistant.intents import Intent
from assistant.reading import Request
from assistant.reading.text import clauses, is_plain_yes
from db.tables import OrderLine
from prompts import cue
from tools.work_order_changes import has_address

_SCOPE_CUES = ("only", "whole_order", "keeps_item", "refund_only")
_FREE_TEXT = (Intent.REPORT_OTHER, Intent.WORK_ORDER_FEEDBACK)


class Reply:
    """Each method says whether the message is such a reply, and if so takes the request forward."""

    def __init__(self, message: Request, pursuit: Pursuit) -> None:
        self._message = message
        self._pursuit = pursuit

    def drops(self, draft: Draft) -> bool:
        """A change of mind in more words than a plain no."""
        message, is_refund = self._message, draft.intent is Intent.REFUND_REQUEST
        dropping = [
            clause
            for clause in clauses(message.text)
            if cue("drops_request").search(clause) or (is_refund and cue("refuses_refund").search(clause))
            if not cue("question").search(clause)
        ]
        if is_refund and draft.awaiting == "words":  # asked why, "I changed my mind" is the reason
            dropping = [clause for clause in dropping if not cue("is_a_reason").search(clause)]
        if not dropping or draft.intent is Intent.REFUND_WITHDRAW:
            return False
        if self._points_elsewhere(draft) and not message.says("question"):
            return False  # "forget it, I meant the other order" is a correction
        names_part = is_refund and bool(self._items_named(draft))
        return not (
            names_part or message.says("condition", "reason_follows", "refund_only", "asks_for_refund")
        )

    def is_complaint_for(self, draft: Draft) -> bool:
        """ "Your staff were rude" looks like a call for a person, but we have just asked what is wrong."""
        message = self._message
        is_asked = draft.intent in _FREE_TEXT and draft.awaiting == "words"
        return is_asked and not message.is_intent_button and not message.says("asks_for_person", "asks_for")

    def answers(self, draft: Draft) -> bool:
        message = self._message
        if draft.awaiting == "yes" or message.is_intent_button:
            is_taken = (
                message.intent is draft.intent if message.is_intent_button else is_plain_yes(message.text)
            )
            if not (is_taken and draft.awaiting == "yes"):
                return False
        elif draft.awaiting == "record":
            return self._chooses_record(draft)
        elif (
            is_plain_yes(message.text)
            or self._is_aside(draft)
            or (
                message.says("asks_for_refund")
                and self._points_elsewhere(draft)
                and not message.says("correction")
            )
        ):
            return False
        elif not self._changes_subject(draft):
            if message.says("keeps_item") and self._items_named(draft) and not self._gives_reason(draft):
                draft.said = message.typed  # which items, and not yet why
                self._pursuit.pursue(draft, message)
                return True
            if not set_words(draft, slots.answered_words(draft.intent, message)):
                return False
            draft.said = (
                message.typed
                if message.says("only", "keeps_item") and message.says("asks_for_refund")
                else ""
            )
        self._pursuit.pursue(draft, message)
        return True

    def rescopes(self, card: Draft) -> bool:
        """Words about what a waiting refund covers, which out of context read as all sorts of things."""
        message = self._message
        if card.intent is not Intent.REFUND_REQUEST or message.mentions or message.is_intent_button:
            return False
        names_items = self._items_named(card) and not message.says("question")
        if not (
            (names_items and message.says("keeps_item", "only", "as_well", "correction"))
            or message.says("the_cheaper", "the_dearer", "asks_the_amount", "refund_only")
        ) or (self._gives_reason(card) and not message.says("as_well", "the_cheaper")):
            return False
        card.said = message.typed
        self._pursuit.pursue(card, message)
        return True

    def amends(self, card: Draft) -> bool:
        """As in "yes, but only the kettle"."""
        if self._message.is_intent_button or self._is_aside(card):
            return False
        is_amended = self._changes_subject(card) or (
            not self._points_elsewhere(card) and self._changes_details(card)
        )
        if is_amended:
            self._pursuit.pursue(card, self._message)
        return is_amended

    def _chooses_record(self, draft: Draft) -> bool:
        message, goal = self._message, GOALS[draft.intent]
        is_answer = self._gives_reason(draft) or message.says("all_of_them")
        is_other = message.is_sure and message.intent in GOALS and message.intent is not draft.intent
        is_new_write = (
            is_other and GOALS[message.intent].writes and not (goal.writes or message.says("correction"))
        )
        if is_other and (is_new_write or message.says("question", "asks_for")) and not is_answer:
            return False
        has_words = self._gives_reason(draft) and set_words(
            draft, slots.volunteered_words(draft.intent, message)
        )
        if message.mentions or self._pursuit.subjects.pointed_at(goal, message, draft.options):
            draft.said = f"{draft.said}, {message.typed}"
            self._pursuit.pursue(draft, message)
            return True
        if message.says("all_of_them") and draft.options and not goal.writes:
            self._pursuit.look_up_each(goal, draft.options, [])
        elif message.says("none_of_them"):
            self._pursuit.questions.ask_for_number(draft)
        elif has_words and draft.options:
            self._pursuit.questions.ask_which(draft, draft.options)
        else:
            return False
        return True

    def _is_aside(self, draft: Draft) -> bool:
        """Whether the message leaves the request for now, to ask or say something else."""
        message = self._message
        if self._gives_reason(draft):
            return False
        is_other = message.intent is not draft.intent
        is_look_up = message.is_sure and message.intent in GOALS and not GOALS[message.intent].writes
        if message.says("question"):
            if draft.intent in _FREE_TEXT and draft.awaiting == "words":
                return is_look_up and bool(message.mentions)
            return is_other or (draft.intent is Intent.REFUND_REQUEST and not message.says(*_SCOPE_CUES))
        if message.intent.label == "smalltalk":
            return message.is_sure and message.says("social") and len(clauses(message.text)) == 1
        if draft.intent is Intent.REFUND_REQUEST and message.says("asks_for_refund"):
            return False
        is_write = message.intent in GOALS and GOALS[message.intent].writes
        gives_address = message.intent is Intent.REPORT_ADDRESS and has_address(message.text)
        is_new_write = (
            is_other and is_write and (gives_address or message.says("asks_for", "asks_for_refund"))
        )
        # What is asked for in a description or a comment is asked of staff.
        return is_new_write and not (draft.awaiting == "words" and message.intent.label in _own_labels(draft))

    def _gives_reason(self, draft: Draft) -> bool:
        stated = [each for each in clauses(self._message.text) if not cue("question").search(each)]
        return draft.intent is Intent.REFUND_REQUEST and any(
            cue("is_a_reason").search(each) or cue("reason_follows").search(each) for each in stated
        )

    def _changes_subject(self, draft: Draft) -> bool:
        """Clears the draft's record, and what hangs on it, if the message corrects it to another."""
        message = self._message
        is_bare = message.intent not in GOALS or not message.is_sure
        is_correction = message.says("correction") or (is_bare and bool(message.mentions))
        if not (message.says("the_other_one") or (is_correction and self._points_elsewhere(draft))):
            return False
        if draft.intent is Intent.REPORT_EXCHANGE and not message.mentions and not message.says("correction"):
            return False  # "for a different one"
        for name in (*(ARGUMENT_OF[kind] for kind in GOALS[draft.intent].takes), "lines", "refund_type"):
            draft.arguments.pop(name, None)
        draft.said, draft.options = message.typed, []
        return True

    def _points_elsewhere(self, draft: Draft) -> bool:
        goal, subjects = GOALS[draft.intent], self._pursuit.subjects
        if not goal.takes or subject_in(draft) is None:
            return False
        named = [each for one in subjects.named(goal, self._message) for each in subjects.linked(goal, one)]
        found = named or subjects.pointed_at(goal, self._message)
        return bool(found) and not any(each.number in draft.arguments.values() for each in found)

    def _changes_details(self, card: Draft) -> bool:
        message, words = self._message, GOALS[card.intent].words
        if words is None:
            return False
        if card.intent is Intent.REFUND_REQUEST:
            return self._changes_refund(card)
        if (
            message.intent in (card.intent, Intent.UNSURE)
            or message.says("correction")
            or message.unknown_numbers
        ):
            return set_words(card, slots.amended_words(card.intent, card.arguments[words], message))
        return False

    def _changes_refund(self, card: Draft) -> bool:
        message = self._message
        card.said = message.typed
        if self._gives_reason(card):
            return set_words(card, slots.volunteered_words(card.intent, message))
        if message.intent is Intent.REPORT_OTHER and not message.says("names_a_request", "asks_for"):
            return set_words(card, slots.answered_words(card.intent, message))  # more about why
        is_same = message.intent is card.intent or message.says("asks_for_refund")
        return is_same or bool(self._items_named(card)) or message.says(*_SCOPE_CUES)

    def _items_named(self, draft: Draft) -> list[OrderLine]:
        """Of an order with several, since naming the only item is naming the order."""
        subject = subject_in(draft)
        order = self._pursuit.subjects.order_of(subject) if subject else None
        return lines_named(self._message.text, order) if order and len(order.lines) > 1 else []


def _own_labels(draft: Draft) -> tuple[str, ...]:
    if draft.intent is Intent.REFUND_REQUEST:
        return ()
    return (draft.intent.label, "new_work_order")
