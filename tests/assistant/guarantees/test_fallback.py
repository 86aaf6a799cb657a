"""When the model can't answer, the built-in one does, and the log says why."""

import pytest
from structlog.testing import capture_logs

from tests.support.chat import EMILY
from tests.support.scenes import ASK_FOR_REFUND, ASK_FOR_STATUS, TRUE_STATUS, new_refunds
from tests.support.scripted_provider import call, cut, http_error, say, stall

MODERATION = http_error(400, "Input data may contain inappropriate content.", code="data_inspection_failed")
FAILURES = [
    ("timeout", stall()),
    ("timeout", stall("Ticket WO2024", keep_alive=True)),
    ("auth", http_error(401)),
    ("rate_limit", http_error(429)),
    ("server", http_error(503)),
    ("cut_stream", cut("Ticket WO2024")),
    ("moderation", MODERATION),
    ("context_overflow", http_error(400, "Too long", code="context_length_exceeded")),
    ("repeated_call", call("query_work_order_status", work_order_id="WO20240002")),
]


def causes(logs):
    return [line["cause"] for line in logs if line["event"] == "model_failed"]


@pytest.mark.parametrize("api", ["chat", "responses"])
@pytest.mark.parametrize(("cause", "step"), FAILURES, ids=[cause for cause, _ in FAILURES])
def test_a_failure_ends_in_the_built_in_answer_and_a_log_line(scripted_chat, chat_as, cause, step, api):
    expected = chat_as(EMILY).say(ASK_FOR_STATUS).reply
    chat = scripted_chat(then=step, api=api, setup={"turn_seconds": 0.4 if cause == "timeout" else 30})
    with capture_logs() as logs:
        answer = chat.say(ASK_FOR_STATUS)
    assert answer.reply == expected
    assert (answer.trace.answered_by, answer.trace.fallback) == ("builtin", cause)
    assert causes(logs) == [cause]


def test_retries_count_as_model_calls(scripted_chat):
    answer = scripted_chat(http_error(503), say("Hello.")).say("hello")
    assert (answer.reply, answer.trace.usage.requests) == ("Hello.", 2)


def test_a_stream_cut_after_a_true_sentence_keeps_it_and_adds_the_facts(scripted_chat):
    answer = scripted_chat(cut("Thanks for asking. Ticket WO2024")).say(ASK_FOR_STATUS)
    assert answer.reply.startswith(f"Thanks for asking.\n{TRUE_STATUS}")


def test_during_an_outage_later_turns_leave_the_provider_alone(scripted_chat, sample_shop):
    chat = scripted_chat(then=http_error(503))
    chat.say(*[ASK_FOR_STATUS] * 3)
    sent = len(chat.provider.requests)
    with capture_logs() as logs:
        chat.say(ASK_FOR_REFUND, "yes")
    assert (causes(logs), len(chat.provider.requests)) == (["outage"], sent)
    assert len(new_refunds(sample_shop)) == 1


def test_a_moderated_message_stays_out_of_later_requests(scripted_chat):
    chat = scripted_chat(then=lambda body: MODERATION if "zounds" in str(body) else say("Hello."))
    assert chat.say("zounds").trace.fallback == "moderation"
    assert chat.say("hello").trace.answered_by == "model"


def test_moderated_words_that_come_back_in_a_later_turn_are_shed_too(scripted_chat):
    chat = scripted_chat(then=lambda body: MODERATION if "zounds" in str(body) else say("Hello."))
    handoff = chat.say("zounds", "I want to talk to a human agent")
    assert "zounds" in handoff.trace.steps[0].arguments["summary"]
    assert chat.say("hello", "hello").trace.answered_by == "model"


def test_a_model_that_raises_something_unforeseen_is_replaced_too(chat_as):
    class Broken:
        def stream(self, request):
            raise KeyError("surprise")

    with capture_logs() as logs:
        answer = chat_as(EMILY, model=Broken()).say(ASK_FOR_STATUS)
    assert answer.reply.startswith(TRUE_STATUS)
    assert causes(logs) == ["error"]
    assert "KeyError" in logs[0]["detail"]
