"""A turn as HTML."""

from assistant.answer import Answer
from tools.results import Card
from ui.web.html import render
from ui.web.visit import Visit


def finished_turn(visit: Visit, answer: Answer, *, is_latest: bool) -> str:
    # A card that was shown again further down belongs there, beside its buttons.
    proposal = answer.proposal if is_latest or _was_proposed_in(answer) else None
    return render(
        "turn",
        visit.language,
        question=answer.question,
        cards=answer.cards,
        text=answer.caption,
        proposal=proposal,
        trace=answer.trace,
        show_trace=visit.site.is_demo,
    )


def unfinished_turn(visit: Visit, answer: Answer, cards: list[Card], text: str) -> str:
    values = {"question": answer.question, "cards": cards, "text": text.strip()}
    return render("turn", visit.language, proposal=None, trace=None, show_trace=False, **values)


def _was_proposed_in(answer: Answer) -> bool:
    return any(step.result.get("awaiting_confirmation") for step in answer.trace.steps)
