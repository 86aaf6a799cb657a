"""Reaching a person."""

from typing import Annotated

from pydantic import BaseModel, Field

from db.handoffs import open_handoff, request_handoff
from db.refusal import Refusal
from tools.desk import Desk
from tools.results import View
from tools.tool import Area, tool


class HandoffArguments(BaseModel):
    summary: Annotated[str, Field(description="One sentence for the agent")]


class HandoffReceipt(View):
    already_waiting: bool = False
    work_order_id: str | None = None  # opened because no one is online
    hours: str | None = None
    contact: str | None = None


@tool(Area.ALL, writes=True, asked_by="mentions_person")
def transfer_to_human(desk: Desk, arguments: HandoffArguments) -> HandoffReceipt:
    """Puts the conversation in the queue for a human agent, when the user asks for a person ("转人工")."""
    if desk.is_staff:
        raise Refusal("already_staff")
    session = desk.records.session
    already_waiting = open_handoff(session, desk.conversation_id) is not None
    work_order = request_handoff(desk.records, desk.conversation_id, arguments.summary)
    return HandoffReceipt(
        already_waiting=already_waiting,
        work_order_id=work_order.number if work_order else None,
        hours=desk.shop.hours,
        contact=desk.shop.contact,
    )
