"""One run of a page: who is looking, and the helpers that draw in their language."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from db.access.sessions import Visitor
from db.database import Session, Unavailable
from db.principals import Principal, Staff
from db.records import Records
from db.refusal import Refusal
from prompts import label
from tools.desk import Desk
from ui.web.html import page_text, plain, render
from ui.web.site import Site

T = TypeVar("T")


@dataclass(frozen=True)
class Visit:
    site: Site
    visitor: Visitor
    token: str

    @property
    def principal(self) -> Principal:
        return self.visitor.principal

    @property
    def staff(self) -> Staff:
        if isinstance(self.principal, Staff):
            return self.principal
        raise Refusal("staff_only")

    @property
    def language(self) -> str:
        return self.visitor.language

    def t(self, key: str, /, **values: object) -> str:
        return page_text(self.language, key, **values)

    def label(self, group: str, code: str | None) -> str:
        return label(self.language, group, code)

    def show(self, template: str, **values: object) -> None:
        st.html(render(template, self.language, **values))

    def desk(self, session: Session, principal: Principal | None = None) -> Desk:
        """For drawing records with the tools' own views."""
        return Desk(Records(session, principal or self.principal), self.site.shop, self.language, "")

    def is_current(self) -> bool:
        """Callbacks and fragments run without the page's own check, so they ask again."""
        return self.site.visitor(self.token) is not None

    def change(self, change: Callable[[Session], object], *, typed: str = "", done: str = "") -> None:
        """Makes a change from a callback. `show_outcome` shows `done`, or why not and what was `typed`."""
        if not self.is_current():
            return
        try:
            with self.site.database.write() as session:
                change(session)
        except Refusal as refusal:
            self.refuse(refusal, typed)
        except Unavailable:
            self.refuse(Refusal("database_busy"), typed)
        else:
            st.session_state["done"] = done

    def refuse(self, refusal: Refusal, typed: str = "") -> None:
        st.session_state["refused"] = {"sentence": refusal.sentence(self.language), "text": typed}

    def show_outcome(self) -> None:
        slot = st.empty()  # always there, so that the widgets after it keep their place
        if refused := st.session_state.pop("refused", None):
            slot.html(render("refused", self.language, **refused))
        if done := st.session_state.pop("done", None):
            st.toast(plain(done), icon=":material/check_circle:")

    def redraw_when_changed(self, read: Callable[[Session], T], seconds: float) -> T:
        """Call this before reading what the page shows, so that no change can fall in between."""

        def current() -> T:
            with self.site.database.read() as session:
                return read(session)

        drawn, is_first_run = current(), [True]

        @st.fragment(run_every=seconds)
        def poll() -> None:
            if is_first_run:
                is_first_run.clear()
            elif not self.is_current() or current() != drawn:
                st.rerun()

        with st.sidebar, st.container(key=f"poll-{read.__name__}"):
            poll()
        return drawn
