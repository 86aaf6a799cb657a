"""Stores what the person sends, and hands it to a worker."""

from collections.abc import Sequence

import streamlit as st

from db.refusal import Refusal
from db.tables.chat import Button
from ui.web.visit import Visit

NEW = "new"
CARD_ON_SCREEN = "card_on_screen"
_QUICK_ANSWER_SECONDS = 0.08


class Sender:
    def __init__(self, visit: Visit, conversation_id: str) -> None:
        self._visit = visit
        self._conversation_id = conversation_id

    def send_typed(self) -> None:
        typed = st.session_state["message"]
        self.send(typed.text, st.session_state.get(CARD_ON_SCREEN), [file.getvalue() for file in typed.files])

    def send(self, message: str | Button, card_id: str | None = None, photos: Sequence[bytes] = ()) -> None:
        visit, manager = self._visit, self._visit.site.manager
        if not visit.is_current():
            return
        if self._conversation_id == NEW:
            self._conversation_id = manager.start(visit.principal, visit.language)
        try:
            receipt = manager.send(visit.principal, self._conversation_id, message, card_id, photos)
        except Refusal as refusal:
            visit.refuse(refusal, "" if isinstance(message, Button) else message)
        else:
            visit.site.workers.follow(receipt).wait_until_over(_QUICK_ANSWER_SECONDS)  # saves drawing twice
        st.query_params["c"] = self._conversation_id
