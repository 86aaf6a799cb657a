"""The overview: how much is asked, how much needs a person, and what goes unanswered."""

import streamlit as st

from db.desk.review import answered_turns
from db.desk.statistics import daily_figures, refunds_by_status
from ui.web.staff.widgets import heading
from ui.web.visit import Visit

_PERIODS = (7, 30)
_UNANSWERED = 10


def overview_page(visit: Visit) -> None:
    heading(visit, "overview")
    period = st.segmented_control(
        visit.t("overview.title"),
        _PERIODS,
        default=_PERIODS[0],
        required=True,
        format_func=lambda days: visit.t("overview.days", days=days),
        key="period",
        label_visibility="collapsed",
    )
    with visit.site.database.read() as session:
        days = daily_figures(session, visit.site.shop, period)
        refunds = refunds_by_status(session)
        unanswered = answered_turns(session, "unanswered", 0, _UNANSWERED)
    visit.show("staff/overview", days=days, refunds=refunds, unanswered=unanswered, shop=visit.site.shop)
