"""What the built-in model asks, and the buttons that go with each question."""

from assistant.dialogue.goals import GOALS, subject_in
from assistant.dialogue.memory import Draft, Subject
from assistant.dialogue.plan import Call, Plan
from assistant.dialogue.subjects import Subjects
from assistant.intents import Intent
from assistant.reading.message import CHOICE_SEPARATOR
from db.tables import Order, Refund, WorkOrder
from prompts import say
from tools.desk import Desk
from tools.rows import refund_row, work_order_row

MAX_CHOICES = 6
_ITEMS_WIDTH = 48


class Questions:
    def __init__(self, desk: Desk, subjects: Subjects, plan: Plan) -> None:
        self._desk = desk
        self._subjects = subjects
        self._plan = plan

    def tell(self, key: str, **values: object) -> None:
        self._plan.sentences.append(self._say(key, **values))

    def offer(self, draft: Draft, key: str | None = None, **values: object) -> None:
        """A yes, or the button, takes the draft forward."""
        if key:
            self.tell(key, **values)
        self._ask(
            draft.model_copy(update={"awaiting": "yes", "is_tentative": False}), [self.button(draft.intent)]
        )

    def ask_for_words(self, draft: Draft, *, again: bool = False) -> None:
        subject = subject_in(draft)
        self._put(self._say(f"ask.{draft.intent}", number=subject and subject.number), again=again)
        reasons = self._say("common_reasons").splitlines() if draft.intent is Intent.REFUND_REQUEST else []
        self._ask(draft.model_copy(update={"awaiting": "words"}), reasons)

    def ask_which(self, draft: Draft, options: list[Subject], *, again: bool = False) -> None:
        kind, listed = GOALS[draft.intent].takes[0], options[:MAX_CHOICES]
        if not self._desk.is_staff:
            self._plan.background.append(Call("query_recent_records", {}))
        if options:
            self._put(self._say("which", kind=kind, more=len(options) > MAX_CHOICES), again=again)
            choices = [self._describe(each) for each in listed]
            self._ask(draft.model_copy(update={"awaiting": "record", "options": listed}), choices)
            self._plan.listed = listed
        elif self._desk.is_staff:
            self.ask_for_number(draft)
        else:
            self.tell(f"none_found.{kind}")

    def ask_for_number(self, draft: Draft) -> None:
        self.tell("number_needed", kind=GOALS[draft.intent].takes[0])
        if self._desk.is_staff and draft.intent is Intent.REFUND_STATUS:
            self.tell("refund_queue")
        self._ask(draft.model_copy(update={"awaiting": "record", "options": []}), [])

    def repeat(self, draft: Draft, *, after_aside: bool) -> None:
        if draft.awaiting == "yes":
            self.offer(draft, "offer_work_order")
        elif draft.awaiting == "words":
            self.ask_for_words(draft, again=after_aside)
        else:
            self.ask_which(draft, draft.options, again=after_aside)

    def button(self, intent: Intent) -> str:
        return self._say(f"choice.{intent}")

    def _put(self, question: str, *, again: bool) -> None:
        self._plan.sentences.append(self._say("back_to", question=question) if again else question)

    def _ask(self, draft: Draft, choices: list[str]) -> None:
        self._plan.draft, self._plan.choices, self._plan.listed = draft, choices, []

    def _say(self, key: str, **values: object) -> str:
        return say(self._desk.language, f"dialogue.{key}", **values)

    def _describe(self, subject: Subject) -> str:
        parts: list[str | None]
        match record := self._subjects.record(subject):
            case Order():
                names = [line.item for line in record.lines if line.item]
                status = self._desk.status("order_status", record.status, record.status_text)
                parts = [_side_by_side(names), status]
            case WorkOrder():
                work_order = work_order_row(self._desk, record)
                parts = [_shortened(work_order.title or "", _ITEMS_WIDTH), work_order.status_text]
            case Refund():
                refund, order = refund_row(self._desk, record), self._subjects.order_of(subject)
                parts = [order.order_no if order else None, refund.amount, refund.status_text]
            case None:
                parts = []
        return CHOICE_SEPARATOR.join([subject.number, *filter(None, parts)])


def _side_by_side(names: list[str]) -> str:
    """Long names share the width, so that the second item shows too."""
    shown = [_shortened(name, _ITEMS_WIDTH // min(len(names), 2)) for name in names[:3]]
    return ", ".join(shown) + (f" +{len(names) - 3}" if len(names) > 3 else "")


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
