"""Look-ups that the runner-up reading would need. One costs milliseconds, and spares a model a round."""

from assistant.dialogue.goals import GOALS
from assistant.dialogue.plan import Call
from assistant.intents import Guess, Intent

# The same record from another side, which is where readings are closest.
_TWINS = {
    ("query_order_status", "order_no"): Intent.LOGISTICS,
    ("query_logistics", "order_no"): Intent.ORDER_STATUS,
    ("query_work_order_status", "work_order_id"): Intent.WORK_ORDER_LOG,
    ("query_work_order_log", "work_order_id"): Intent.WORK_ORDER_STATUS,
}


def hedges_for(reads: list[Call], guess: Guess) -> list[Call]:
    twin = _TWINS.get((reads[0].tool, "".join(reads[0].arguments))) if len(reads) == 1 else None
    if twin and (twin in guess.plausible or guess.intent is Intent.UNSURE):
        return [Call(GOALS[twin].tool, reads[0].arguments)]
    return []
