"""Queued messages, leases and staff claims."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from structlog.testing import capture_logs

from assistant.events import Done, Text, ToolStarted
from db import leases
from db.handoffs import open_handoff
from db.tables import Conversation
from db.tables.base import now
from tests.support.chat import EMILY, tools_called
from tests.support.scenes import ASK_FOR_REFUND, ASK_FOR_STATUS, TRUE_STATUS, change, new_refunds, other_tab
from tests.support.scripted_provider import call, say


def claim(database, chat):
    with database.write() as session:
        conversation = session.get(Conversation, chat.id)
        conversation.held_by = "Daniel Reed"
        leases.revoke_lease(conversation)


def begin(chat, message):
    """The events of a turn that has started, and is paused at its first."""
    events = chat.manager.follow(chat.manager.send(chat.principal, chat.id, message, chat.card_id))
    assert isinstance(next(events), ToolStarted)
    return events


def test_queued_messages_are_answered_in_the_order_sent(chat_as):
    chat = chat_as(EMILY)
    messages = [ASK_FOR_STATUS, "Who changed it?", "Where is the parcel?"]
    receipts = [chat.manager.send(EMILY, chat.id, message) for message in messages]
    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda each: list(chat.manager.follow(each))[-1].answer, receipts[::-1]))
    assert [answer.question for answer in answers] == messages[::-1]
    assert "1Z1000000002" in answers[0].reply  # known only through the first message's work order
    assert tools_called(answers[1]) == ["query_work_order_log"]


def test_a_message_that_several_tabs_follow_is_answered_once(scripted_chat):
    chat = scripted_chat(say("Hello."))
    receipt = chat.manager.send(EMILY, chat.id, "hello")
    with ThreadPoolExecutor(4) as pool:
        endings = list(pool.map(lambda each: list(chat.manager.follow(each))[-1], [receipt] * 4))
    assert [done.answer.reply for done in endings] == ["Hello."] * 4


def test_a_slow_turn_keeps_its_lease_while_the_next_message_waits(scripted_chat, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_TIME", timedelta(seconds=1))
    chat = scripted_chat(lambda _: time.sleep(1.5) or say("Daniel Reed has it."), say("Hello."))
    slow = begin(chat, ASK_FOR_STATUS)
    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(chat.say, "hello")
        assert list(slow)[-1].answer.reply == "Daniel Reed has it."
        assert later.result().reply == "Hello."


def test_a_worker_that_lost_its_lease_stores_nothing_more(chat_as, sample_shop, monkeypatch):
    monkeypatch.setattr(leases, "renew_leases", lambda *_: None)
    chat = chat_as(EMILY)
    frozen = begin(chat, ASK_FOR_REFUND)
    change(sample_shop, Conversation, lease_until=now())
    chat.say("no")
    stored = chat.manager.answers(EMILY, chat.id)
    assert list(frozen)[-1] == Done(stored[0])
    assert chat.manager.answers(EMILY, chat.id) == stored
    assert not stored[0].proposal.is_waiting


def test_a_turn_that_keeps_being_cut_short_is_given_up(chat_as, sample_shop):
    chat = chat_as(EMILY)
    receipt = chat.manager.send(EMILY, chat.id, ASK_FOR_STATUS)
    for _ in range(3):
        events = chat.manager.follow(receipt)
        next(events)
        events.close()
        change(sample_shop, Conversation, lease_until=now())
    assert TRUE_STATUS in chat.say(ASK_FOR_STATUS).reply
    assert "something went wrong" in chat.manager.answers(EMILY, chat.id)[0].reply


@pytest.mark.parametrize("step", [say("Daniel Reed has it."), call("transfer_to_human", summary="Help")])
def test_a_staff_claim_silences_a_running_turn(scripted_chat, sample_shop, step):
    chat = scripted_chat(lambda _: claim(sample_shop, chat) or step)
    *events, done = begin(chat, ASK_FOR_STATUS)
    assert not any(isinstance(event, Text) for event in events)
    assert (done.answer.reply, done.answer.cards, done.answer.trace.answered_by) == ("", [], "staff")
    with sample_shop.read() as session:
        assert open_handoff(session, chat.id) is None


def test_a_claim_keeps_a_running_turn_from_showing_its_card(chat_as, sample_shop):
    chat = chat_as(EMILY)
    events = begin(chat, ASK_FOR_REFUND)
    claim(sample_shop, chat)
    *rest, done = events
    assert not any(isinstance(event, Text) for event in rest)
    assert done.answer.proposal is None


def test_while_staff_hold_it_messages_are_stored_masked_and_left_alone(chat_as, sample_shop):
    chat = chat_as(EMILY)
    chat.say(ASK_FOR_REFUND)
    claim(sample_shop, chat)
    with capture_logs() as logs:
        answers = [other_tab(chat).say(each) for each in ("yes", "This is Emily Carter, 218 Juniper Lane")]
    assert [(each.reply, each.trace.answered_by) for each in answers] == [("", "staff")] * 2
    assert not new_refunds(sample_shop)
    assert "Carter" in answers[1].question
    assert "Carter" not in str(logs)
    assert "Juniper" not in str(logs)

    change(sample_shop, Conversation, held_by=None)
    assert TRUE_STATUS in chat.say(ASK_FOR_STATUS).reply
