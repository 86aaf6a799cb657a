"""Draws a conversation's turns, and keeps redrawing the one that is being answered."""

import streamlit as st

from assistant.answer import Answer
from assistant.manager import Receipt
from db.desk.review import rate
from db.principals import Customer, Staff
from db.tables.chat import Button
from prompts import say
from seed_data import PERSONAS
from ui.web.chat.sending import CARD_ON_SCREEN, Sender
from ui.web.chat.turns import finished_turn, unfinished_turn
from ui.web.html import plain
from ui.web.visit import Visit

_PHOTOS_HELP = ("damage", "wrong_item", "return_and_refund")


def draw_thread(visit: Visit, sender: Sender, answers: list[Answer]) -> None:
    latest = next((answer for answer in reversed(answers) if answer.question and answer.is_finished), None)
    unfinished = []
    with st.container(key="thread", gap="small"):
        if not answers:
            _welcome(visit, sender)
        for answer in answers:
            slot = st.empty()
            if not answer.is_finished:
                slot.html(unfinished_turn(visit, answer, answer.cards, ""))
                unfinished.append((answer, slot))
                continue
            slot.html(finished_turn(visit, answer, is_latest=answer is latest))
            if answer is latest and all(each.is_finished for each in answers):
                _next_steps(visit, sender, answer, is_last=answer is answers[-1])
            if answer.question and answer.caption:
                _rating_and_trace(visit, answer)
        # A yes after a notice or a staff reply may be an answer to that instead.
        card = next((answer.proposal for answer in reversed(answers) if answer.is_finished), None)
        st.session_state[CARD_ON_SCREEN] = card.id if card else None
        visit.show_outcome()
    for answer, slot in unfinished[:1]:
        live = visit.site.workers.follow(Receipt(visit.principal, answer.conversation_id, answer.turn_id))
        for cards, text in live.watch():
            slot.html(unfinished_turn(visit, answer, cards or answer.cards, text))
        st.rerun()


def _welcome(visit: Visit, sender: Sender) -> None:
    is_staff = isinstance(visit.principal, Staff)
    visit.show("welcome", is_staff=is_staff, is_builtin=visit.site.manager.setup.model is None)
    with st.container(key="starters"):
        for place, starter in enumerate(_starters(visit)):
            st.button(
                plain(starter), f"starter-{place}", on_click=sender.send, args=[starter], width="stretch"
            )


def _starters(visit: Visit) -> list[str]:
    for persona in PERSONAS.values() if visit.site.is_demo else ():
        principal = Customer(persona.customer_id) if persona.customer_id else Staff(persona.name)
        if principal == visit.principal and persona.language == visit.language:
            return list(persona.starters)
    return visit.t(
        "chat.staff_starters" if isinstance(visit.principal, Staff) else "chat.starters"
    ).splitlines()


def _next_steps(visit: Visit, sender: Sender, answer: Answer, *, is_last: bool) -> None:
    card = answer.proposal if answer.proposal and answer.proposal.is_waiting else None
    choices = answer.choices if is_last else []
    if card or choices:
        with st.container(key="choices", horizontal=True, gap="xsmall"):
            for button in Button if card else ():
                st.button(
                    say(visit.language, f"dialogue.{button}_button"),
                    f"{button}-{answer.turn_id}",
                    on_click=sender.send,
                    args=[button, card and card.id],
                    type="primary" if button is Button.CONFIRM else "secondary",
                )
            for place, choice in enumerate(choices):
                st.button(
                    plain(choice),
                    f"choice-{answer.turn_id}-{place}",
                    on_click=sender.send,
                    args=[choice],
                    wrap=True,
                )
    receipts = [each.fields for each in answer.cards if each.kind in ("RefundReceipt", "WorkOrderReceipt")]
    if is_last and any(each.get("category", each.get("refund_type")) in _PHOTOS_HELP for each in receipts):
        st.caption(visit.t("chat.photo_hint"))


def _rating_and_trace(visit: Visit, answer: Answer) -> None:
    key = f"rating-{answer.turn_id}"

    def save() -> None:
        is_good = None if st.session_state[key] is None else bool(st.session_state[key])
        visit.change(
            lambda session: rate(session, visit.principal, answer.conversation_id, answer.turn_id, is_good)
        )

    with st.container(key=f"after-{answer.turn_id}", horizontal=True, wrap=False, gap="xsmall"):
        st.feedback(key=key, default=answer.rating and int(answer.rating > 0), on_change=save)
        if visit.site.is_demo:
            visit.show("how", trace=answer.trace)
