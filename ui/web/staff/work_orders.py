"""The list of work orders."""

from functools import partial

import streamlit as st

from db.people import customer_names
from db.text import storable
from db.vocabulary import OPEN_WORK_ORDER, Priority, WorkOrderStatus
from db.work_order_search import WorkOrderFilter, assignees, is_overdue, overdue_before, search_work_orders
from tools.rows import work_order_row
from ui.web.html import render
from ui.web.staff.widgets import clickable_row, heading, paged
from ui.web.staff.work_order import work_order_page
from ui.web.visit import Visit

_PAGE = 20
_ANY = ""


def work_orders_page(visit: Visit) -> None:
    if number := st.query_params.get("number"):
        work_order_page(visit, storable(number))
        return
    heading(visit, "work-orders")
    wanted = _filters(visit)
    with visit.site.database.read() as session:
        total = search_work_orders(visit.desk(session).records, wanted, limit=0).total
    if not total:
        visit.show("staff/empty", text=visit.t("work-orders.empty"))
        return
    st.caption(visit.t("work-orders.count", count=total))
    paged(repr((wanted.text, wanted.statuses, total)), total, _PAGE, partial(_list, visit, wanted))


def _filters(visit: Visit) -> WorkOrderFilter:
    def choose(name: str, options: list[str], group: str | None = None, index: int = 0) -> str:
        def wording(option: str) -> str:
            return (
                visit.t("work-orders.any")
                if option == _ANY
                else visit.label(group, option)
                if group
                else option
            )

        title = visit.t(f"work-orders.{name}")
        return st.selectbox(
            title, [_ANY, *options], index, wording, f"filter-{name}", width=150, persist_state="session"
        )

    with visit.site.database.read() as session:
        people = assignees(visit.desk(session).records)
    with st.container(horizontal=True, vertical_alignment="bottom", key="filters"):
        hint = visit.t("work-orders.search_hint")
        text = st.text_input(
            visit.t("work-orders.search"), key="filter-text", placeholder=hint, persist_state="session"
        )
        status = choose("status", ["open", *WorkOrderStatus], "work_order_status")
        priority = choose("priority", [*Priority], "priority")
        assignee = choose("assignee", people)
        only_overdue = st.toggle(
            visit.t("work-orders.overdue"), key="filter-overdue", persist_state="session"
        )
    statuses = list(OPEN_WORK_ORDER) if status == "open" else [WorkOrderStatus(status)] if status else []
    return WorkOrderFilter(
        text=storable(text).strip()[:200] or None,
        statuses=statuses,
        priority=Priority(priority) if priority else None,
        assignee=assignee or None,
        overdue_before=overdue_before(visit.site.shop) if only_overdue else None,
        newest_first=not only_overdue,
    )


def _list(visit: Visit, wanted: WorkOrderFilter, offset: int, limit: int) -> None:
    with visit.site.database.read() as session:
        desk = visit.desk(session)
        work_orders = search_work_orders(desk.records, wanted, offset, limit).work_orders
        names = customer_names(session, work_orders)
    for each in work_orders:
        html = render(
            "staff/work_order_row",
            visit.language,
            row=work_order_row(desk, each),
            customer=names[each.id],
            assignee=each.assignee,
            created_at=desk.time(each.created_at),
            is_overdue=is_overdue(desk.shop, each),
        )
        clickable_row(str(each.id), html, each.number, partial(st.query_params.update, number=each.number))
