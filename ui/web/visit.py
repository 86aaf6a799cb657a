"""One run of a page: who is looking, and the helpers that draw in their language."""

from dataclasses import dataclass

import streamlit as st

from db.access.sessions import Visitor
from db.principals import Principal
from ui.web.html import page_text, render
from ui.web.site import Site


@dataclass(frozen=True)
class Visit:
    site: Site
    visitor: Visitor
    token: str

    @property
    def principal(self) -> Principal:
        return self.visitor.principal

    @property
    def language(self) -> str:
        return self.visitor.language

    def t(self, key: str, /, **values: object) -> str:
        return page_text(self.language, key, **values)

    def show(self, template: str, **values: object) -> None:
        st.html(render(template, self.language, **values))

    def is_current(self) -> bool:
        """Callbacks and fragments run without the page's own check, so they ask again."""
        return self.site.visitor(self.token) is not None
