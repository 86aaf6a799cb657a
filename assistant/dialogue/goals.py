"""For each intent: the tool that serves it, and what that tool needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from assistant.dialogue.memory import ARGUMENT_OF, Draft, Subject
from assistant.intents import Intent
from db.lookup import RecordKind
from db.vocabulary import OPEN_WORK_ORDER, UNFINISHED_REFUND, OrderStatus, RefundStatus
from tools.tool import Area

_UNDER_WAY = (OrderStatus.PAID, OrderStatus.SHIPPED)
_AWAITED = (OrderStatus.UNPAID, *_UNDER_WAY)
_DELIVERED = (OrderStatus.DELIVERED,)


@dataclass(frozen=True)
class Goal:
    tool: str
    area: Area
    takes: tuple[RecordKind, ...] = ()  # the kinds of number that the tool takes, its own kind first
    fits: tuple[str, ...] = ()  # the statuses that someone who gives no number probably means
    words: str | None = None  # the argument that the person must supply
    preset: Mapping[str, str] = field(default_factory=dict)
    writes: bool = False


def _report(category: str, fits: tuple[str, ...] = ()) -> Goal:
    return Goal(
        "create_work_order", Area.ALL, ("order",), fits, "description", {"category": category}, writes=True
    )


GOALS = {
    Intent.ORDER_STATUS: Goal("query_order_status", Area.ORDERS, ("order",), _AWAITED),
    Intent.LOGISTICS: Goal("query_logistics", Area.ORDERS, ("order", "parcel"), _AWAITED),
    Intent.RECENT_RECORDS: Goal("query_recent_records", Area.ORDERS),
    Intent.WORK_ORDER_STATUS: Goal(
        "query_work_order_status", Area.WORK_ORDERS, ("work_order",), OPEN_WORK_ORDER
    ),
    Intent.WORK_ORDER_LOG: Goal(
        "query_work_order_log", Area.WORK_ORDERS, ("work_order", "order"), OPEN_WORK_ORDER
    ),
    Intent.WORK_ORDER_SEARCH: Goal("query_work_orders", Area.WORK_ORDERS),
    Intent.WORK_ORDER_URGE: Goal(
        "update_work_order_priority", Area.WORK_ORDERS, ("work_order",), OPEN_WORK_ORDER, writes=True
    ),
    Intent.WORK_ORDER_FEEDBACK: Goal(
        "create_work_order_feedback",
        Area.WORK_ORDERS,
        ("work_order",),
        OPEN_WORK_ORDER,
        "comment",
        writes=True,
    ),
    Intent.REFUND_REQUEST: Goal(
        "submit_refund_request",
        Area.REFUNDS,
        ("order", "work_order"),
        _UNDER_WAY + _DELIVERED,
        "reason",
        writes=True,
    ),
    Intent.REFUND_STATUS: Goal("query_refund_status", Area.REFUNDS, ("refund", "order"), UNFINISHED_REFUND),
    Intent.REFUND_WITHDRAW: Goal(
        "withdraw_refund_request", Area.REFUNDS, ("refund",), UNFINISHED_REFUND, writes=True
    ),
    Intent.RETURN_TRACKING: Goal(
        "submit_return_tracking",
        Area.REFUNDS,
        ("refund",),
        (RefundStatus.APPROVED,),
        "tracking_no",
        writes=True,
    ),
    Intent.REPORT_DAMAGE: _report("damage", _DELIVERED),
    Intent.REPORT_WRONG_ITEM: _report("wrong_item", _DELIVERED),
    Intent.REPORT_EXCHANGE: _report("exchange", _DELIVERED),
    Intent.REPORT_LATE: _report("late_delivery", _UNDER_WAY),
    Intent.REPORT_ADDRESS: _report("address_change", _AWAITED),
    Intent.REPORT_INVOICE: _report("invoice"),
    Intent.REPORT_OTHER: _report("other"),
    Intent.POLICY: Goal("query_policy", Area.GENERAL),
    Intent.HUMAN: Goal("transfer_to_human", Area.GENERAL, writes=True),
}

LOOKUP_OF: dict[RecordKind, Intent] = {
    "order": Intent.ORDER_STATUS,
    "parcel": Intent.LOGISTICS,
    "work_order": Intent.WORK_ORDER_STATUS,
    "refund": Intent.REFUND_STATUS,
}


def intent_behind(tool: str, arguments: Mapping[str, Any]) -> Intent | None:
    for intent, goal in GOALS.items():
        if goal.tool == tool and goal.preset.items() <= arguments.items():
            return intent
    return None


def subject_in(draft: Draft) -> Subject | None:
    for kind in GOALS[draft.intent].takes:
        if number := draft.arguments.get(ARGUMENT_OF[kind]):
            return Subject(kind=kind, number=number)
    return None
