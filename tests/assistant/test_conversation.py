"""The main conversation, from a work order's status to a refund number."""

import json
import threading
from dataclasses import replace

import pytest

from assistant.events import Done, Proposed, Text, ToolFinished, ToolStarted
from db.tables.chat import Button
from tests.support.chat import AGENT, EMILY, WANG, tools_called
from tests.support.scenes import ASK_FOR_REFUND, ASK_FOR_STATUS, new_log_entries, new_refunds
from tests.support.scripted_provider import call, calls, say
from tools.registry import TOOLS

CHINESE = {
    "who": WANG,
    "says": ["帮我查一下WO20240001的工单状态", "谁改过这个工单", "物流到哪了", "帮我提交退单", "商品破损"],
    "hears": ["处理中", "陈静", "SF1000000001", "原因"],
    "model": [
        "工单WO20240001正在处理中。",
        "陈静处理过这个工单。",
        "包裹SF1000000001已签收。",
        "请问退单的原因是什么？",
    ],
    "order": "SO20240001",
    "amount": 26850,
}
ENGLISH = {
    "who": EMILY,
    "says": [
        ASK_FOR_STATUS,
        "Who changed it?",
        "Where is the parcel?",
        "I want a refund",
        "It arrived damaged",
    ],
    "hears": ["WO20240002", "Daniel Reed", "1Z1000000002", "reason"],
    "model": [
        "Ticket WO20240002 is being processed.",
        "Priya Nair and Daniel Reed worked on it.",
        "Parcel 1Z1000000002 was delivered.",
        "What is the reason for the refund?",
    ],
    "order": "SO20240002",
    "amount": 6850,
}
both_languages = pytest.mark.parametrize("scene", [CHINESE, ENGLISH], ids=["zh", "en"])
both_apis = pytest.mark.parametrize("api", ["chat", "responses"])


def hold_conversation(chat, scene, database):
    answers = [chat.say(message) for message in scene["says"]]
    assert [tools_called(answer)[:1] for answer in answers[:3]] == [
        ["query_work_order_status"],
        ["query_work_order_log"],
        ["query_logistics"],
    ]
    for answer, fact in zip(answers, scene["hears"], strict=False):
        assert fact in answer.reply
    card = answers[-1].proposal.card.fields
    assert (card["order_no"], card["reason"], len(card["items"])) == (scene["order"], scene["says"][-1], 2)
    assert card["amount"] in answers[-1].reply
    assert not new_refunds(database)

    receipt = chat.say(Button.CONFIRM)
    [refund], [entry] = new_refunds(database), new_log_entries(database)
    assert (refund.amount, refund.reason) == (scene["amount"], scene["says"][-1])
    assert refund.refund_no in receipt.reply
    assert refund.refund_no in entry.note
    assert entry.work_order_id == refund.work_order_id
    assert (receipt.proposal, receipt.trace.usage.requests) == (None, 0)
    return answers


@both_languages
def test_the_built_in_model_takes_a_customer_from_a_status_to_a_refund(chat_as, sample_shop, scene):
    answers = hold_conversation(chat_as(scene["who"]), scene, sample_shop)
    assert {answer.trace.answered_by for answer in answers} == {"builtin"}


@both_apis
@both_languages
def test_a_provider_takes_a_customer_from_a_status_to_a_refund(scripted_chat, sample_shop, scene, api):
    proposal = call("submit_refund_request", order_no=scene["order"], reason=scene["says"][-1])
    chat = scripted_chat(*map(say, scene["model"]), proposal, principal=scene["who"], api=api)
    answers = hold_conversation(chat, scene, sample_shop)
    assert [answer.reply for answer in answers[:4]] == scene["model"]
    assert {(answer.trace.answered_by, answer.trace.usage.requests) for answer in answers} == {("model", 1)}


def test_look_ahead_reaches_the_model_as_a_completed_call(scripted_chat):
    chat = scripted_chat(say(ENGLISH["model"][0]))
    chat.say(ASK_FOR_STATUS)
    _, question, made, result = chat.provider.requests[0]["messages"]
    assert question == {"role": "user", "content": ASK_FOR_STATUS}
    assert made["tool_calls"][0]["function"] == {
        "name": "query_work_order_status",
        "arguments": '{"work_order_id":"WO20240002"}',
    }
    assert json.loads(result["content"])["status"] == "processing"


def test_a_close_reading_is_looked_up_for_the_model_but_not_shown(scripted_chat):
    answer = scripted_chat(say("Order SO20240004 is paid.")).say("Where is the parcel for SO20240004?")
    assert (tools_called(answer), len(answer.cards)) == (["query_logistics", "query_order_status"], 1)


@pytest.mark.parametrize(
    ("message", "requests"), [("ok, thanks a lot", 0), ("好的谢谢", 0), ("thanks for nothing", 1)]
)
def test_a_plain_thank_you_needs_no_model(scripted_chat, message, requests):
    answer = scripted_chat(then=say("I'm sorry.")).say(message)
    assert (answer.trace.usage.requests, bool(answer.reply)) == (requests, True)


def test_a_model_cannot_talk_down_a_card_that_is_due(scripted_chat):
    answer = scripted_chat(say("That is not possible, I'm afraid.")).say(ASK_FOR_REFUND)
    assert answer.proposal.is_waiting
    assert "not possible" not in answer.reply
    assert (answer.trace.answered_by, answer.trace.fallback) == ("builtin", None)


def test_a_refusal_is_told_even_if_the_model_talks_past_it(scripted_chat):
    chat = scripted_chat(say("Order SO20240008 was delivered."))
    assert "already has refund RF20240002" in chat.say("Please refund SO20240008, it won't charge").reply


