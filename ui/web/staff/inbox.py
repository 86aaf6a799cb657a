"""The inbox: conversations that wait for a person."""

from functools import partial

import streamlit as st

from assistant.manager import checked_text
from db.access.sessions import display_name
from db.database import Session
from db.desk import inbox
from db.desk.contacts import contact_for
from db.principals import Customer
from db.tables.base import now
from tools.orders import NoArguments, query_recent_records
from tools.results import Card
from ui.web.chat.turns import turn_for_staff
from ui.web.html import render
from ui.web.staff.widgets import clickable_row, heading
from ui.web.visit import Visit


def inbox_page(visit: Visit) -> None:
    def queue(session: Session) -> object:
        return [
            (each.conversation.id, each.conversation.updated_at) for each in inbox.inbox(session, visit.staff)
        ]

    visit.redraw_when_changed(queue, seconds=0.7)
    heading(visit, "inbox")
    with visit.site.database.read() as session:
        waiting = inbox.inbox(session, visit.staff)
        names = [display_name(session, each.owner) or visit.t("frame.customer") for each in waiting]
    if not waiting:
        visit.show("staff/empty", text=visit.t("inbox.empty"))
        return

    chosen = next((each for each in waiting if each.conversation.id == st.query_params.get("c")), waiting[0])
    # Pinned, so that a newcomer to the queue can't change who a half-typed reply goes to.
    st.query_params["c"] = chosen.conversation.id
    left, middle, right = st.columns([5, 10, 8])
    with left, st.container(key="rows", gap=None):
        for each, name in zip(waiting, names, strict=True):
            minutes = int((now() - each.handoff.created_at).total_seconds() // 60)
            html = render("staff/inbox_row", visit.language, name=name, minutes=minutes, waiting=each)
            select = partial(st.query_params.update, c=each.conversation.id)
            clickable_row(each.conversation.id, html, name, select, is_current=each is chosen)
    with middle:
        _conversation(visit, chosen)
    with right:
        _customer(visit, chosen)


def _conversation(visit: Visit, waiting: inbox.Waiting) -> None:
    conversation_id, staff = waiting.conversation.id, visit.staff
    held_by, box = waiting.conversation.held_by, f"reply-{conversation_id}"

    def reply() -> None:
        text = st.session_state[box]
        visit.change(
            lambda session: inbox.reply(session, staff, conversation_id, checked_text(text)), typed=text
        )

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        visit.show("staff/summary", handoff=waiting.handoff)
        if held_by is None:
            claim = partial(inbox.claim, staff=staff, conversation_id=conversation_id)
            st.button(
                visit.t("inbox.claim"),
                f"claim-{conversation_id}",
                on_click=visit.change,
                args=[claim],
                type="primary",
            )
        elif held_by == staff.name:
            leave = partial(inbox.hand_back, staff=staff, conversation_id=conversation_id)
            st.button(
                visit.t("inbox.hand_back"), f"leave-{conversation_id}", on_click=visit.change, args=[leave]
            )
    with st.container(height=470, autoscroll=True, key="transcript"):
        for answer in visit.site.manager.answers(waiting.owner, conversation_id):
            st.html(turn_for_staff(visit, answer))
    is_mine = held_by == staff.name
    hint = "inbox.reply" if is_mine else "inbox.held" if held_by else "inbox.claim_first"
    st.chat_input(visit.t(hint), key=box, on_submit=reply, disabled=not is_mine)


def _customer(visit: Visit, waiting: inbox.Waiting) -> None:
    owner = waiting.owner
    with visit.site.database.read() as session:
        theirs = visit.desk(session, owner)
        customer_id = owner.id if isinstance(owner, Customer) else None
        contact = contact_for(visit.desk(session).records, theirs.records.guest_order(), customer_id)
        records = Card.of(query_recent_records.run(theirs, NoArguments()))
    visit.show("staff/records", contact=contact, cards=[records])
