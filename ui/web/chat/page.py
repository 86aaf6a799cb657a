"""The chat page: past conversations, the current one, and the message box."""

import streamlit as st

from db.conversations import latest_activity
from db.database import Session
from db.handoffs import is_waiting_for_staff
from db.photos import MAX_PHOTO_BYTES, PHOTO_SUFFIXES
from db.refusal import Refusal
from db.text import storable
from ui.web.chat.sending import NEW, Sender
from ui.web.chat.thread import draw_thread
from ui.web.html import plain
from ui.web.visit import Visit

_TURNS_A_PAGE = 20


def chat_page(visit: Visit) -> None:
    def activity(session: Session) -> object:
        return latest_activity(session, visit.principal)

    # Each look costs the browser a redraw, and only a talk with staff needs them often.
    with visit.site.database.read() as session:
        is_live = is_waiting_for_staff(session, visit.principal)
    visit.redraw_when_changed(activity, seconds=1 if is_live else 5)
    manager = visit.site.manager
    past = manager.conversations(visit.principal)
    # The address holds the conversation, so a refresh keeps it.
    conversation_id = storable(st.query_params.get("c", "")) or (past[0].id if past else NEW)
    shown = st.session_state.get("turns_shown", _TURNS_A_PAGE)
    try:
        answers = (
            [] if conversation_id == NEW else manager.answers(visit.principal, conversation_id, shown + 1)
        )
    except Refusal as refusal:
        conversation_id, answers = NEW, []
        visit.refuse(refusal)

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

    sender = Sender(visit, conversation_id)
    st.chat_input(
        visit.t("chat.placeholder"),
        key="message",
        on_submit=sender.send_typed,
        accept_file="multiple",
        file_type=PHOTO_SUFFIXES,
        max_upload_size=MAX_PHOTO_BYTES // 10**6,
    )
    if len(answers) > shown:
        st.button(
            visit.t("chat.earlier"),
            on_click=st.session_state.update,
            args=[{"turns_shown": shown + _TURNS_A_PAGE}],
        )
    draw_thread(visit, sender, answers[-shown:])


def _open(conversation_id: str) -> None:
    st.query_params["c"] = conversation_id
    st.session_state.pop("turns_shown", None)
