import pytest

from assistant.intents import Intent


@pytest.mark.parametrize(
    ("intent", "label"),
    [
        (Intent.RECENT_RECORDS, "where_is_order"),
        (Intent.WORK_ORDER_URGE, "work_order_status"),
        (Intent.RETURN_TRACKING, "refund_status"),
        (Intent.REPORT_LATE, "new_work_order"),
        (Intent.GOODBYE, "smalltalk"),
    ],
)
def test_a_fine_intent_reports_as_its_nearest_label(intent, label):
    assert intent.label == label


def test_the_labels_are_those_of_labelled_message_files_and_unsure():
    assert {intent.label for intent in Intent} == {
        *("where_is_order", "work_order_status", "new_work_order"),
        *("refund_request", "refund_status", "refund_withdraw"),
        *("policy", "human", "smalltalk", "other", "unsure"),
    }
