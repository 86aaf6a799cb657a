"""What a request means at this point of the conversation, which the classifier doesn't see."""

from assistant.dialogue.goals import GOALS, LOOKUP_OF
from assistant.dialogue.hedges import policy_call
from assistant.dialogue.memory import Memory
from assistant.dialogue.search_filters import customer_named, search_filters
from assistant.dialogue.subjects import Subjects
from assistant.intents import Intent
from assistant.reading import Request
from assistant.reading.plain_requests import (
    has_condition,
    is_real_question,
    plainly_asks,
    plainly_asks_for_person,
    plainly_asks_for_refund,
)
from assistant.reading.text import clauses
from prompts import cue
from tools.desk import Desk
from tools.work_order_changes import has_address

_LONGEST_POINTER = 28
_SOCIAL = (Intent.GREETING, Intent.THANKS, Intent.GOODBYE)
_URGING = (Intent.WORK_ORDER_URGE, Intent.REPORT_LATE)
_MAY_BE_URGING = (Intent.LOGISTICS, Intent.ORDER_STATUS, Intent.WORK_ORDER_STATUS, Intent.UNSURE)
_HAVE_DETAILS = (Intent.REFUND_STATUS, Intent.LOGISTICS, Intent.ORDER_STATUS)
# Asked without its noun, as in "any news on WO123?", one of these means whichever kind the number is.
_NOUN_OF = {
    Intent.ORDER_STATUS: "mentions_order",
    Intent.WORK_ORDER_STATUS: "mentions_work_order",
    Intent.REFUND_STATUS: "mentions_refund",
}


def is_tentative(intent: Intent, request: Request) -> bool:
    """A question or a condition gets an offer, where a request would start a refund or call a person."""
    if intent is Intent.HUMAN:
        is_hedged = (
            not request.is_sure
            or has_condition(request.text)
            or request.says("asks_staff_hours", "speaks_of_staff")
        )
        return is_hedged and not plainly_asks_for_person(request.text)
    if intent is not Intent.REFUND_REQUEST or plainly_asks_for_refund(request.text):
        return False
    if request.intent is not intent:  # only the context suggests it
        return True
    asking = [each for each in clauses(request.text) if cue("mentions_refund").search(each)]
    return (
        has_condition(request.text)
        or request.says("maybe")
        or (bool(asking) and all(map(is_real_question, asking)))
    )


