"""Look-ups for other readings of the message. One costs milliseconds, and may spare a model a round."""

from assistant.dialogue.goals import GOALS
from assistant.dialogue.plan import Call, Plan
from assistant.intents import Intent
from assistant.reading import Request
from assistant.reading.plain_requests import is_real_question
from db.policies import search_policies
from db.refusal import Refusal
from db.vocabulary import OrderStatus
from tools.desk import Desk

# The same record from another side, which is where readings are closest.
_TWINS = {
    ("query_order_status", "order_no"): Intent.LOGISTICS,
    ("query_logistics", "order_no"): Intent.ORDER_STATUS,
    ("query_work_order_status", "work_order_id"): Intent.WORK_ORDER_LOG,
    ("query_work_order_log", "work_order_id"): Intent.WORK_ORDER_STATUS,
}


def hedges_for(desk: Desk, plan: Plan, message: Request) -> list[Call]:
    may_be_policy = Intent.POLICY in message.guess.ranked and is_real_question(message.text)
    has_policy = any(call.tool == "query_policy" for call in plan.reads)
    hedges = [
        _twin(desk, plan, message) if len(plan.reads) == 1 and not message.unknown_numbers else None,
        policy_call(desk, message) if may_be_policy and not has_policy and not message.mentions else None,
    ]
    return [call for call in hedges if call]


def policy_call(desk: Desk, request: Request) -> Call | None:
    """None if no page answers it."""
    found = search_policies(desk.records.session, request.typed, desk.language)
    return Call("query_policy", {"question": request.typed}) if found else None


def _twin(desk: Desk, plan: Plan, message: Request) -> Call | None:
    [read] = plan.reads
    twin = _TWINS.get((read.tool, "".join(read.arguments)))
    if twin is None:
        return None
    is_in_doubt = twin in message.guess.plausible or not message.is_sure or message.intent not in plan.intents
    if is_in_doubt or (twin is Intent.ORDER_STATUS and _has_no_parcel_under_way(desk, read)):
        return Call(GOALS[twin].tool, read.arguments)
    return None


def _has_no_parcel_under_way(desk: Desk, read: Call) -> bool:
    try:
        return desk.records.order(read.arguments["order_no"]).status is not OrderStatus.SHIPPED
    except Refusal:
        return False
