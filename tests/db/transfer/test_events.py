"""Log entries and tracking events."""

from db.tables import TrackingEvent, WorkOrderLog

SCANS = "tracking_no,at,status,location\n"


def test_a_note_is_internal_unless_marked_public(desk):
    desk.load("work-orders", "work_order_id\nW1\n")
    desk.load("work-order-logs", "work_order_id,note,visibility\nW1,a,\nW1,b,公开\nW1,c,maybe\n")
    desk.load("work-order-logs", "work_order_id,note\nW1,b\nW1,d\n")
    assert [log.visibility for log in desk.all(WorkOrderLog)] == [None, "public", None, None]


def test_a_log_needs_its_work_order(desk):
    assert "Import work-orders first" in desk.problem("work-order-logs", "work_order_id,note\nW9,a\n").fix


def test_another_note_at_the_same_moment_is_another_entry_and_is_not_public(desk):
    desk.load("work-orders", "work_order_id\nW1\n")
    desk.load("work-order-logs", "work_order_id,at,note,visibility\nW1,2026-03-01 10:00,Sent,public\n")
    desk.load("work-order-logs", "work_order_id,at,note\nW1,2026-03-01 10:00,Likely fraud\n")
    logs = [(log.note, log.visibility) for log in desk.all(WorkOrderLog)]
    assert logs == [("Sent", "public"), ("Likely fraud", None)]


def test_events_that_share_only_a_day_are_different_events(desk):
    desk.load("tracking", SCANS + "SF1,2026-03-01,in transit,Leeds\n")
    assert desk.load("tracking", SCANS + "SF1,2026-03-01,in transit,York\n").added == 1


def test_two_events_at_one_moment_both_survive_and_a_repeat_does_not(desk):
    rows = [f"SF1,2026-03-01 10:00,清关,{place}\n" for place in ("Leeds", "York", "York")]
    report = desk.load("tracking", SCANS + "".join(rows))
    assert (report.added, report.ignored_rows) == (2, 1)
    assert desk.load("tracking", SCANS + rows[1] + rows[0]).unchanged == 2
    assert {(event.status, event.status_text) for event in desk.all(TrackingEvent)} == {("unknown", "清关")}
