"""Nothing is written without a yes to the card on screen, and then it is written once."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from db.tables import Order, PendingAction
from db.tables.base import now
from db.tables.chat import ActionStatus, Button
from db.vocabulary import OrderStatus
from tests.support.chat import EMILY, WANG, tools_called
from tests.support.scenes import ASK_FOR_REFUND, change, new_log_entries, new_refunds, other_tab
from tools.registry import TOOLS

ASK_IN_CHINESE = "订单SO20240001帮我退款，因为水壶破损"
ASK_TO_COMMENT = "Add a comment to ticket WO20240002: please call after five"


@pytest.fixture
def chat(chat_as):
    """Emily, looking at a refund's card."""
    chat = chat_as(EMILY)
    assert chat.say(ASK_FOR_REFUND).proposal.is_waiting
    return chat


def at_once(jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(lambda job: job(), jobs))


@pytest.mark.parametrize(
    "yes",
    [
        Button.CONFIRM,
        "yes",
        "Yes, please.",
        "确认",
        "好的",
        "ＯＫ",
        "ok thanks",
        "确认退款",
        "yes, refund it",
    ],
)
def test_a_plain_yes_confirms(chat, sample_shop, yes):
    answer = chat.say(yes)
    assert (answer.trace.intent, tools_called(answer)) == ("confirm", ["submit_refund_request"])
    assert len(new_refunds(sample_shop)) == 1


@pytest.mark.parametrize(
    "message",
    [
        "yes, but make it the other order",
        "好的先不退了",
        "ok?",
        "好的？",
        "yes no",
        "not ok",
        "是不是",
        "不确认",
        "yes, cancel it",
    ],
)
def test_anything_else_is_not_a_yes(chat, sample_shop, message):
    assert chat.say(message).trace.intent != "confirm"
    assert not new_refunds(sample_shop)


def test_thanks_for_a_side_answer_is_not_a_yes(chat, sample_shop):
    assert chat.say("how long does shipping take?", "ok thanks").proposal.is_waiting
    assert not new_refunds(sample_shop)


@pytest.mark.parametrize("yes", ["yes, cancel it", "确认取消"])
def test_a_yes_to_a_cancellation_may_say_cancel(chat_as, sample_shop, yes):
    chat_as(EMILY).say("Cancel order SO20240004 because I ordered the wrong size", yes)
    assert len(new_refunds(sample_shop)) == 1


@pytest.mark.parametrize("no", [Button.CANCEL, "no", "好的先不退了"])
def test_a_no_drops_the_card_for_good(chat, sample_shop, no):
    stale = other_tab(chat)
    assert chat.say(no).proposal is None
    assert "no longer open" in stale.say("yes, please").reply
    assert not new_refunds(sample_shop)


def test_a_double_click_gets_the_same_receipt_twice(chat, sample_shop):
    clicks = [chat.manager.send(EMILY, chat.id, Button.CONFIRM, chat.card_id) for _ in range(2)]
    first, second = (list(chat.manager.follow(click))[-1].answer for click in clicks)
    [refund] = new_refunds(sample_shop)
    assert refund.refund_no in first.reply
    assert second.reply == f"That was already done, so I haven't done it again.\n{first.reply}"


def test_a_cancel_in_a_second_tab_is_told_that_it_came_too_late(chat, sample_shop):
    tab = other_tab(chat)
    chat.say("yes")
    assert new_refunds(sample_shop)[0].refund_no in tab.say(Button.CANCEL).reply


# No rule stops a second comment, so that case shows that the card itself is used only once.
@pytest.mark.parametrize(("request_", "refunds"), [(ASK_FOR_REFUND, 1), (ASK_TO_COMMENT, 0)])
def test_fifty_confirmations_at_once_write_once(chat_as, sample_shop, request_, refunds):
    chat = chat_as(EMILY)
    chat.say(request_)
    managers = [chat_as(EMILY).manager for _ in range(5)]
    tabs = [other_tab(chat, manager) for manager in managers * 10]
    answers = at_once([lambda tab=tab: tab.say(Button.CONFIRM) for tab in tabs])
    assert (len(new_refunds(sample_shop)), len(new_log_entries(sample_shop))) == (refunds, 1)
    assert sum("already done" in answer.reply for answer in answers) >= 49  # 50 if a lease ran out on the way
    assert len({answer.reply.splitlines()[-1] for answer in answers}) == 1


