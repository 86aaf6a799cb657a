"""Takes one request as far as it can go: to a tool call, or to the question that it still needs answered."""

from typing import Any

from assistant.dialogue import slots
from assistant.dialogue.goals import GOALS, LOOKUP_OF, Goal
from assistant.dialogue.memory import ARGUMENT_OF, Draft, Memory, Subject
from assistant.dialogue.plan import Call, Plan
from assistant.dialogue.subjects import Subjects
from assistant.intents import Intent
from assistant.reading import Request
from assistant.reading.message import CHOICE_SEPARATOR
from assistant.reading.text import simplified
from db.lookup import RecordKind
from db.principals import Staff
from db.refund_rules import check_eligibility
from db.refusal import Refusal
from db.tables import Order, Refund, WorkOrder
from prompts import say
from tools.desk import Desk
from tools.rows import order_row, refund_row, work_order_row

_MAX_CHOICES = 6
_MAX_LOOKUPS = 4
_OWN_PREFIXES: dict[str, RecordKind] = {"WO": "work_order", "RF": "refund"}
_NEEDS_NO_ORDER = (Intent.REPORT_OTHER,)
_STAFF_CAN_HELP = ("work_order_closed", "order_not_refundable", "past_return_window", "nothing_to_refund")


class Pursuit:
    def __init__(self, desk: Desk, memory: Memory, plan: Plan) -> None:
        self.subjects = Subjects(desk.records, memory)
        self._desk = desk
        self._memory = memory
        self._plan = plan

    def pursue(self, draft: Draft, request: Request) -> None:
        goal = GOALS[draft.intent]
        self._plan.intents.append(draft.intent)
        self._plan.area |= goal.area
        self._plan.replaces_card |= goal.writes and draft.intent is not Intent.HUMAN
        draft.arguments = {**goal.preset, **draft.arguments}
        if goal.words and goal.words not in draft.arguments and draft.awaiting is None:
            self.fill_words(draft, slots.volunteered_words(draft.intent, request))
        if goal.takes and subject_in(draft) is None and not self._find_subject(draft, goal, request):
            return
        if draft.intent is Intent.REFUND_REQUEST and not self._shape_refund(draft, request):
            return
        if goal.words and goal.words not in draft.arguments:
            self._show_to_model(draft)
            self.ask_for_words(draft)
            return
        call = Call(goal.tool, {**self._plain_arguments(draft, request), **draft.arguments})
        if goal.writes:
            self._show_to_model(draft)
            self._plan.write = self._plan.write or call
        else:
            self._plan.reads.append(call)

    def fill_words(self, draft: Draft, words: str | None) -> None:
        if words:
            draft.arguments[str(GOALS[draft.intent].words)] = words

    def ask_for_words(self, draft: Draft, *, again: bool = False) -> None:
        subject = subject_in(draft)
        question = self.say(f"ask.{draft.intent}", number=subject and subject.number)
        self._plan.sentences.append(self.say("back_to", question=question) if again else question)
        if draft.intent is Intent.REFUND_REQUEST:
            self._plan.choices = self.say("common_reasons").splitlines()
        self._plan.draft = draft.model_copy(update={"awaiting": "words"})

    def say(self, key: str, **values: object) -> str:
        return say(self._desk.language, f"dialogue.{key}", **values)

    def _find_subject(self, draft: Draft, goal: Goal, request: Request) -> bool:
        """Puts the record's number in the draft, or plans the question or "not found" and returns False."""
        if named := self.subjects.named(goal, request):
            found = list(
                dict.fromkeys(each for subject in named for each in self.subjects.convert(goal, subject))
            )
            if not found:
                return self._nothing_linked(draft, goal, named[0])
            if not goal.writes and len(named) > 1:
                self._plan.reads += [_call(goal, each) for each in found[:_MAX_LOOKUPS]]
                return False
            if draft.intent is Intent.REFUND_REQUEST and sorted(each.kind for each in found) == sorted(
                goal.takes
            ):
                draft.arguments |= {ARGUMENT_OF[each.kind]: each.number for each in found}
                return True
        elif unknown := [
            each for each in request.unknown_numbers if each != draft.arguments.get("tracking_no")
        ]:
            return self._look_up_unknown(draft, goal, unknown[0])
        else:
            found = self._unnamed(draft, goal, request)
        if draft.intent is Intent.REFUND_REQUEST and len(found) > 1 and not named:
            found = [each for each in found[: 2 * _MAX_CHOICES] if self._can_refund(each)] or found
        if len(found) == 1:
            draft.arguments[ARGUMENT_OF[found[0].kind]] = found[0].number
            return True
        if draft.intent in _NEEDS_NO_ORDER:
            return True
        self._ask_which(draft, goal, found)
        return False

    def _unnamed(self, draft: Draft, goal: Goal, request: Request) -> list[Subject]:
        if (found := self.subjects.pointed_at(goal, request)) or request.says("the_other_one"):
            return found
        focus = self._memory.focus
        if draft.intent is Intent.REFUND_REQUEST and {"order", "work_order"} <= focus.keys():
            draft.arguments["work_order_id"] = focus["work_order"]
        if found := self.subjects.in_focus(goal):
            return found
        if draft.intent is Intent.WORK_ORDER_LOG and "order" in focus:
            return [Subject(kind="order", number=focus["order"])]
        return [] if draft.intent in _NEEDS_NO_ORDER else self.subjects.likely(goal)

    def _nothing_linked(self, draft: Draft, goal: Goal, subject: Subject) -> bool:
        self._plan.reads.append(_call(GOALS[LOOKUP_OF[subject.kind]], subject))
        if subject.kind != "parcel":
            self._plan.sentences.append(self.say("nothing_linked", number=subject.number, kind=goal.takes[0]))
        if draft.intent is Intent.WORK_ORDER_URGE and subject.kind == "order":
            self._offer(Intent.REPORT_LATE, subject.number, description=draft.said)
        return False

    def _look_up_unknown(self, draft: Draft, goal: Goal, number: str) -> bool:
        kind = _OWN_PREFIXES.get(number[:2].upper(), goal.takes[0])
        lookup = goal if kind in goal.takes and not goal.writes else GOALS[LOOKUP_OF[kind]]
        self._plan.reads.append(_call(lookup, Subject(kind=kind, number=number)))
        self._plan.draft = draft.model_copy(update={"awaiting": "record"})
        return False

    def _ask_which(self, draft: Draft, goal: Goal, options: list[Subject]) -> None:
        kind = goal.takes[0]
        is_staff = isinstance(self._desk.records.principal, Staff)
        if not is_staff:
            self._plan.background.append(Call("query_recent_records", {}))
        if not options and not is_staff:
            self._plan.sentences.append(self.say(f"none_found.{kind}"))
            return
        self._plan.listed = options[:_MAX_CHOICES]
        self._plan.choices = [self._describe(each) for each in self._plan.listed]
        more = len(options) > _MAX_CHOICES
        self._plan.sentences.append(self.say("which" if options else "number_needed", kind=kind, more=more))
        self._plan.draft = draft.model_copy(update={"awaiting": "record"})

    def _shape_refund(self, draft: Draft, request: Request) -> bool:
        """Sets the type and the lines. False if the rules refuse, so that no reason is asked in vain."""
        subject = subject_in(draft)
        order = self.subjects.order_of(subject) if subject else None
        try:
            if order is None:
                raise Refusal("no_linked_order")
            number = draft.arguments.get("work_order_id")
            work_order = self._desk.records.work_order(number) if number else None
            allowed = check_eligibility(self._desk.records, self._desk.shop, order, work_order).types
        except Refusal as refusal:
            # The tool only previews, so calling it is how the refusal reaches the model and the trace.
            self._plan.reads.append(
                Call("submit_refund_request", {"reason": request.typed, **draft.arguments})
            )
            self._show_to_model(draft)
            if order and refusal.code in _STAFF_CAN_HELP:
                self._offer(Intent.REPORT_OTHER, order.order_no)
            return False
        for text in dict.fromkeys((simplified(draft.said), "" if request.is_choice else request.text)):
            if (wanted := slots.refund_type(text)) in allowed:
                draft.arguments["refund_type"] = wanted
            if (lines := slots.refund_lines(text, order)) is not None:
                draft.arguments["lines"] = lines
        draft.said = ""
        draft.arguments.setdefault("order_no", order.order_no)
        return True

    def _can_refund(self, subject: Subject) -> bool:
        try:
            check_eligibility(self._desk.records, self._desk.shop, self._desk.records.order(subject.number))
        except Refusal:
            return False
        return True

    def _offer(self, intent: Intent, order_no: str, **arguments: str) -> None:
        self._plan.choices = [self.say(f"choice.{intent}")]
        self._plan.draft = Draft(intent=intent, arguments={"order_no": order_no, **arguments}, awaiting="yes")

    def _show_to_model(self, draft: Draft) -> None:
        """Looks up what a write is about, which also brings it into focus."""
        if subject := subject_in(draft):
            self._plan.background.append(_call(GOALS[LOOKUP_OF[subject.kind]], subject))

    def _plain_arguments(self, draft: Draft, request: Request) -> dict[str, Any]:
        match draft.intent:
            case Intent.POLICY:
                return {"question": request.typed}
            case Intent.HUMAN:
                return {"summary": draft.said}
            case Intent.WORK_ORDER_SEARCH:
                return slots.search_filters(self._desk.records, request)
            case Intent.WORK_ORDER_URGE:
                return {"priority": slots.priority(simplified(draft.said))}
        return {}

    def _describe(self, subject: Subject) -> str:
        match record := self.subjects.record(subject):
            case Order():
                order = order_row(self._desk, record)
                parts = [order.items, order.status_text]
            case WorkOrder():
                work_order = work_order_row(self._desk, record)
                parts = [work_order.title, work_order.status_text]
            case Refund():
                refund = refund_row(self._desk, record)
                parts = [refund.amount, refund.status_text]
            case None:
                parts = []
        return CHOICE_SEPARATOR.join([subject.number, *(_shorten(part) for part in parts if part)])


def subject_in(draft: Draft) -> Subject | None:
    for kind in GOALS[draft.intent].takes:
        if number := draft.arguments.get(ARGUMENT_OF[kind]):
            return Subject(kind=kind, number=number)
    return None


def _call(goal: Goal, subject: Subject) -> Call:
    return Call(goal.tool, {ARGUMENT_OF[subject.kind]: subject.number})


def _shorten(text: str, length: int = 36) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
