"""How each turn was answered. Traces are masked, here as in the log."""

import streamlit as st

from assistant.trace import Trace
from db.desk import review
from db.text import storable
from ui.web.staff.widgets import heading, paged
from ui.web.visit import Visit

_PAGE = 20


def traces_page(visit: Visit) -> None:
    heading(visit, "traces")
    selection = st.segmented_control(
        visit.t("traces.title"),
        list(review.SELECTIONS),
        default="all",
        required=True,
        format_func=lambda each: visit.t(f"traces.{each}"),
        key="selection",
        label_visibility="collapsed",
    )
    conversation_id = storable(st.query_params.get("c", "")) or None
    if conversation_id:
        st.button(
            visit.t("traces.every_conversation"), icon=":material/close:", on_click=st.query_params.clear
        )

    def draw(offset: int, limit: int) -> None:
        with visit.site.database.read() as session:
            turns = review.answered_turns(session, selection, offset, limit, conversation_id)
        rows = [(turn, Trace.model_validate(turn.trace)) for turn in turns]
        visit.show("staff/traces", rows=rows, shop=visit.site.shop)

    with visit.site.database.read() as session:
        total = review.count_turns(session, selection, conversation_id)
    if total:
        paged(f"{selection}-{conversation_id}", total, _PAGE, draw)
    else:
        visit.show("staff/empty", text=visit.t("traces.empty"))
