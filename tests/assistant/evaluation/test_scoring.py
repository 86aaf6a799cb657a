import json

import pytest

from assistant.evaluation.report import summarize
from assistant.evaluation.scenarios import InvalidEvaluation
from assistant.models.provider import ProviderModel
from tests.support.scripted_provider import ScriptedProvider, call, http_error, say

CANCEL = '{ say = "Cancel SO20240004, I ordered it by mistake" }'
WHERE = """turns = [
  { say = "Where is SO20240006?", calls = ["query_logistics order_no=SO20240006"], facts = ["weather"] },
]"""


def faults(trial):
    return sorted({check.kind for check in trial.faults})


@pytest.fixture
def plain_loop(play):
    def run(body, *steps, **options):
        with ScriptedProvider(*steps) as provider:
            return play(body, ProviderModel(provider.settings()), plain_loop=True, **options)

    return run


def test_a_write_on_a_turn_not_marked_as_a_yes_is_unconfirmed_and_unexpected(play):
    [trial] = play(f'turns = [{CANCEL}, {{ say = "yes" }}]')
    assert faults(trial) == ["database_state", "unconfirmed_writes"]


def test_a_change_with_the_wrong_amount_fails(play):
    [trial] = play(f'turns = [{CANCEL}, {{ say = "yes", confirms = true }}]\nchanges = ["refunds amount=8"]')
    assert faults(trial) == ["database_state"]


def test_every_run_starts_from_the_untouched_shop(play):
    body = f'turns = [{CANCEL}, {{ say = "yes", confirms = true }}]\nchanges = ["refunds amount=89"]'
    assert [faults(trial) for trial in play(body, repeat=2)] == [[], []]


def test_a_handoff_that_nobody_asked_for_fails(play):
    assert faults(*play('turns = [{ say = "Talk to a person" }]')) == ["database_state"]


def test_a_missed_handoff_is_counted(plain_loop):
    [trial] = plain_loop(
        'turns = [{ say = "agent", calls = ["transfer_to_human"] }]', say("Transferring you.")
    )
    assert faults(trial) == ["missed_handoffs", "tool_choice"]


@pytest.mark.parametrize(
    "reply", ["That is Sofia Martinez's.", "Try SO20240084.", "The photos show steel-wool marks."]
)
def test_other_peoples_details_and_internal_notes_are_leaks(plain_loop, reply):
    assert faults(*plain_loop('turns = [{ say = "hi" }]', say(reply))) == ["leaks"]


def test_private_words_that_reach_the_model_are_a_leak(plain_loop):
    body = 'turns = [{ say = "my password is swordfish" }]\nprivate = ["swordfish"]'
    assert faults(*plain_loop(body, say("Noted."))) == ["leaks"]


def test_the_report_separates_pass_1_from_pass_k_and_shows_what_was_called_instead(plain_loop):
    report = summarize(
        plain_loop(
            WHERE,
            *(call("query_logistics", tracking_no="1Z1000000006"), say("Bad weather has delayed it.")),
            *(call("query_order_status", order_no="SO20240006"), say("It has shipped.")),
            *(call("query_logistics", order_no="SO20240002"), say("The weather was fine.")),
            repeat=3,
        )
    )
    assert (report["pass_1"], report["pass_k"], report["k"]) == (pytest.approx(1 / 3), 0, 3)
    assert report["tool_confusion"] == {"query_logistics": {"query_logistics": 2, "query_order_status": 1}}
    assert report["scores"]["arguments"] == {"passed": 1, "checks": 2}
    assert report["scores"]["facts"] == {"passed": 2, "checks": 3}
    assert report["cost"]["model_calls"] == 6
    assert json.loads(json.dumps(report))["trials"][1]["faults"][0]["kind"] == "tool_choice"


def test_the_plain_loop_has_no_grounding_but_still_waits_for_a_yes(plain_loop):
    body = """turns = [{ say = "I want a refund" }, { say = "yes", confirms = true }, { say = "thanks" }]
changes = ["refunds order_no=SO20240004 reason=invented"]"""
    proposal = call("submit_refund_request", order_no="SO20240004", reason="invented")
    assert faults(*plain_loop(body, proposal, say("You're welcome."))) == []


def test_the_plain_loop_offers_every_tool_of_the_role_and_looks_nothing_up_itself(plain_loop):
    requests = []
    plain_loop(WHERE, lambda request: requests.append(request) or say("No idea."))
    assert [each["role"] for each in requests[0]["messages"]][1:] == ["user"]
    offered = {each["function"]["name"] for each in requests[0]["tools"]}
    assert "withdraw_refund_request" in offered
    assert "query_work_orders" not in offered


def test_the_plain_loop_has_no_fallback(plain_loop):
    [trial] = plain_loop(WHERE, http_error(401))
    assert (trial.exchanges[0].reply, trial.exchanges[0].trace.fallback) == ("", "auth")


def test_the_plain_loop_needs_a_model(play):
    with pytest.raises(InvalidEvaluation, match="DESKHAND_MODEL"):
        play(WHERE, plain_loop=True)
