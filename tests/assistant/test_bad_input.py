import json
from dataclasses import replace

import pytest
from structlog.testing import capture_logs

from assistant.manager import Receipt
from db.refusal import Refusal
from db.tables import Conversation
from tests.support.chat import EMILY, WANG
from tests.support.scenes import ASK_FOR_STATUS, TRUE_STATUS, change
from tests.support.scripted_provider import call, say
from tools.registry import TOOLS


@pytest.mark.parametrize(
    ("message", "words"), [("", "empty"), (" \n\t", "empty"), ("\0", "empty"), ("长" * 4001, "4,000")]
)
def test_an_empty_or_overlong_message_is_refused_and_not_stored(chat_as, message, words):
    chat = chat_as(EMILY)
    with pytest.raises(Refusal) as refused:
        chat.say(message)
    assert words in refused.value.sentence("en")
    assert chat.manager.answers(EMILY, chat.id) == []


def test_odd_messages_get_a_reply_and_the_conversation_goes_on(chat_as):
    chat = chat_as(EMILY)
    for message in ["🙂🙂", "长" * 4000, "9" * 4000, "a\0b\ud83d", "{{ 7*7 }} %s", "'; DROP TABLE turns; --"]:
        answer = chat.say(message)
        assert answer.reply
        assert not answer.trace.guards
    assert TRUE_STATUS in chat.say(ASK_FOR_STATUS).reply


def test_a_full_width_number_inside_chinese_is_found(chat_as):
    assert "处理中" in chat_as(WANG).say("查下ｗｏ２０２４０００１工单啥状态😀").reply


def test_an_unknown_number_is_named_in_the_reply(chat_as):
    assert "couldn't find work order WO99999999" in chat_as(EMILY).say("Status of ticket WO99999999?").reply


@pytest.mark.parametrize("api", ["chat", "responses"])
@pytest.mark.parametrize(
    ("bad_call", "code"),
    [
        (call("delete_everything"), "unknown_tool"),
        (call("query_work_order_log", '{"work_order_id": "WO2024'), "invalid_json"),
        (call("query_work_order_log", "[1]"), "invalid_json"),
        (call("query_work_order_status"), "missing_argument"),
        (
            call("update_work_order_priority", work_order_id="WO20240002", priority="purple"),
            "invalid_arguments",
        ),
    ],
)
def test_a_bad_call_gets_a_structured_error_and_the_model_goes_on(scripted_chat, bad_call, code, api):
    chat = scripted_chat(bad_call, say("Ticket WO20240002 is being processed."), api=api)
    answer = chat.say(ASK_FOR_STATUS)
    sent = chat.provider.requests[1]
    result = json.loads(sent["messages"][-1]["content"] if api == "chat" else sent["input"][-1]["output"])
    assert (result["success"], result["code"]) == (False, code)
    assert answer.reply == "Ticket WO20240002 is being processed."


def test_extra_keys_are_dropped_and_an_enum_in_other_words_is_understood(scripted_chat):
    chat = scripted_chat(call("update_work_order_priority", work_order_id="WO20240002", priority="加急", x=1))
    answer = chat.say("Please make ticket WO20240002 urgent")
    assert answer.proposal.arguments == {"work_order_id": "WO20240002", "priority": "high"}


def test_a_tool_that_raises_gives_an_apology_and_no_traceback(scripted_chat):
    broken = replace(TOOLS["query_work_order_status"], run=lambda *_: 1 / 0)
    chat = scripted_chat(say(""), say("Hello."), setup={"tools": {**TOOLS, broken.name: broken}})
    with capture_logs() as logs:
        answer = chat.say(ASK_FOR_STATUS)
    assert "nothing was changed" in answer.reply
    assert "ZeroDivisionError" not in answer.reply + chat.provider.raw[0].decode()
    assert "ZeroDivisionError" in logs[0]["error"]
    assert chat.say("hello").reply == "Hello."


def test_an_unreadable_memory_costs_one_turn_and_not_the_conversation(chat_as, sample_shop):
    chat = chat_as(EMILY)
    change(sample_shop, Conversation, memory={"last_intent": "one that no longer exists"})
    assert chat.say(ASK_FOR_STATUS).trace.guards == ["turn_failed"]
    assert TRUE_STATUS in chat.say(ASK_FOR_STATUS).reply


def test_only_its_owner_reaches_a_conversation(chat_as):
    chat = chat_as(EMILY)
    manager, turn_id = chat.manager, chat.say("hello").turn_id
    for attempt in (
        lambda: manager.send(WANG, chat.id, "hello"),
        lambda: manager.answers(WANG, chat.id),
        lambda: next(manager.follow(Receipt(WANG, chat.id, turn_id))),
        lambda: next(manager.follow(Receipt(WANG, manager.start(WANG, "zh"), turn_id))),
    ):
        with pytest.raises(Refusal):
            attempt()
    assert not manager.conversations(WANG)
