"""The things that a message can ask for."""

from enum import StrEnum, auto


class Intent(StrEnum):
    ORDER_STATUS = auto()
    LOGISTICS = auto()
    RECENT_RECORDS = auto()
    WORK_ORDER_STATUS = auto()
    WORK_ORDER_LOG = auto()
    WORK_ORDER_URGE = auto()
    WORK_ORDER_FEEDBACK = auto()
    WORK_ORDER_SEARCH = auto()
    REFUND_REQUEST = auto()
    REFUND_STATUS = auto()
    REFUND_WITHDRAW = auto()
    RETURN_TRACKING = auto()
    REPORT_DAMAGE = auto()
    REPORT_WRONG_ITEM = auto()
    REPORT_EXCHANGE = auto()
    REPORT_LATE = auto()
    REPORT_ADDRESS = auto()
    REPORT_INVOICE = auto()
    REPORT_OTHER = auto()
    POLICY = auto()
    HUMAN = auto()
    GREETING = auto()
    THANKS = auto()
    GOODBYE = auto()
    CHITCHAT = auto()
    OTHER = auto()
    UNSURE = auto()

    @property
    def label(self) -> str:
        """The coarser name that reports and labelled message files use."""
        return _SHARED_LABELS.get(self, self.value)


_SIBLINGS = {
    "where_is_order": (Intent.ORDER_STATUS, Intent.LOGISTICS, Intent.RECENT_RECORDS),
    "work_order_status": (
        Intent.WORK_ORDER_STATUS,
        Intent.WORK_ORDER_LOG,
        Intent.WORK_ORDER_URGE,
        Intent.WORK_ORDER_FEEDBACK,
        Intent.WORK_ORDER_SEARCH,
    ),
    "refund_status": (Intent.REFUND_STATUS, Intent.RETURN_TRACKING),
    "new_work_order": (
        Intent.REPORT_DAMAGE,
        Intent.REPORT_WRONG_ITEM,
        Intent.REPORT_EXCHANGE,
        Intent.REPORT_LATE,
        Intent.REPORT_ADDRESS,
        Intent.REPORT_INVOICE,
        Intent.REPORT_OTHER,
    ),
    "smalltalk": (Intent.GREETING, Intent.THANKS, Intent.GOODBYE, Intent.CHITCHAT),
}
_SHARED_LABELS = {intent: label for label, intents in _SIBLINGS.items() for intent in intents}

# UNSURE is a verdict on the others, so it has no examples and no weights.
LEARNED = tuple(intent for intent in Intent if intent is not Intent.UNSURE)
