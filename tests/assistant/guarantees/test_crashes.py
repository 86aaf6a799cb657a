"""A real process is killed at every step of a turn: around each commit, and at each event."""

import itertools
import multiprocessing
import os
import signal
from dataclasses import replace
from datetime import timedelta

import pytest
import sqlalchemy as sa

from assistant.manager import Manager
from assistant.models.provider import ProviderModel
from db import leases
from db.database import Session
from db.tables import Refund, WorkOrderLog
from db.tables.chat import Button
from db.vocabulary import Origin
from tests.support.chat import EMILY, Chat
from tests.support.scenes import ASK_FOR_REFUND, new_log_entries, new_refunds
from tests.support.scripted_provider import call, say

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning"),
]


def run_until_killed(chat, provider, message, fatal_step):
    leases.LEASE_TIME = timedelta(seconds=0.05)
    leases.renew_leases = lambda *_: None
    steps = itertools.count()

    def step(*_):
        if next(steps) == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)

    model = provider and ProviderModel(provider.settings())
    manager = Manager(replace(chat.manager.setup, model=model))
    for moment in ("before_commit", "after_commit"):
        sa.event.listen(Session, moment, step)
    for _ in manager.follow(manager.send(EMILY, chat.id, message, chat.card_id)):
        step()


def was_killed(chat, provider, message, fatal_step):
    chat.manager.setup.database.close()  # a child must not inherit open connections
    child = multiprocessing.get_context("fork").Process(
        target=run_until_killed, args=(chat, provider, message, fatal_step), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode in (0, -signal.SIGKILL)
    return child.exitcode != 0


def check_and_undo_one_refund(chat, database, answer):
    [refund], [entry] = new_refunds(database), new_log_entries(database)
    assert refund.refund_no in answer.reply
    assert refund.refund_no in entry.note
    assert all(each.is_finished and each.reply for each in chat.manager.answers(EMILY, chat.id))
    with database.write() as session:
        for table in (Refund, WorkOrderLog):
            session.execute(sa.delete(table).where(table.origin == Origin.DESKHAND))


def test_a_kill_at_any_step_of_a_confirmation_leaves_exactly_one_refund(chat_as, sample_shop):
    refunds_at_death = []
    for step in itertools.count():
        chat = chat_as(EMILY)
        chat.say(ASK_FOR_REFUND)
        if not was_killed(chat, None, Button.CONFIRM, step):
            break
        refunds_at_death.append(len(new_refunds(sample_shop)))
        check_and_undo_one_refund(chat, sample_shop, chat.say(Button.CONFIRM))
    assert step >= 10
    assert set(refunds_at_death) == {0, 1}


def test_a_kill_at_any_step_of_a_models_turn_leaves_a_conversation_that_goes_on(scripted_chat, sample_shop):
    def model(body):
        if body["messages"][-1].get("content") == "hello":
            return say("Hello.")
        return call("submit_refund_request", order_no="SO20240002", reason="the kettle is cracked")

    first = scripted_chat(then=model)  # which also refuses any history with a call left unanswered
    first.say(ASK_FOR_REFUND)
    for step in itertools.count(1):  # before step 1 the message isn't stored, and nobody was told it was
        chat = Chat(first.manager, EMILY)
        if not was_killed(chat, first.provider, ASK_FOR_REFUND, step):
            break
        assert not new_refunds(sample_shop)
        assert chat.say("hello").trace.answered_by == "model"
        check_and_undo_one_refund(chat, sample_shop, chat.say("yes"))
    assert step >= 10