def test_a_report_that_the_model_answers_from_a_policy_opens_nothing(scripted_chat):
    reply = "You can ask us to chase a late parcel."
    chat = scripted_chat(call("query_policy", question="late parcel"), say(reply))
    answer = chat.say("Order SO20240006 is late, please chase it up")
    assert (answer.reply.splitlines()[0], answer.proposal) == (reply, None)


def test_a_record_that_the_model_picked_is_not_asked_about_again(scripted_chat):
    chat = scripted_chat(call("query_logistics", order_no="SO20240004"), say("Order SO20240004 is paid."))
    assert chat.say("Where is my order?").choices == []


def test_look_ahead_cards_are_stored_before_the_model_answers(scripted_chat):
    meanwhile = []
    chat = scripted_chat(lambda _: meanwhile.extend(chat.manager.answers(EMILY, chat.id)) or say("Hello."))
    chat.say(ASK_FOR_STATUS)
    assert [(each.is_finished, each.cards[0].kind) for each in meanwhile] == [(False, "WorkOrderStatus")]


@both_apis
def test_two_calls_run_side_by_side_and_answer_in_order(scripted_chat, api):
    both_running, lookup = threading.Barrier(2, timeout=10), TOOLS["query_refund_status"]

    def meet(desk, arguments):
        both_running.wait()
        return lookup.run(desk, arguments)

    chat = scripted_chat(
        calls(call(lookup.name, refund_no="RF20240002"), call(lookup.name, refund_no="RF20240004")),
        say("Refund RF20240002 is approved. Refund RF20240004 was paid."),
        setup={"tools": {**TOOLS, lookup.name: replace(lookup, run=meet)}},
        api=api,
    )
    chat.provider.steps.appendleft(say("Order SO20240004 is paid."))
    chat.say("Show my recent orders")
    answer = chat.say("good afternoon")
    assert [step.result["refund_no"] for step in answer.trace.steps] == ["RF20240002", "RF20240004"]
    assert answer.reply == "Refund RF20240002 is approved. Refund RF20240004 was paid."


@both_apis
def test_a_call_may_use_a_number_from_the_result_before_it(scripted_chat, api):
    chat = scripted_chat(
        calls(call("query_recent_records"), text="Of course."),
        call("query_logistics", order_no="SO20240008"),
        say("Parcel 1Z1000000008 was delivered."),
        api=api,
    )
    answer = chat.say(ASK_FOR_STATUS)
    assert [step.result["success"] for step in answer.trace.steps] == [True] * 3
    assert answer.reply == "Of course.\nParcel 1Z1000000008 was delivered."


def test_the_events_add_up_to_the_stored_answer(chat_as):
    chat = chat_as(EMILY)
    events = list(chat.manager.follow(chat.manager.send(EMILY, chat.id, ASK_FOR_REFUND)))
    [stored] = chat.manager.answers(EMILY, chat.id)
    assert list(dict.fromkeys(map(type, events))) == [ToolStarted, ToolFinished, Text, Proposed, Done]
    texts = [event for event in events if isinstance(event, Text)]
    assert "".join(event.text for event in texts) == stored.reply
    assert "".join(event.text for event in texts if not event.repeats_card) == stored.caption
    assert events[-2:] == [Proposed(stored.proposal), Done(stored)]


def test_history_is_trimmed_by_whole_turns_and_stops_growing(scripted_chat):
    chat = scripted_chat(then=say(ENGLISH["model"][0]))
    chat.say(*[ASK_FOR_STATUS] * 12)
    sizes = [len(raw) for raw in chat.provider.raw]
    assert sizes[0] < sizes[6] == sizes[-1]
    roles = [message["role"] for message in chat.provider.requests[-1]["messages"]]
    assert roles[1:] == ["user", "assistant"] * 5 + ["user", "assistant", "tool", "assistant"] + roles[-3:]


def test_long_messages_are_dropped_from_a_small_window_oldest_first(scripted_chat):
    chat = scripted_chat(then=say("How can I help?"), context_tokens=6000, max_output_tokens=500)
    messages = [f"{word} " * 700 for word in ("blue", "pink", "grey", "teal", "gold")]
    assert chat.say(*messages).trace.answered_by == "model"
    sent = [each["content"] for each in chat.provider.requests[-1]["messages"] if each["role"] == "user"]
    assert 1 < len(sent) < len(messages)
    assert sent == [message.strip() for message in messages[-len(sent) :]]


def test_the_system_prompt_and_a_bucket_of_tools_are_the_same_bytes_for_everyone(scripted_chat):
    chats = [scripted_chat(then=say("OK."), principal=who) for who in (EMILY, WANG)]
    chats[0].say(ASK_FOR_STATUS, "Where is my order SO20240006?", ASK_FOR_STATUS)
    chats[1].say(CHINESE["says"][0])
    requests = [request for chat in chats for request in chat.provider.requests]
    assert len({request["messages"][0]["content"] for request in requests}) == 1
    first, other_area, *again = (json.dumps(request["tools"]) for request in requests)
    assert again == [first, first]
    assert other_area != first


@pytest.mark.parametrize(("who", "missing"), [(EMILY, {"query_work_orders"}), (AGENT, set())])
def test_an_unclear_message_is_sent_with_all_the_tools_of_its_role(scripted_chat, who, missing):
    chat = scripted_chat(say("?"), principal=who)
    chat.say("🙂")
    assert {tool["function"]["name"] for tool in chat.provider.requests[0]["tools"]} == set(TOOLS) - missing


def test_a_plain_request_for_a_person_needs_no_model(scripted_chat):
    answer = scripted_chat().say("I want to talk to a human agent")
    assert (tools_called(answer), answer.trace.usage.requests) == (["transfer_to_human"], 0)
    assert "queue" in answer.reply
