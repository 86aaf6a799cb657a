"""The refund queue."""

import time
from functools import partial

import streamlit as st

from db.desk import refund_queue
from db.desk.contacts import contact_for
from db.money import parse_amount, to_decimal
from db.photos import photos_of
from db.refunds import next_statuses, still_refundable
from db.tables import Refund
from db.text import storable
from db.vocabulary import RefundStatus
from tools.refunds import refund_progress
from tools.rows import order_row
from ui.web.staff.widgets import heading, paged
from ui.web.visit import Visit

_PAGE = 8
_DOUBLE_CLICK_SECONDS = 0.7


def refunds_page(visit: Visit) -> None:
    heading(visit, "refunds")
    with visit.site.database.read() as session:
        counts = {stage: refund_queue.count_at(session, stage) for stage in refund_queue.STAGES}
    stage = st.segmented_control(
        visit.t("refunds.title"),
        list(counts),
        default="to_review",
        required=True,
        format_func=lambda each: f"{visit.t(f'refunds.{each}')} {counts[each]}",
        key="stage",
        label_visibility="collapsed",
    )
    if not counts[stage]:
        visit.show("staff/empty", text=visit.t("refunds.empty"))
        return
    paged(stage, counts[stage], _PAGE, partial(_list, visit, stage))


def _list(visit: Visit, stage: refund_queue.Stage, offset: int, limit: int) -> None:
    with visit.site.database.read() as session:
        desk = visit.desk(session)
        for refund in refund_queue.refunds_at(session, stage, offset, limit):
            order = desk.records.order_of(refund)
            with st.container(key=f"refund-{refund.id}"):
                visit.show(
                    "staff/refund",
                    it=refund_progress(desk, refund),
                    refund=refund,
                    order=order and order_row(desk, order),
                    refundable=desk.money(still_refundable(desk.records, refund), refund.currency),
                    contact=contact_for(desk.records, order),
                    photos=photos_of(desk.records, refund),
                )
                _decisions(visit, refund)


def _decisions(visit: Visit, refund: Refund) -> None:
    key = f"{refund.id}-{refund.status}"

    def decide(decision: RefundStatus, field: str | None = None) -> None:
        # The list closes up after a decision, so a double click's second half would land on the next refund.
        if time.monotonic() - st.session_state.get("decided_at", 0) < _DOUBLE_CLICK_SECONDS:
            return
        st.session_state["decided_at"] = time.monotonic()
        typed = storable(st.session_state[f"{field}-{key}"]) if field else ""
        visit.change(
            lambda session: refund_queue.decide(
                session,
                visit.staff,
                visit.site.shop,
                refund.refund_no,
                seen=refund.status,
                decision=decision,
                amount=parse_amount(typed, refund.currency) if field == "amount" else None,
                reason=typed,
            ),
            typed=typed,
            done=f"{refund.refund_no}: {visit.label('refund_status', decision)}",
        )

    def ask(decision: RefundStatus, field: str, title: str, value: str = "") -> None:
        with (
            st.popover(visit.t(f"refunds.{title}")),
            st.form(f"form-{field}-{key}", border=False, enter_to_submit=False),
        ):
            st.text_input(visit.t(f"refunds.{field}"), value, key=f"{field}-{key}")
            st.form_submit_button(
                visit.t(f"refunds.{decision}"), on_click=decide, args=[decision, field], type="primary"
            )

    onward = [status for status in next_statuses(refund) if status is not RefundStatus.WITHDRAWN]
    if not onward:
        return
    with st.container(horizontal=True, gap="xsmall"):
        if onward[0] is not RefundStatus.APPROVED or refund.amount is not None:
            st.button(
                visit.t(f"refunds.{onward[0]}"),
                f"{onward[0]}-{key}",
                on_click=decide,
                args=[onward[0]],
                type="primary",
            )
        if onward[0] is RefundStatus.APPROVED and refund.amount is None:
            ask(RefundStatus.APPROVED, "amount", "set_amount")
        elif onward[0] is RefundStatus.APPROVED:
            ask(
                RefundStatus.APPROVED,
                "amount",
                "lower_amount",
                str(to_decimal(refund.amount or 0, refund.currency)),
            )
        ask(RefundStatus.REJECTED, "reason", "reject")
