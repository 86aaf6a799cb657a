"""The frame around every Streamlit page: the session check, the navigation and the sidebar."""

import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st
import structlog

from db.access.sessions import display_name, set_language
from db.database import Session
from db.desk.inbox import count_waiting
from db.desk.presence import mark_online
from db.desk.refund_queue import count_at
from db.principals import Guest, Staff
from db.vocabulary import Role
from prompts import LANGUAGES, language_for
from ui.web.chat.page import chat_page
from ui.web.html import page_text, render
from ui.web.site import Site
from ui.web.staff.importing import import_page
from ui.web.staff.inbox import inbox_page
from ui.web.staff.overview import overview_page
from ui.web.staff.refunds import refunds_page
from ui.web.staff.traces import traces_page
from ui.web.staff.work_orders import work_orders_page
from ui.web.visit import Visit

log = structlog.get_logger()

_ICON = str(Path(__file__).with_name("assets") / "icon.svg")
_PAGES: dict[str, tuple[Callable[[Visit], None], str]] = {
    "chat": (chat_page, "chat"),
    "inbox": (inbox_page, "inbox"),
    "refunds": (refunds_page, "currency_exchange"),
    "work-orders": (work_orders_page, "assignment"),
    "traces": (traces_page, "troubleshoot"),
    "overview": (overview_page, "monitoring"),
    "import": (import_page, "upload"),
}


def show_page(site: Site) -> None:
    token = st.context.cookies.get(site.cookie_name, "")
    visitor = site.visitor(token)
    if visitor:
        st.session_state["language"] = visitor.language
    st.html(render("styles", _last_language()))
    if visitor is None:
        st.set_page_config(page_title=site.shop.name, page_icon=_ICON)
        st.html(render("signed_out", _last_language()))
        return

    visit = Visit(site, visitor, token)
    pages = {
        name: st.Page(
            partial(_PAGES[name][0], visit),
            title=visit.t(f"{name}.title"),
            url_path=name,
            default=name == "chat",
        )
        for name in _pages_of(visitor.role)
    }
    page = st.navigation(list(pages.values()), position="hidden")
    st.set_page_config(
        page_title=site.shop.name, page_icon=_ICON, layout="wide" if page.url_path else "centered"
    )
    with st.sidebar:
        visit.show("brand", shop=site.shop)
        if isinstance(visit.principal, Staff):
            _navigation(visit, pages)
        _account(visit)
    page.run()


def report_error(error: Exception) -> bool:
    """Logs where it happened but not the message, which may quote what someone typed."""
    log.error(
        "page_failed", error=type(error).__name__, where="".join(traceback.format_tb(error.__traceback__))
    )
    st.error(page_text(_last_language(), "frame.failed"))
    return True


def _pages_of(role: Role | None) -> list[str]:
    """A page that isn't listed for someone doesn't exist for them."""
    if role is None:
        return ["chat"]
    return [name for name in _PAGES if name != "import" or role is Role.ADMIN]


def _last_language() -> str:
    return str(st.session_state.get("language", language_for(st.context.locale)))


def _navigation(visit: Visit, pages: dict[str, st.Page]) -> None:
    def workload(session: Session) -> dict[str, int]:
        mark_online(visit.site.database, visit.staff)
        return {"inbox": count_waiting(session, visit.staff), "refunds": count_at(session, "to_review")}

    counts = visit.redraw_when_changed(workload, seconds=2)
    with st.container(key="navigation", gap=None):
        for name, page in pages.items():
            badge = f" :red-badge[{counts[name]}]" if counts.get(name) else ""
            st.page_link(
                page, label=page.title + badge, icon=f":material/{_PAGES[name][1]}:", width="stretch"
            )


def _account(visit: Visit) -> None:
    def switch_language() -> None:
        language = st.session_state["chosen_language"]
        visit.change(lambda session: set_language(session, visit.token, language))

    with visit.site.database.read() as session:
        name = display_name(session, visit.principal)
    with st.container(key="account"):
        kind = "guest" if isinstance(visit.principal, Guest) else visit.visitor.role or "customer"
        visit.show("account", name=name, kind=kind, is_demo=visit.site.is_demo)
        st.segmented_control(
            visit.t("frame.language"),
            LANGUAGES,
            default=visit.language,
            required=True,
            format_func=lambda language: page_text(language, "frame.own_name"),
            key="chosen_language",
            on_change=switch_language,
            label_visibility="collapsed",
            width="stretch",
        )
