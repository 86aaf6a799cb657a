"""Draws a conversation, and passes what the person sends to a worker."""

import streamlit as st

from assistant.answer import Answer
from assistant.manager import Receipt
from db.principals import Customer, Staff
from db.refusal import Refusal
from db.tables.chat import Button
from prompts import say
from seed_data import PERSONAS
from ui.web.chat.turns import finished_turn, unfinished_turn
from ui.web.html import plain
from ui.web.visit import Visit

NEW = "new"
_PAGE = 30
_QUICK_ANSWER_SECONDS = 0.08


def chat_page(visit: Visit) -> None:
    manager = visit.site.manager
    past = manager.conversations(visit.principal)
    # The address holds the conversation, so a refresh keeps it.
    conversation_id = st.query_params.get("c") or (past[0].id if past else NEW)
    shown = st.session_state.get("turns_shown", _PAGE)
    try:
        answers = (
            [] if conversation_id == NEW else manager.answers(visit.principal, conversation_id, shown + 1)
        )
    except Refusal as refusal:
        conversation_id, answers = NEW, []
        st.session_state["refused"] = (refusal.sentence(visit.language), "")
    chat = _Chat(visit, conversation_id)

    with st.sidebar, st.container(key="conversations", gap=None):
        st.button(
            visit.t("chat.new"), icon=":material/add:", on_click=_open, args=[NEW], key="new", width="stretch"
        )
        if past:
            st.caption(visit.t("chat.past"))
        for each in past:
            key = f"{'current' if each.id == conversation_id else 'past'}-{each.id}"
            st.button(
                plain(each.title or ""), key, on_click=_open, args=[each.id], type="tertiary", width="stretch"
            )

    st.chat_input(visit.t("chat.placeholder"), key="message", on_submit=chat.send_typed)
    if len(answers) > shown:
        st.button(
            visit.t("chat.earlier"), on_click=st.session_state.update, args=[{"turns_shown": shown + _PAGE}]
        )
    chat.draw(answers[-shown:])


def _open(conversation_id: str) -> None:
    st.query_params["c"] = conversation_id
    st.session_state.pop("turns_shown", None)


class _Chat:
    def __init__(self, visit: Visit, conversation_id: str) -> None:
        self._visit = visit
        self._id = conversation_id

    def draw(self, answers: list[Answer]) -> None:
        finished = [answer for answer in answers if answer.is_finished]
        unfinished = [answer for answer in answers if not answer.is_finished]
        with st.container(key="thread", gap="small"):
            if not answers:
                self._welcome()
            for answer in finished:
                st.html(finished_turn(self._visit, answer, is_latest=answer is finished[-1]))
            if finished and not unfinished:
                self._buttons(finished[-1])
            card = finished[-1].proposal if finished else None
            st.session_state["card_on_screen"] = card.id if card else None
            slots = [st.empty() for _ in unfinished]
            for slot, answer in zip(slots, unfinished, strict=True):
                slot.html(unfinished_turn(self._visit, answer, answer.cards, ""))
            if refused := st.session_state.pop("refused", None):
                self._visit.show("refused", sentence=refused[0], text=refused[1])
        if unfinished:
            answer = unfinished[0]
            live = self._visit.site.workers.follow(Receipt(self._visit.principal, self._id, answer.turn_id))
            for cards, text in live.watch():
                slots[0].html(unfinished_turn(self._visit, answer, cards or answer.cards, text))
            st.rerun()

    def send_typed(self) -> None:
        self.send(st.session_state["message"], st.session_state.get("card_on_screen"))

    def send(self, message: str | Button, card_id: str | None = None) -> None:
        visit, manager = self._visit, self._visit.site.manager
        if not visit.is_current():
            return
        if self._id == NEW:
            self._id = manager.start(visit.principal, visit.language)
        try:
            live = visit.site.workers.follow(manager.send(visit.principal, self._id, message, card_id))
        except Refusal as refusal:
            st.session_state["refused"] = (
                refusal.sentence(visit.language),
                "" if isinstance(message, Button) else message,
            )
        else:
            live.wait_until_over(_QUICK_ANSWER_SECONDS)  # saves drawing the page twice
        st.query_params["c"] = self._id

    def _welcome(self) -> None:
        visit = self._visit
        is_staff = isinstance(visit.principal, Staff)
        visit.show("welcome", is_staff=is_staff, is_builtin=visit.site.manager.setup.model is None)
        with st.container(key="starters"):
            for place, starter in enumerate(self._starters()):
                st.button(
                    plain(starter), f"starter-{place}", on_click=self.send, args=[starter], width="stretch"
                )

    def _starters(self) -> list[str]:
        visit = self._visit
        for persona in PERSONAS.values() if visit.site.is_demo else ():
            principal = Customer(persona.customer_id) if persona.customer_id else Staff(persona.name)
            if principal == visit.principal and persona.language == visit.language:
                return list(persona.starters)
        return visit.t(
            "chat.staff_starters" if isinstance(visit.principal, Staff) else "chat.starters"
        ).splitlines()

    def _buttons(self, answer: Answer) -> None:
        card = answer.proposal
        with st.container(key="choices", horizontal=True, gap="xsmall"):
            if card and card.is_waiting:
                for button in Button:
                    st.button(
                        say(answer.trace.language, f"dialogue.{button}_button"),
                        f"{button}-{card.id}",
                        on_click=self.send,
                        args=[button, card.id],
                        type="primary" if button is Button.CONFIRM else "secondary",
                    )
            for place, choice in enumerate(answer.choices):
                st.button(
                    plain(choice),
                    f"choice-{answer.turn_id}-{place}",
                    on_click=self.send,
                    args=[choice],
                    wrap=True,
                )
