"""A turn as HTML."""

from assistant.answer import Answer
from tools.results import Card
from ui.web.html import render
from ui.web.visit import Visit


def finished_turn(visit: Visit, answer: Answer, *, is_latest: bool) -> str:
    # A card that was shown again further down belongs there, beside its buttons.
    return _render(
        visit, answer, proposal=answer.proposal if is_latest or answer.trace.has_proposal else None
    )


def unfinished_turn(visit: Visit, answer: Answer, cards: list[Card], text: str) -> str:
    return _render(visit, answer, cards=cards, text=text.strip(), is_working=True)


def turn_for_staff(visit: Visit, answer: Answer) -> str:
    """In words alone, which is quicker to read through than the cards."""
    return _render(visit, answer, cards=[], text=answer.reply, is_flipped=True)


def _render(visit: Visit, answer: Answer, **changes: object) -> str:
    usual = {
        "cards": answer.cards,
        "text": answer.caption,
        "proposal": None,
        "is_working": False,
        "is_flipped": False,
    }
    return render("turn", visit.language, answer=answer, **usual | changes)
