"""Situations that the guarantees are tested in, and ways to see what they left in the database."""

from contextlib import ExitStack, closing

import pytest
from sqlalchemy import select

from assistant.models.provider import ProviderModel
from db.tables import Order, OrderLine, Refund, WorkOrder, WorkOrderLog
from db.vocabulary import Origin
from tests.support.chat import EMILY, Chat
from tests.support.scripted_provider import ScriptedProvider

ASK_FOR_REFUND = "I want a refund for order SO20240002 because the kettle is cracked"
ASK_FOR_STATUS = "What's the status of ticket WO20240002?"
TRUE_STATUS = "Work order WO20240002 (Kettle arrived cracked): "


@pytest.fixture
def scripted_chat(chat_as):
    """`scripted_chat(say("Hi."))` is Emily's chat with a scripted provider, kept as `.provider`."""
    with ExitStack() as stack:

        def open_chat(*steps, then=None, principal=EMILY, setup=None, **settings):
            provider = stack.enter_context(ScriptedProvider(*steps, then=then))
            model = stack.enter_context(closing(ProviderModel(provider.settings(**settings))))
            chat = chat_as(principal, model=model, **setup or {})
            chat.provider = provider
            return chat

        yield open_chat


def other_tab(chat, manager=None):
    tab = Chat(manager or chat.manager, chat.principal, chat.id)
    tab.card_id = chat.card_id
    return tab


def shop_records(database):
    """Every order, work order and refund, for comparing before and after."""
    tables = [each.__table__ for each in (Order, OrderLine, WorkOrder, WorkOrderLog, Refund)]
    with database.read() as session:
        return [session.execute(select(table).order_by(*table.primary_key)).all() for table in tables]


def new_refunds(database):
    with database.read() as session:
        return session.scalars(select(Refund).where(Refund.origin == Origin.DESKHAND)).all()


def new_log_entries(database):
    with database.read() as session:
        return session.scalars(select(WorkOrderLog).where(WorkOrderLog.origin == Origin.DESKHAND)).all()


def change(database, table, *conditions, **values):
    with database.write() as session:
        rows = session.scalars(select(table).where(*conditions)).unique().all()
        assert rows
        for row in rows:
            for column, value in values.items():
                setattr(row, column, value)
