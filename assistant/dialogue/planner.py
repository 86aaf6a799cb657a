"""Plans a turn: the message replies to something that is waiting, or asks for something new."""

from dataclasses import replace
from typing import Any

from assistant.dialogue.goals import GOALS, intent_behind
from assistant.dialogue.hedges import policy_call
from assistant.dialogue.meaning import Meaning, is_tentative
from assistant.dialogue.memory import Draft, Memory
from assistant.dialogue.plan import Plan
from assistant.dialogue.pursuit import Pursuit
from assistant.dialogue.replies import Reply
from assistant.dialogue.search_filters import search_filters
from assistant.intents import Intent
from assistant.reading import Reading, Request
from assistant.reading.plain_requests import is_real_question
from assistant.reading.text import clauses, is_plain_no, is_plain_thanks, is_plain_yes
from db.handoffs import open_handoff
from db.tables import PendingAction
from db.vocabulary import Priority
from prompts.spelling import simplified
from tools.desk import Desk
from tools.tool import Area
from tools.work_order_changes import has_address

_ON_THE_SHOPS_TERMS = (Intent.REPORT_EXCHANGE, Intent.REPORT_INVOICE, Intent.REPORT_ADDRESS)
_CLOSINGS = ([Intent.THANKS], [Intent.GOODBYE])
_MAX_REMINDERS = 2
_MISSES_BEFORE_OFFERING_A_PERSON = 2


class Planner:
    def __init__(
        self, desk: Desk, reading: Reading, memory: Memory, card: PendingAction | None, said_before: list[str]
    ) -> None:
        self._desk = desk
        self._requests = reading.requests
        self._message = reading.whole
        self._memory = memory
        self._said_before = said_before
        self._draft = memory.draft and memory.draft.model_copy(deep=True)
        self._card = _as_draft(card) if card else None
        self._plan = Plan(is_sure=all(each.is_sure for each in reading.requests))
        self._pursuit = Pursuit(desk, memory, self._plan)
        self._questions = self._pursuit.questions
        self._meaning = Meaning(desk, memory, self._pursuit.subjects)

    def plan(self) -> Plan:
        plan = self._plan
        if self._replies():
            plan.is_sure = True
            self._return_to(self._draft and self._draft.interrupts)
        else:
            self._start_afresh()
            self._return_to(self._draft and (self._draft.interrupts or self._draft))
        plan.is_only_thanks = plan.intents in _CLOSINGS and is_plain_thanks(self._message.text)
        # The area limits the tools that a model is offered, so it covers every reading that may be right.
        for each in (self._message, *self._requests, self._card, plan.draft):
            plan.area |= GOALS[each.intent].area if each and each.intent in GOALS else Area(0)
        if not plan.is_sure or not plan.area:
            plan.area = Area.ALL
        return plan

    def _replies(self) -> bool:
        reply, draft, card = Reply(self._message, self._pursuit), self._draft, self._card
        if any(map(_wants_person, self._requests)) and not (draft and reply.is_complaint_for(draft)):
            return False
        if (waiting := draft or card) and reply.drops(waiting):
            return self._drop(waiting)
        if draft and reply.answers(draft):
            self._plan.intents = self._plan.intents or [draft.intent]
            return True
        return bool(card and (reply.rescopes(card) or (len(self._requests) == 1 and reply.amends(card))))

    def _drop(self, waiting: Draft) -> bool:
        """False if the message goes on to ask for something else."""
        self._plan.replaces_card = waiting is self._card
        self._draft = None
        self._say_only("declined")
        self._requests = tuple(
            each
            for each in self._requests
            if each.is_sure and each.intent in GOALS
            if each.intent in _ON_THE_SHOPS_TERMS or each.says("question", "asks_for")
            if each.intent not in (waiting.intent, Intent.REFUND_REQUEST, Intent.REFUND_WITHDRAW)
        )
        self._plan.is_sure = True
        return not self._requests

    def _start_afresh(self) -> None:
        text = self._message.text
        # With nothing waiting, "cancel it" is about an order.
        if is_plain_yes(text) or (is_plain_no(text) and not self._message.says("cancel_order")):
            if not (self._draft and _can_repeat(self._draft)):
                self._say_only("nothing_waiting" if is_plain_yes(text) else "nothing_declined")
                return
        else:
            # A turn holds one change or question, and a request for a person comes before any other.
            for request in sorted(self._requests, key=lambda each: not _wants_person(each)):
                self._start(request)
        if self._plan.intents in ([], [Intent.OTHER]):
            self._admit_miss()

    def _start(self, request: Request) -> None:
        if not self._names_order(request):
            # In "check WO1, and who changed it?", the second request is about the first one's number.
            request = replace(request, mentions=self._message.mentions[:1])
        plan, intent = self._plan, self._meaning.of(request)
        if intent is not request.intent and not request.is_intent_button:
            plan.area = Area.ALL
        if intent not in GOALS:
            if intent is not Intent.UNSURE:
                plan.intents.append(intent)
                plan.area |= Area.GENERAL
                self._questions.tell(f"social.{intent}", shop=self._desk.shop.name)
            return
        draft = self._new_draft(intent, request)
        if GOALS[intent].writes and (plan.write or plan.draft):
            if Intent.HUMAN not in plan.intents:
                self._questions.tell("one_at_a_time")
        elif intent is Intent.HUMAN and draft.is_tentative and not self._desk.is_staff:
            self._offer_person(draft, request)
        elif _asks_about_terms(intent, request) and self._add_policy(request):
            plan.intents.append(Intent.POLICY)
            self._questions.offer(draft, "offer_request")
        else:
            self._pursuit.pursue(draft, request)
        if _needs_policy_too(intent, request):
            self._add_policy(request)

    def _new_draft(self, intent: Intent, request: Request) -> Draft:
        draft = Draft(
            intent=intent,
            said=request.typed,
            arguments=self._given_arguments(intent, request),
            is_by_number=bool(request.references),
            is_tentative=is_tentative(intent, request),
        )
        report = self._card and self._card.arguments.get("description")
        if intent is Intent.REFUND_REQUEST and report and not self._names_order(request):
            # "It's broken", then "I'd rather have a refund": the reason has been given.
            draft.said, draft.arguments["reason"] = f"{report}, {request.typed}", report
        return draft

    def _names_order(self, request: Request) -> bool:
        return bool(
            request.mentions or self._pursuit.subjects.pointed_at(GOALS[Intent.ORDER_STATUS], request)
        )

    def _given_arguments(self, intent: Intent, request: Request) -> dict[str, Any]:
        match intent:
            case Intent.POLICY:
                return {"question": request.typed}
            case Intent.HUMAN:
                said = [each for each in self._said_before if not (is_plain_yes(each) or is_plain_no(each))]
                return {"summary": " / ".join([*said[-3:], self._message.typed])}
            case Intent.WORK_ORDER_URGE:
                return {"priority": Priority.NORMAL if request.says("not_urgent") else Priority.HIGH}
            case Intent.WORK_ORDER_SEARCH:
                earlier = self._said_before[-1:] if self._meaning.refines_search(request) else []
                filters = [
                    search_filters(self._desk.records, simplified(each)) for each in (*earlier, request.typed)
                ]
                return filters[0] | filters[-1]
        return {}

    def _offer_person(self, draft: Draft, request: Request) -> None:
        self._plan.intents.append(Intent.POLICY)
        self._plan.is_sure = False
        if request.says("asks_staff_hours"):
            self._add_policy(request)
        self._questions.offer(draft, "confirm_person")

    def _add_policy(self, request: Request) -> bool:
        call = policy_call(self._desk, request)
        self._plan.reads += [call] if call else []
        return call is not None

    def _admit_miss(self) -> None:
        plan, message = self._plan, self._message
        if message.says("refuses_person") and open_handoff(
            self._desk.records.session, self._desk.conversation_id
        ):
            plan.sentences.clear()
            plan.leaves_queue = True
            self._say_only("left_queue")
        elif message.says("refuses_person", "refuses_refund"):
            plan.sentences.clear()
            self._say_only("nothing_declined")
        elif self._memory.misses + 1 >= _MISSES_BEFORE_OFFERING_A_PERSON and not self._desk.is_staff:
            plan.sentences.clear()
            self._questions.offer(self._new_draft(Intent.HUMAN, message), "offer_person")
        elif not plan.intents and not (self._draft and _can_repeat(self._draft)):
            likely = message.guess.ranked if message.guess.confidence else ()
            unfit = Intent.HUMAN if self._desk.is_staff else Intent.WORK_ORDER_SEARCH
            offered = [*likely, Intent.LOGISTICS, Intent.RECENT_RECORDS, Intent.REFUND_STATUS]
            offered = [each for each in dict.fromkeys(offered) if each in GOALS and each is not unfit]
            self._questions.tell("unsure")
            plan.choices = [self._questions.button(each) for each in offered[:3]]

    def _return_to(self, draft: Draft | None) -> None:
        """After a side question, asks again what we were asking."""
        plan = self._plan
        if draft is None or not _can_repeat(draft) or plan.write or plan.replaces_card:
            return
        if plan.intents and not GOALS[draft.intent].writes:
            return  # a look-up that the person has moved on from
        if plan.draft:
            plan.draft.interrupts = draft if plan.draft.intent is not draft.intent else None
        else:
            draft.reminders += 1
            self._questions.repeat(draft, after_aside=bool(plan.intents))

    def _say_only(self, key: str) -> None:
        self._plan.intents = [Intent.THANKS]  # understood, with nothing to do
        self._questions.tell(key)


