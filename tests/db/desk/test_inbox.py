import pytest
from sqlalchemy import func, select, update

from db.desk import inbox
from db.desk.presence import mark_offline
from db.desk.work_order_edits import WorkOrderEdits
from db.principals import Guest, Staff
from db.records import Records
from db.tables import Handoff, WorkOrder
from db.tables.base import now
from db.vocabulary import Origin, WorkOrderStatus
from seed_data import SHOP
from tests.support.chat import AGENT, EMILY, WANG
from tests.support.desk import at_once, attempt, latest


def new_work_orders(database):
    with database.read() as session:
        return session.scalars(select(WorkOrder.number).where(WorkOrder.origin == Origin.DESKHAND)).all()


@pytest.fixture
def waiting(agent_online, chat_as):
    chat = chat_as(EMILY)
    chat.say("I want to talk to a human")
    return chat


def test_the_inbox_lists_each_conversation_once_and_oldest_first(sample_shop, waiting, chat_as):
    second = chat_as(WANG)
    second.say("转人工")
    assert "already" in waiting.say("get me a real person").reply
    with sample_shop.read() as session:
        assert [each.conversation.id for each in inbox.inbox(session, AGENT)] == [waiting.id, second.id]
    assert new_work_orders(sample_shop) == []


def test_of_many_claims_at_once_one_wins(sample_shop, waiting):
    agents = [Staff(f"agent {place}") for place in range(8)]
    codes = at_once(lambda agent: attempt(sample_shop, inbox.claim, agent, waiting.id), agents)
    assert codes.count(None) == 1
    assert set(codes) == {None, "already_claimed"}
    loser = agents[codes.index("already_claimed")]
    assert attempt(sample_shop, inbox.reply, loser, waiting.id, "hello") == "claim_first"


def test_the_assistant_answers_while_waiting_is_silent_while_held_and_returns(sample_shop, waiting):
    assert "1Z1000000006" in waiting.say("Where is SO20240006?").reply
    attempt(sample_shop, inbox.claim, AGENT, waiting.id)
    assert waiting.say("Where is SO20240006?").reply == ""
    attempt(sample_shop, inbox.reply, AGENT, waiting.id, "I've rung the carrier.")
    assert (latest(waiting).author, latest(waiting).reply) == (AGENT.name, "I've rung the carrier.")
    attempt(sample_shop, inbox.hand_back, AGENT, waiting.id)
    assert "1Z1000000006" in waiting.say("Where is SO20240006?").reply
    assert attempt(sample_shop, inbox.claim, AGENT, waiting.id) == "handoff_over"


def test_an_idle_claim_goes_back_to_the_queue(sample_shop, waiting):
    attempt(sample_shop, inbox.claim, AGENT, waiting.id)
    inbox.sweep(sample_shop, SHOP)
    assert "joined" in latest(waiting).reply
    with sample_shop.write() as session:
        session.execute(update(Handoff).values(active_at=now() - inbox.IDLE_CLAIM))
    inbox.sweep(sample_shop, SHOP)
    assert "back in the queue" in latest(waiting).reply
    assert attempt(sample_shop, inbox.claim, Staff("someone else"), waiting.id) is None


def test_with_no_one_online_the_customer_gets_hours_contact_and_one_work_order(sample_shop, chat_as):
    chat = chat_as(EMILY)
    reply = chat.say("I want to talk to a human").reply
    chat.say("I want to talk to a human")
    inbox.sweep(sample_shop, SHOP)
    [number] = new_work_orders(sample_shop)
    assert all(part in reply for part in ("No one is online", number, SHOP.hours, SHOP.contact))
    with sample_shop.read() as session:
        assert session.scalar(select(func.count(Handoff.id))) == 1


def test_someone_left_waiting_when_the_last_agent_goes_is_told(sample_shop, waiting):
    attempt(sample_shop, mark_offline, AGENT)
    inbox.sweep(sample_shop, SHOP)
    [number] = new_work_orders(sample_shop)
    assert number in latest(waiting).reply


def test_a_guest_who_returns_finds_the_reply_on_the_work_order(sample_shop, chat_as):
    with sample_shop.read() as session:
        order_id = Records(session, EMILY).order("SO20240004").id
    first = chat_as(Guest(order_id, "first visit"))
    first.say("I want to talk to a human")
    attempt(sample_shop, inbox.claim, AGENT, first.id)
    attempt(sample_shop, inbox.reply, AGENT, first.id, "It ships on Monday.")
    [number] = new_work_orders(sample_shop)
    assert (
        "It ships on Monday."
        in chat_as(Guest(order_id, "second visit")).say(f"history of ticket {number}").reply
    )


def test_asking_again_after_the_work_order_was_closed_opens_another(chat_as, sample_shop):
    chat = chat_as(EMILY)
    first = chat.say("I want a human").trace.steps[0].result["work_order_id"]
    with sample_shop.write() as session:
        WorkOrderEdits(session, AGENT, first).set_status(WorkOrderStatus.CLOSED)
    assert chat.say("I want a human").trace.steps[0].result["work_order_id"] not in (None, first)


def test_declining_a_person_leaves_the_queue(chat_as, sample_shop):
    chat_as(WANG).say("转人工", "不用人工了")
    with sample_shop.read() as session:
        assert inbox.count_waiting(session) == 0
