"""Pieces that several staff pages share."""

from collections.abc import Callable
from math import ceil

import streamlit as st

from ui.web.html import plain
from ui.web.visit import Visit


def heading(visit: Visit, page: str) -> None:
    visit.show("staff/heading", title=visit.t(f"{page}.title"), intro=visit.t(f"{page}.intro"))
    visit.show_outcome()


def paged(key: str, total: int, size: int, draw: Callable[[int, int], None]) -> None:
    """Calls `draw(offset, limit)` for the chosen page. A new `key` starts again at the first."""
    pages = max(ceil(total / size), 1)
    rows = st.container(gap=None, key="rows")
    page = st.pagination(pages, key=f"page-{key}") if pages > 1 else 1
    with rows:
        draw((min(page, pages) - 1) * size, size)


def clickable_row(
    key: str, html: str, name: str, on_click: Callable[[], None], *, is_current: bool = False
) -> None:
    """An invisible button covers the row, so that it works by mouse, keyboard and screen reader."""
    with st.container(key=f"row-{'current-' if is_current else ''}{key}", gap=None):
        st.html(html)
        st.button(plain(name), f"open-{key}", on_click=on_click, width="stretch")
