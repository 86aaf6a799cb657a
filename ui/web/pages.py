"""The frame around every Streamlit page: the session check, the navigation and the sidebar."""

import traceback
from functools import partial
from pathlib import Path

import streamlit as st
import structlog

from db.access.sessions import display_name, set_language
from db.principals import Guest
from prompts import LANGUAGES
from ui.web.chat.page import chat_page
from ui.web.html import page_text, render
from ui.web.site import Site
from ui.web.visit import Visit

log = structlog.get_logger()

_ICON = str(Path(__file__).with_name("assets") / "icon.svg")
_STYLES = '<style>@import "/assets/base.css"; @import "/assets/app.css";</style>'


def show_page(site: Site) -> None:
    st.set_page_config(page_title=site.shop.name, page_icon=_ICON, initial_sidebar_state="auto")
    st.html(_STYLES)
    token = st.context.cookies.get(site.cookie_name, "")
    visitor = site.visitor(token)
    if visitor is None:
        st.html(render("signed_out", _last_language()))
        return
    st.session_state["language"] = visitor.language
    visit = Visit(site, visitor, token)
    pages = [st.Page(partial(chat_page, visit), title=visit.t("chat.title"), url_path="chat", default=True)]
    page = st.navigation(pages, position="hidden")
    with st.sidebar:
        visit.show("brand", shop=site.shop)
        _account(visit)
    page.run()


def report_error(error: Exception) -> bool:
    """Logs where it happened but not the message, which may quote what someone typed."""
    log.error(
        "page_failed", error=type(error).__name__, where="".join(traceback.format_tb(error.__traceback__))
    )
    st.error(page_text(_last_language(), "frame.failed"))
    return True


def _last_language() -> str:
    return str(st.session_state.get("language", "zh" if (st.context.locale or "").startswith("zh") else "en"))


def _account(visit: Visit) -> None:
    def switch_language() -> None:
        with visit.site.database.write() as session:
            set_language(session, visit.token, st.session_state["chosen_language"])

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