class Meaning:
    def __init__(self, desk: Desk, memory: Memory, subjects: Subjects) -> None:
        self._desk = desk
        self._memory = memory
        self._subjects = subjects

    def of(self, request: Request) -> Intent:
        intent = self._for_role(request, self._doubted(request))
        if request.is_intent_button:
            return intent
        if intent in _URGING or (intent in _MAY_BE_URGING and plainly_asks("asks_to_chase", request.text)):
            return self._what_to_urge(request, intent)
        if intent in (Intent.ORDER_STATUS, Intent.RECENT_RECORDS) and request.says("mentions_parcel"):
            return Intent.LOGISTICS
        if (
            intent is Intent.REPORT_ADDRESS
            and request.says("changes_phone_only")
            and not has_address(request.text)
        ):
            return Intent.REPORT_OTHER
        about = self._about_number if request.mentions else self._about_pointer
        return (
            self._about_refund(request, intent)
            or self._follow_up(request, intent)
            or about(request, intent)
            or self._about_policy(request, intent)
            or intent
        )

    def refines_search(self, request: Request) -> bool:
        """As in "only the urgent ones" or 李伟呢, after a list of work orders."""
        is_follow_up = self._memory.last_intent is Intent.WORK_ORDER_SEARCH and request.says(
            "only", "what_about"
        )
        return (
            is_follow_up and not request.mentions and bool(search_filters(self._desk.records, request.text))
        )

    def _doubted(self, request: Request) -> Intent:
        """Gibberish has to land somewhere, often on a greeting. And "don't refund it" asks for nothing."""
        intent = request.intent
        if intent in _SOCIAL and not request.says("social"):
            return Intent.UNSURE
        if not request.says("refuses_refund") or plainly_asks_for_refund(request.text):
            return intent
        if intent is Intent.REFUND_WITHDRAW and not request.says("no_longer"):
            goal, subjects = GOALS[intent], self._subjects
            named = [each for one in subjects.named(goal, request) for each in subjects.linked(goal, one)]
            meant = named if request.mentions else subjects.in_focus(goal)
            return intent if subjects.any_fit(goal, meant) else Intent.UNSURE
        return Intent.UNSURE if intent is Intent.REFUND_REQUEST else intent

    def _for_role(self, request: Request, intent: Intent) -> Intent:
        if not self._desk.is_staff:
            return Intent.RECENT_RECORDS if intent is Intent.WORK_ORDER_SEARCH else intent
        lists_work_orders = (
            intent in (Intent.RECENT_RECORDS, Intent.WORK_ORDER_STATUS, Intent.UNSURE)
            and request.says("mentions_work_order")
            and not request.mentions
            and (intent is Intent.RECENT_RECORDS or search_filters(self._desk.records, request.text))
        )
        if lists_work_orders or self.refines_search(request):
            return Intent.WORK_ORDER_SEARCH
        if intent is Intent.RECENT_RECORDS and customer_named(self._desk.records, request.text):
            return Intent.ORDER_STATUS  # the list would be the whole shop's
        is_of_refunds = (
            intent is Intent.UNSURE and request.says("mentions_refund") and request.says("question")
        )
        return Intent.REFUND_STATUS if is_of_refunds else intent

    def _what_to_urge(self, request: Request, intent: Intent) -> Intent:
        """An open work order if the request is about one, and otherwise the delivery."""
        urge, subjects = GOALS[Intent.WORK_ORDER_URGE], self._subjects
        named = subjects.named(urge, request)
        if any(each.kind == "work_order" for each in named) or request.says("not_urgent"):
            return Intent.WORK_ORDER_URGE
        if request.mentions and (self._desk.is_staff or not named):
            return intent if intent in _URGING else Intent.REPORT_LATE
        is_of_delivery = intent is Intent.REPORT_LATE or request.says("mentions_order", "mentions_parcel")
        if is_of_delivery and not request.says("mentions_work_order"):
            return Intent.REPORT_LATE
        if named:
            meant = subjects.linked(urge, named[0])
        elif subjects.pointed_at(GOALS[Intent.REPORT_LATE], request):
            meant = subjects.pointed_at(urge, request)
        elif request.says("mentions_work_order") or (intent in _URGING and not self._memory.focus):
            meant = subjects.likely(urge)
        else:
            meant = subjects.in_focus(urge)
        is_staffs = self._desk.is_staff and intent is Intent.WORK_ORDER_URGE
        return Intent.WORK_ORDER_URGE if is_staffs or subjects.any_fit(urge, meant) else Intent.REPORT_LATE

    def _about_refund(self, request: Request, intent: Intent) -> Intent | None:
        """Whether an order can be refunded, how long that would take, or a return's tracking number."""
        focus, subjects = self._memory.focus, self._subjects
        if intent in _MAY_BE_URGING and request.says("asks_return_terms"):
            return Intent.POLICY
        if intent in (Intent.POLICY, Intent.UNSURE) and request.says("asks_whether_refundable"):
            is_own = self._points_at(Intent.REFUND_REQUEST, request) or (
                "order" in focus and request.says("this_one")
            )
            return Intent.REFUND_REQUEST if is_own and not request.says("in_general") else None
        if intent is Intent.REFUND_STATUS and request.says("asks_how_long") and not request.mentions:
            is_yet_to_ask = self._memory.last_intent is Intent.REFUND_REQUEST and "refund" not in focus
            return Intent.POLICY if is_yet_to_ask else None
        if (
            intent in (Intent.LOGISTICS, Intent.UNSURE)
            and request.unknown_numbers
            and request.says("sent_back")
        ):
            goal = GOALS[Intent.RETURN_TRACKING]
            return Intent.RETURN_TRACKING if subjects.any_fit(goal, subjects.likely(goal)) else None
        return None

    def _about_policy(self, request: Request, intent: Intent) -> Intent | None:
        """An unclear question that may be about policy, and that a policy page answers."""
        may_be = Intent.POLICY in (*request.guess.ranked, self._memory.last_intent)
        if intent is Intent.UNSURE and may_be and request.says("question"):
            return Intent.POLICY if policy_call(self._desk, request) else None
        return None

    def _follow_up(self, request: Request, intent: Intent) -> Intent | None:
        """The last look-up again for another record, or a detail of the record in focus."""
        last = self._memory.last_intent
        is_unclear = _is_vague(request, intent) or not request.is_sure
        repeats = request.says("correction", "what_about") and is_unclear
        if last and GOALS[last].takes and not GOALS[last].writes:
            is_other = request.says("the_other_one") and not request.says("asks_for")
            if (repeats or is_other) and self._points_at(last, request):
                return last
        if (
            (is_unclear or intent in (Intent.POLICY, Intent.LOGISTICS))
            and not request.says("in_general")
            and not request.mentions
        ):
            for each in _HAVE_DETAILS:
                if request.says(f"detail_{each}") and self._subjects.in_focus(GOALS[each]):
                    return each
        return None

    def _about_number(self, request: Request, intent: Intent) -> Intent | None:
        """A number with nothing clear asked of it gets its record's status."""
        if not request.references:
            return _likely_look_up(request) if intent in (Intent.UNSURE, Intent.OTHER) else None
        kind = request.references[0].kind
        is_list = intent in (Intent.RECENT_RECORDS, Intent.WORK_ORDER_SEARCH)
        return LOOKUP_OF[kind] if is_list or _is_vague(request, intent) else None

    def _about_pointer(self, request: Request, intent: Intent) -> Intent | None:
        """So does "the second one" or "the kettle". A product question that names an item is neither."""
        listed, focus = self._memory.listed, self._memory.focus
        is_short = len(request.text) <= _LONGEST_POINTER and not request.says("question")
        if intent is Intent.UNSURE or (intent is Intent.OTHER and is_short):
            if listed and request.says("ordinal", "the_last_listed"):
                return LOOKUP_OF[listed[0].kind]
            return _likely_look_up(request) if self._points_at(Intent.ORDER_STATUS, request) else None
        if (
            intent in _NOUN_OF
            and _is_vague(request, intent)
            and focus
            and not self._points_at(intent, request)
        ):
            return LOOKUP_OF[next(iter(focus))]
        return None

    def _points_at(self, intent: Intent, request: Request) -> bool:
        return bool(request.mentions or self._subjects.pointed_at(GOALS[intent], request))


def _likely_look_up(request: Request) -> Intent:
    return next((each for each in request.guess.ranked if each in LOOKUP_OF.values()), Intent.ORDER_STATUS)


def _is_vague(request: Request, intent: Intent) -> bool:
    return intent not in GOALS or (intent in _NOUN_OF and not request.says(_NOUN_OF[intent]))