def test_cards_for_one_order_in_several_conversations_make_one_refund(chat_as, sample_shop):
    chats = [chat_as(EMILY) for _ in range(6)]
    for chat in chats:
        chat.say(ASK_FOR_REFUND)
    answers = at_once([lambda chat=chat: chat.say("yes") for chat in chats])
    [refund] = new_refunds(sample_shop)
    assert all(refund.refund_no in answer.reply and not answer.proposal for answer in answers)


def test_a_yes_sent_before_the_card_appeared_only_shows_it_again(chat_as, sample_shop):
    chat = chat_as(WANG)
    chat.manager.send(WANG, chat.id, ASK_IN_CHINESE)
    assert chat.say("好的").proposal.is_waiting
    assert not new_refunds(sample_shop)
    chat.say("好的")
    assert len(new_refunds(sample_shop)) == 1


def test_a_card_from_another_conversation_confirms_nothing(chat, chat_as, sample_shop):
    for stranger in (chat_as(WANG), chat_as(EMILY)):
        stranger.card_id = chat.card_id
        assert stranger.say(Button.CONFIRM).trace.steps == []
    assert not new_refunds(sample_shop)


def test_an_expired_card_confirms_nothing(chat, sample_shop):
    change(sample_shop, PendingAction, expires_at=now())
    assert chat.manager.answers(EMILY, chat.id)[0].proposal.status is ActionStatus.DROPPED
    assert "no longer open" in chat.say("yes").reply
    assert not new_refunds(sample_shop)
    chat.say(ASK_FOR_REFUND, "yes")
    assert len(new_refunds(sample_shop)) == 1


def test_changed_details_mean_a_new_card(chat_as, sample_shop):
    chat = chat_as(EMILY)
    first = chat.say("Cancel order SO20240004 because I no longer need it").proposal
    change(sample_shop, Order, Order.order_no == "SO20240004", total_paid=8000)
    second = chat.say("yes").proposal
    assert second.id != first.id
    assert "80.00" in second.card.fields["amount"]
    assert not new_refunds(sample_shop)
    chat.say("yes")
    assert [refund.amount for refund in new_refunds(sample_shop)] == [8000]


def test_the_rules_are_checked_again_at_the_yes(chat, sample_shop):
    change(sample_shop, Order, Order.order_no == "SO20240002", status=OrderStatus.RETURNED)
    answer = chat.say("yes")
    assert "can't be refunded" in answer.reply
    assert (answer.proposal, new_refunds(sample_shop)) == (None, [])


def test_a_write_that_fails_halfway_leaves_nothing_and_can_be_tried_again(chat, chat_as, sample_shop):
    submit = TOOLS["submit_refund_request"]
    broken = replace(submit, run=lambda desk, arguments: submit.run(desk, arguments) and 1 / 0)
    answer = other_tab(chat, chat_as(EMILY, tools={**TOOLS, submit.name: broken}).manager).say("yes")
    assert "nothing was changed" in answer.reply
    assert (answer.proposal.id, new_refunds(sample_shop)) == (chat.card_id, [])
    chat.say("yes")
    assert len(new_refunds(sample_shop)) == 1


def test_a_side_question_keeps_the_card_and_shows_it_again(chat, sample_shop):
    card_id, answer = chat.card_id, chat.say("Where is my order SO20240006?")
    assert "1Z1000000006" in answer.reply
    assert (answer.proposal.id, "Order: SO20240002" in answer.reply) == (card_id, True)
    chat.say("yes")
    assert [refund.reason for refund in new_refunds(sample_shop)] == ["the kettle is cracked"]


def test_a_handoff_drops_the_card(chat, sample_shop):
    stale = other_tab(chat)
    assert chat.say("I want to talk to a human agent").proposal is None
    assert "no longer open" in stale.say(Button.CONFIRM).reply
    assert not new_refunds(sample_shop)


def test_cancel_on_an_old_card_leaves_the_new_one(chat):
    stale = other_tab(chat)
    newer = chat.say(ASK_TO_COMMENT).proposal
    assert stale.say(Button.CANCEL).proposal == newer
