"""One work order: its timeline, its customer, and the changes that staff can make."""

from collections.abc import Callable

import streamlit as st

from db.access.staff import list_staff
from db.desk.contacts import contact_for
from db.desk.work_order_edits import WorkOrderEdits
from db.photos import photos_of
from db.refusal import Refusal
from db.tables import WorkOrder
from db.text import storable
from db.vocabulary import Priority, Visibility, WorkOrderStatus
from tools.orders import OrderArguments, query_order_status
from tools.results import Card
from tools.work_orders import LogArguments, WorkOrderArguments, query_work_order_log, query_work_order_status
from ui.web.visit import Visit


def work_order_page(visit: Visit, number: str) -> None:
    st.button(
        visit.t("work-orders.back"),
        icon=":material/arrow_back:",
        type="tertiary",
        on_click=st.query_params.clear,
    )
    with visit.site.database.read() as session:
        desk = visit.desk(session)
        try:
            work_order = desk.records.work_order(number)
        except Refusal as refusal:
            visit.show("staff/empty", text=refusal.sentence(visit.language))
            return
        order = desk.records.order_of(work_order)
        status = query_work_order_status.run(desk, WorkOrderArguments(work_order_id=number))
        log = query_work_order_log.run(desk, LogArguments(work_order_id=number))
        orders = (
            [Card.of(query_order_status.run(desk, OrderArguments(order_no=order.order_no)))] if order else []
        )
        contact = contact_for(desk.records, order, work_order.customer_id)
        photos = photos_of(desk.records, work_order)
        colleagues = [account.name for account in list_staff(session) if not account.is_disabled]

    visit.show_outcome()
    left, right = st.columns([7, 5])
    with left:
        cards = {"status": status.model_dump(), "log": log.model_dump()}
        visit.show("staff/work_order", description=work_order.description, photos=photos, **cards)
        _note_form(visit, work_order)
    with right:
        _fields(visit, work_order, colleagues)
        visit.show("staff/records", contact=contact, cards=orders)


def _edit(
    visit: Visit, work_order: WorkOrder, apply: Callable[[WorkOrderEdits], None], typed: str = ""
) -> None:
    visit.change(lambda session: apply(WorkOrderEdits(session, visit.staff, work_order.number)), typed=typed)
    st.session_state["edits"] = st.session_state.get("edits", 0) + 1


def _fields(visit: Visit, work_order: WorkOrder, colleagues: list[str]) -> None:
    # New keys after every change, so that each box shows what the database holds, even after a refusal.
    version = f"{work_order.id}-{work_order.updated_at.timestamp()}-{st.session_state.get('edits', 0)}"

    def field(
        name: str,
        options: list[str],
        wording: Callable[[str], str],
        apply: Callable[[WorkOrderEdits, str], None],
    ) -> None:
        key, current = f"{name}-{version}", getattr(work_order, name) or ""
        st.selectbox(
            visit.t(f"work-orders.{name}"),
            options,
            options.index(current) if current in options else None,
            wording,
            key,
            on_change=lambda: _edit(visit, work_order, lambda edits: apply(edits, st.session_state[key])),
            placeholder=visit.label("common", None),
        )

    with st.container(key="panel-fields"):
        with st.container(horizontal=True):
            field(
                "status",
                [*WorkOrderStatus],
                lambda status: visit.label("work_order_status", status),
                lambda edits, status: edits.set_status(WorkOrderStatus(status)),
            )
            field(
                "priority",
                [*Priority],
                lambda priority: visit.label("priority", priority),
                lambda edits, priority: edits.set_priority(Priority(priority)),
            )
        field(
            "assignee",
            list(dict.fromkeys(["", *colleagues, work_order.assignee or ""])),
            lambda name: name or visit.t("work-orders.no_one"),
            lambda edits, name: edits.assign(name or None),
        )
        _replacement_form(visit, work_order)


def _replacement_form(visit: Visit, work_order: WorkOrder) -> None:
    def save() -> None:
        typed = st.session_state["replacement"]
        _edit(visit, work_order, lambda edits: edits.set_replacement(typed), typed)

    with (
        st.form("replacement-form", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input(visit.t("work-orders.replacement"), key="replacement")
        st.form_submit_button(visit.t("work-orders.save"), on_click=save)


def _note_form(visit: Visit, work_order: WorkOrder) -> None:
    def add(visibility: Visibility) -> None:
        note = storable(st.session_state["note"])
        _edit(visit, work_order, lambda edits: edits.add_note(note, visibility), note)

    with st.container(key="panel-note"), st.form("note-form", clear_on_submit=True, border=False):
        st.text_area(visit.t("work-orders.note"), key="note", height=80)
        with st.container(horizontal=True, gap="xsmall"):
            # Internal comes first, because the keyboard submits with the first button.
            for visibility in (Visibility.INTERNAL, Visibility.PUBLIC):
                st.form_submit_button(
                    visit.t(f"work-orders.add_{visibility}"), on_click=add, args=[visibility]
                )
