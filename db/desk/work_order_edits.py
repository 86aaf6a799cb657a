"""What staff change on a work order. Each change is logged with who made it and when."""

from db.database import Session
from db.numbers import key_of, tracking_number
from db.principals import Staff
from db.records import Records
from db.refusal import Refusal
from db.vocabulary import Priority, Visibility, WorkOrderStatus
from db.work_orders import add_log, edit, set_priority, set_status

_LONGEST_NOTE = 4000


class WorkOrderEdits:
    def __init__(self, session: Session, staff: Staff, number: str) -> None:
        self._records = Records(session, staff, locking=True)
        self._work_order = self._records.work_order(number)

    def set_status(self, status: WorkOrderStatus) -> None:
        if status is not self._work_order.status:
            set_status(self._records, self._work_order, status)

    def set_priority(self, priority: Priority) -> None:
        if priority is not self._work_order.priority:
            set_priority(self._records, self._work_order, priority)

    def assign(self, assignee: str | None) -> None:
        if assignee != self._work_order.assignee:
            edit(self._work_order, assignee=assignee)
            add_log(self._records, self._work_order, "assigned" if assignee else "unassigned", assignee)

    def add_note(self, note: str, visibility: Visibility) -> None:
        if len(note) > _LONGEST_NOTE:
            raise Refusal("message_too_long", length=len(note), limit=_LONGEST_NOTE)
        if not note.strip():
            raise Refusal("empty_note")
        add_log(self._records, self._work_order, "note", note.strip(), visibility)

    def set_replacement(self, typed: str) -> None:
        tracking_no = tracking_number(typed)
        if tracking_no != self._work_order.replacement_tracking_no:
            edit(
                self._work_order,
                replacement_tracking_no=tracking_no,
                replacement_tracking_key=key_of(tracking_no),
            )
            add_log(self._records, self._work_order, "replacement_sent", tracking_no)
