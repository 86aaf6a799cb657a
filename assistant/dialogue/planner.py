"""Fits a message into the conversation: an answer to our question, a correction, or something new."""

from dataclasses import replace

from assistant.dialogue import slots
from assistant.dialogue.goals import GOALS, LOOKUP_OF, intent_behind
from assistant.dialogue.memory import ARGUMENT_OF, Draft, Memory
from assistant.dialogue.plan import Plan
from assistant.dialogue.pursuit import Pursuit, subject_in
from assistant.intents import Intent
from assistant.reading import Reading, Request
from assistant.reading.text import is_plain_yes
from db.tables import PendingAction
from tools.desk import Desk
from tools.tool import Area

_MAX_REMINDERS = 2
_MISSES_BEFORE_OFFERING_A_PERSON = 2
# Asked without its noun, as in "any news on WO123?", one of these means whichever kind the number is.
_NOUN_OF = {
    Intent.ORDER_STATUS: "mentions_order",
    Intent.WORK_ORDER_STATUS: "mentions_work_order",
    Intent.REFUND_STATUS: "mentions_refund",
}


class Planner:
    def __init__(
        self, desk: Desk, reading: Reading, memory: Memory, card: PendingAction | None, said_before: list[str]
    ) -> None:
        self._desk = desk
        self._reading = reading
        self._message = reading.whole
        self._memory = memory
        self._card = card
        self._said_before = said_before
        self._plan = Plan(is_sure=reading.is_sure)
        self._pursuit = Pursuit(desk, memory, self._plan)

    def plan(self) -> Plan:
        draft = self._memory.draft and self._memory.draft.model_copy(deep=True)
        if (draft and self._continue(draft)) or self._amend_card():
            self._plan.is_sure = True
            return self._plan
        for request in self._reading.requests:
            self._start(request)
        if not self._plan.intents:
            self._admit_miss()
        if draft and draft.awaiting == "words":
            self._remind(draft)
        if self._card and (intent := intent_behind(self._card.tool, self._card.arguments)):
            self._plan.area |= GOALS[intent].area
        if not self._plan.is_sure:
            self._plan.area = Area.ALL
        return self._plan

    def _continue(self, draft: Draft) -> bool:
        """Whether the message answers what we asked."""
        message = self._message
        if draft.awaiting == "yes":
            if not (
                is_plain_yes(message.text) or message.text == self._pursuit.say(f"choice.{draft.intent}")
            ):
                return False
        elif draft.awaiting == "record":
            if self._asks_anew(draft) or not self._points_at_record(draft.intent):
                return False
        elif self._is_aside(draft):
            return False
        elif not self._change_subject(draft):
            self._pursuit.fill_words(draft, slots.answered_words(draft.intent, message))
        self._pursuit.pursue(draft, message)
        return True

    def _asks_anew(self, draft: Draft) -> bool:
        """Whether a message that names a record also says what else it wants done with it."""
        message = self._message
        is_other = self._reading.is_sure and message.intent in GOALS and message.intent is not draft.intent
        return (
            is_other
            and not message.is_choice
            and any(map(message.says, ("question", "asks_for", "mentions_refund")))
        )

    def _is_aside(self, draft: Draft) -> bool:
        intent, is_sure = self._message.intent, self._reading.is_sure
        if intent is draft.intent:
            return False
        if is_sure and intent in (Intent.HUMAN, Intent.GREETING, Intent.THANKS, Intent.GOODBYE):
            return True
        if self._message.says("question") and draft.intent is not Intent.REPORT_OTHER:
            return intent in GOALS and intent.label != "new_work_order"
        is_new_write = is_sure and intent in GOALS and GOALS[intent].writes and self._message.says("asks_for")
        return is_new_write and intent.label != draft.intent.label

    def _amend_card(self) -> bool:
        """Whether the message changes the waiting card, as in "yes, but only the kettle"."""
        message = self._message
        intent = self._card and intent_behind(self._card.tool, self._card.arguments)
        if not self._card or not intent:
            return False
        draft = Draft(intent=intent, arguments=dict(self._card.arguments))
        reshapes = intent is Intent.REFUND_REQUEST and (
            message.says("reason_follows") or message.says("whole_order") or message.says("refund_only")
        )
        if not (reshapes or message.says("correction") or message.says("the_other_one")):
            return False
        if message.says("question") and message.intent is not intent and message.intent in GOALS:
            return False
        if not self._change_subject(draft):
            if intent is not Intent.REFUND_REQUEST or self._is_aside(draft):
                return False
            if message.says("reason_follows"):
                self._pursuit.fill_words(draft, slots.answered_words(intent, message))
                message = replace(message, text="")  # items in a new reason don't narrow the refund
        draft.awaiting = "words"
        self._pursuit.pursue(draft, message)
        return True

    def _change_subject(self, draft: Draft) -> bool:
        """Clears the draft's record, and what hangs on it, if the message points to another."""
        goal, message, current = GOALS[draft.intent], self._message, subject_in(draft)
        subjects = self._pursuit.subjects
        named = [
            each for subject in subjects.named(goal, message) for each in subjects.convert(goal, subject)
        ]
        if not named and message.says("correction"):
            named = subjects.pointed_at(goal, message)
        numbers = set(map(str, draft.arguments.values()))
        is_other = bool(named) and not any(each == current or each.number in numbers for each in named)
        if not (is_other or message.says("the_other_one")):
            return False
        for name in (*(ARGUMENT_OF[kind] for kind in goal.takes), "lines", "refund_type"):
            draft.arguments.pop(name, None)
        return True

    def _start(self, request: Request) -> None:
        intent = self._intent_of(request)
        if intent in GOALS:
            said = (
                " / ".join([*self._said_before[-3:], request.typed])
                if intent is Intent.HUMAN
                else request.typed
            )
            draft = Draft(intent=intent, said=said)
            if (
                intent is Intent.REFUND_REQUEST
                and self._card
                and not slots.volunteered_words(intent, request)
            ):
                # "It's broken", then "I'd rather have a refund": the reason has been given.
                self._pursuit.fill_words(draft, self._card.arguments.get("description"))
            self._pursuit.pursue(draft, self._with_shared_numbers(request))
        elif intent.label == "smalltalk" or intent is Intent.OTHER:
            self._plan.intents.append(intent)
            self._plan.area |= Area.GENERAL
            self._plan.sentences.append(self._pursuit.say(f"social.{intent}", shop=self._desk.shop.name))

    def _intent_of(self, request: Request) -> Intent:
        intent, last = request.intent, self._memory.last_intent
        if chosen := next(
            (each for each in GOALS if request.text == self._pursuit.say(f"choice.{each}")), None
        ):
            self._plan.is_sure = True
            intent = chosen
        if intent is Intent.WORK_ORDER_SEARCH and not self._desk.is_staff:
            intent = Intent.RECENT_RECORDS
        elif self._desk.is_staff and intent is Intent.RECENT_RECORDS and request.says("mentions_work_order"):
            intent = Intent.WORK_ORDER_SEARCH

        is_vague = intent not in GOALS or (intent in _NOUN_OF and not request.says(_NOUN_OF[intent]))
        is_follow_up = (
            request.says("correction") or request.says("the_other_one") or request.says("what_about")
        )
        if (
            last
            and GOALS[last].takes
            and not GOALS[last].writes
            and is_follow_up
            and self._points_at_record(last)
        ):
            return last if is_vague or not self._reading.is_sure or request.says("the_other_one") else intent
        if request.references and (is_vague or intent in (Intent.RECENT_RECORDS, Intent.WORK_ORDER_SEARCH)):
            return LOOKUP_OF[request.references[0].kind]
        if intent not in GOALS and intent.label != "smalltalk" and self._is_bare_pointer(request):
            listed = self._memory.listed
            return LOOKUP_OF[listed[0].kind if listed and not request.mentions else "order"]
        if is_vague and intent in _NOUN_OF and self._memory.focus and not self._points_at_record(intent):
            return LOOKUP_OF[next(iter(self._memory.focus))]
        return intent

    def _is_bare_pointer(self, request: Request) -> bool:
        """Just a number or "the second one". A longer message that happens to name an item is not."""
        if request.mentions:
            return True
        return (
            len(request.text) <= 24
            and request.intent is Intent.UNSURE
            and self._points_at_record(Intent.ORDER_STATUS)
        )

    def _points_at_record(self, intent: Intent) -> bool:
        message = self._message
        return bool(message.mentions or self._pursuit.subjects.pointed_at(GOALS[intent], message))

    def _with_shared_numbers(self, request: Request) -> Request:
        """In "check WO1, and who changed it?", the second request is about the first one's number."""
        return request if request.mentions else replace(request, mentions=self._message.mentions[:1])

    def _admit_miss(self) -> None:
        say = self._pursuit.say
        if is_plain_yes(self._message.text):
            self._plan.intents.append(Intent.THANKS)
            self._plan.sentences.append(say("nothing_waiting"))
        elif self._memory.misses + 1 >= _MISSES_BEFORE_OFFERING_A_PERSON and not self._desk.is_staff:
            self._plan.sentences.append(say("offer_person"))
            self._plan.choices = [say("choice.human")]
            said = " / ".join([*self._said_before[-2:], self._message.typed])
            self._plan.draft = Draft(intent=Intent.HUMAN, said=said, awaiting="yes")
        else:
            likely = self._reading.guess.ranked if self._reading.guess.confidence else ()
            offered = [each for each in (*likely, Intent.LOGISTICS, Intent.RECENT_RECORDS) if each in GOALS]
            self._plan.sentences.append(say("unsure"))
            self._plan.choices = list(dict.fromkeys(say(f"choice.{each}") for each in offered))[:3]

    def _remind(self, draft: Draft) -> None:
        """After a side question, returns to what we were asking."""
        plan = self._plan
        if not (plan.draft or plan.write or plan.replaces_card) and draft.reminders < _MAX_REMINDERS:
            draft.reminders += 1
            plan.area |= GOALS[draft.intent].area
            self._pursuit.ask_for_words(draft, again=True)
