"""Takes one request as far as it can go: to a tool call, or to the question that it still needs answered."""

from dataclasses import replace

from assistant.dialogue import slots
from assistant.dialogue.goals import GOALS, LOOKUP_OF, Goal, subject_in
from assistant.dialogue.memory import ARGUMENT_OF, Draft, Memory, Subject
from assistant.dialogue.plan import Call, Plan
from assistant.dialogue.questions import MAX_CHOICES, Questions
from assistant.dialogue.refund_scope import set_scope
from assistant.dialogue.search_filters import customer_named
from assistant.dialogue.subjects import Subjects
from assistant.intents import Intent
from assistant.reading import Request
from db.lookup import RecordKind
from db.refund_rules import check_eligibility
from db.refusal import Refusal
from db.tables import Order
from db.vocabulary import OrderStatus
from tools.desk import Desk

_MAX_LOOKUPS = 4
_ON_ITS_WAY_OR_THERE = (OrderStatus.SHIPPED, OrderStatus.DELIVERED)
_OWN_PREFIXES: dict[str, RecordKind] = {"WO": "work_order", "RF": "refund"}
_STAFF_CAN_HELP = ("work_order_closed", "order_not_refundable", "past_return_window", "nothing_to_refund")


class Pursuit:
    def __init__(self, desk: Desk, memory: Memory, plan: Plan) -> None:
        self.subjects = Subjects(desk.records, memory)
        self.questions = Questions(desk, self.subjects, plan)
        self._desk = desk
        self._memory = memory
        self._plan = plan

    def pursue(self, draft: Draft, request: Request) -> None:
        goal = GOALS[draft.intent]
        self._plan.intents.append(draft.intent)
        self._plan.area |= goal.area
        self._plan.replaces_card |= (
            goal.writes and not draft.is_tentative and draft.intent is not Intent.HUMAN
        )
        draft.arguments = {**goal.preset, **draft.arguments}
        if goal.words and draft.awaiting is None:
            set_words(draft, slots.volunteered_words(draft.intent, request))
        if goal.takes and subject_in(draft) is None and not self._find_subject(draft, goal, request):
            return
        if goal.writes and (subject := subject_in(draft)):
            # A model needs to see what the write is about, and this also brings it into focus.
            self._plan.background.append(_call(GOALS[LOOKUP_OF[subject.kind]], subject))
        if draft.intent is Intent.REFUND_REQUEST and not self._may_go_on_with_refund(draft, request):
            return
        if goal.words and goal.words not in draft.arguments:
            self.questions.ask_for_words(draft)
        elif goal.writes:
            self._plan.write = Call(goal.tool, draft.arguments)
        else:
            self._plan.reads.append(Call(goal.tool, draft.arguments))
            self._offer_to_chase(draft, request)

    def _offer_to_chase(self, draft: Draft, request: Request) -> None:
        """Tracking alone is no answer to "it says delivered, but nothing came"."""
        subject = subject_in(draft) if request.says("not_received") else None
        order = self.subjects.order_of(subject) if subject and subject.kind in ("order", "parcel") else None
        if order and order.status in _ON_ITS_WAY_OR_THERE and not (self._desk.is_staff or self._plan.draft):
            arguments = {"order_no": order.order_no, "description": request.typed}
            self.questions.offer(Draft(intent=Intent.REPORT_LATE, arguments=arguments), "offer_chase")

    def _find_subject(self, draft: Draft, goal: Goal, request: Request) -> bool:
        """Puts the record's number in the draft, or plans the question or "not found" and returns False."""
        unknown = [each for each in request.unknown_numbers if each != draft.arguments.get("tracking_no")]
        if not goal.writes and len(request.mentions) > 1:
            self.look_up_each(goal, self.subjects.named(goal, request), unknown)
            return False
        if named := self.subjects.named(goal, request):
            found = list(dict.fromkeys(each for one in named for each in self.subjects.convert(goal, one)))
            if not found:
                return self._nothing_linked(goal, named[0])
        elif unknown:
            self.look_up_each(goal, [], unknown[:1])
            if only_order := self._desk.records.guest_order():
                self.questions.tell("guest_scope", number=only_order.order_no)
            self._plan.draft = draft.model_copy(update={"awaiting": "record", "options": []})
            return False
        else:
            found = self._unnamed(draft, goal, request)

        # An order with its own work order is one subject, not two.
        if found and len({each.kind for each in found}) == len(found):
            draft.arguments |= {ARGUMENT_OF[each.kind]: each.number for each in found}
            return True
        if draft.intent is Intent.REPORT_OTHER and not named:
            return True
        if draft.is_tentative:
            self._plan.reads.append(Call("query_policy", {"question": self.questions.button(Intent.POLICY)}))
            self.questions.offer(draft, "offer_refund")
            return False
        if len(named) > 1:
            self.questions.tell("one_at_a_time")
        self.questions.ask_which(draft, found)
        return False

    def _unnamed(self, draft: Draft, goal: Goal, request: Request) -> list[Subject]:
        found = self.subjects.pointed_at(goal, request, draft.options)
        if not found and not request.says("the_other_one"):
            found = self._implied(draft, goal, request)
        if draft.intent is Intent.REFUND_REQUEST and len(found) > 1:
            return [each for each in found[: 2 * MAX_CHOICES] if self._can_refund(each)] or found
        return found

    def _implied(self, draft: Draft, goal: Goal, request: Request) -> list[Subject]:
        """The record in focus, unless a change can't apply to it and can to another."""
        if self._desk.is_staff and (who := customer_named(self._desk.records, request.text)):
            return self.subjects.of_customer(goal, who)  # the one in focus may be someone else's
        focus, in_focus = self._memory.focus, self.subjects.in_focus(goal)
        if draft.intent is Intent.REFUND_REQUEST and in_focus:
            if "work_order" in focus and "order" in focus:
                draft.arguments["work_order_id"] = focus["work_order"]
            return in_focus  # if the rules refuse it, why is the answer
        if draft.intent is Intent.WORK_ORDER_LOG and not in_focus and "order" in focus:
            return [Subject(kind="order", number=focus["order"])]
        if draft.intent is Intent.REPORT_OTHER:
            return in_focus
        if draft.intent is Intent.LOGISTICS and request.says("mentions_parcel"):
            goal = replace(goal, fits=(OrderStatus.SHIPPED,)) if self.subjects.has_shipped_order else goal
        likely = self.subjects.likely(goal)
        if goal.writes and not self.subjects.any_fit(goal, in_focus) and self.subjects.any_fit(goal, likely):
            return likely
        return in_focus or likely

    def look_up_each(self, goal: Goal, named: list[Subject], unknown: list[str]) -> None:
        """An unknown number is looked up too, since the tool's "not found" is the answer."""
        guessed = [
            Subject(kind=_OWN_PREFIXES.get(each[:2].upper(), goal.takes[0]), number=each) for each in unknown
        ]
        for subject in list(dict.fromkeys(named + guessed))[:_MAX_LOOKUPS]:
            takes_it = subject.kind in goal.takes and not goal.writes
            self._plan.reads.append(_call(goal if takes_it else GOALS[LOOKUP_OF[subject.kind]], subject))

    def _nothing_linked(self, goal: Goal, subject: Subject) -> bool:
        self._plan.reads.append(_call(GOALS[LOOKUP_OF[subject.kind]], subject))
        if subject.kind != "parcel":
            self.questions.tell("nothing_linked", number=subject.number, kind=goal.takes[0])
        return False

    def _may_go_on_with_refund(self, draft: Draft, request: Request) -> bool:
        """Checks the rules first, so that no reason is asked for in vain."""
        subject = subject_in(draft)
        order = self.subjects.order_of(subject) if subject else None
        try:
            if order is None:
                raise Refusal("no_linked_order")
            number = draft.arguments.get("work_order_id")
            work_order = self._desk.records.work_order(number) if number else None
            allowed = check_eligibility(self._desk.records, self._desk.shop, order, work_order).types
        except Refusal as refusal:
            self._explain_refusal(refusal, draft, request, order)
            return False
        if (remark := set_scope(draft, order, allowed)) and "reason" in draft.arguments:
            self.questions.tell(remark)
        draft.arguments.setdefault("order_no", order.order_no)
        if draft.is_tentative:
            self.questions.offer(draft, "may_refund", number=order.order_no, types=allowed)
        return not draft.is_tentative

    def _explain_refusal(self, refusal: Refusal, draft: Draft, request: Request, order: Order | None) -> None:
        if draft.is_tentative:
            self._plan.sentences.append(refusal.sentence(self._desk.language))
        else:
            # The tool only previews, so calling it is how the refusal reaches the model and the trace.
            arguments = {"reason": request.typed, **draft.arguments}
            self._plan.reads.append(Call("submit_refund_request", arguments))
        if order and refusal.code == "refund_in_progress":
            self._plan.reads.append(Call("query_refund_status", {"order_no": order.order_no}))
        elif order and refusal.code in _STAFF_CAN_HELP:
            self.questions.offer(Draft(intent=Intent.REPORT_OTHER, arguments={"order_no": order.order_no}))

    def _can_refund(self, subject: Subject) -> bool:
        try:
            check_eligibility(self._desk.records, self._desk.shop, self._desk.records.order(subject.number))
        except Refusal:
            return False
        return True


def set_words(draft: Draft, words: str | None) -> bool:
    if words:
        draft.arguments[str(GOALS[draft.intent].words)] = words
    return bool(words)


def _call(goal: Goal, subject: Subject) -> Call:
    return Call(goal.tool, {ARGUMENT_OF[subject.kind]: subject.number})