def _needs_policy_too(intent: Intent, request: Request) -> bool:
    """A record doesn't say how long the money takes, or on what conditions an item can come back."""
    if intent is Intent.REFUND_STATUS:
        return request.says("asks_how_long")
    return intent is Intent.REFUND_REQUEST and request.intent is Intent.POLICY


def _asks_about_terms(intent: Intent, request: Request) -> bool:
    """ "Can I change the address?" is a question, until it comes with an order or an address."""
    if intent not in _ON_THE_SHOPS_TERMS or request.mentions:
        return False
    gives_address = intent is Intent.REPORT_ADDRESS and has_address(request.text)
    return not gives_address and all(map(is_real_question, clauses(request.text)))


def _can_repeat(draft: Draft) -> bool:
    if draft.awaiting == "yes":  # of the offers, only a work order may be someone's last way forward
        return draft.intent is Intent.REPORT_OTHER and not draft.reminders
    return (draft.awaiting == "words" or bool(draft.options and draft.awaiting == "record")) and (
        draft.reminders < _MAX_REMINDERS
    )


def _wants_person(request: Request) -> bool:
    return request.intent is Intent.HUMAN and not is_tentative(Intent.HUMAN, request)


def _as_draft(card: PendingAction) -> Draft | None:
    intent = intent_behind(card.tool, card.arguments)
    if intent is None:
        return None
    return Draft(intent=intent, arguments=dict(card.arguments), awaiting="card", is_by_number=True)
