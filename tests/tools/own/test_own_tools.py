import sys
import threading
from datetime import date, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from db.tables.chat import Button
from prompts import LANGUAGES
from seed_data import SHOP
from tests.support.chat import EMILY, WANG
from tests.support.desk import at_once
from tests.support.examples import examples
from tests.support.records import BOB
from tests.support.scenes import ASK_FOR_REFUND, new_refunds, other_tab, scripted_chat  # noqa: F401
from tests.support.scripted_provider import call, calls, say
from tools.own import Decline, own_tool
from tools.own.loading import BadTools, with_own_tools
from tools.registry import TOOLS
from ui.web.html import render

WEATHER, INVOICE, CARRIER = examples("own-tools", "python")


class Killed(BaseException):
    pass


@pytest.fixture
def load(monkeypatch):
    """Loads source as the operator's file. Keywords are the modules of theirs that it imports."""
    monkeypatch.setattr(sys, "path", [*sys.path])

    def load_source(source, **modules):
        for name, module in modules.items():
            monkeypatch.setitem(sys.modules, name, module)
        Path("shop_tools.py").write_text(source, encoding="utf-8")
        return with_own_tools("shop_tools.py")

    yield load_source
    sys.modules.pop("shop_tools", None)


@pytest.fixture
def invoicing(load, scripted_chat):  # noqa: F811
    """Emily's chat, with the docs' invoice on a card. `invoice` stands for the ERP."""

    def propose(invoice, seconds=10):
        source = INVOICE.replace("writes=True", f"writes=True, seconds={seconds}")
        tools = load(source, erp=SimpleNamespace(invoice=invoice))
        chat = scripted_chat(
            call("issue_invoice", order_no="so20240002", company="Acme"), setup={"tools": tools}
        )
        chat.proposed = chat.say("Please make out an invoice for SO20240002 to Acme")
        return chat

    return propose


def html_of(answer, language):
    shown = {"cards": answer.cards, "text": answer.caption, "proposal": answer.proposal}
    return render("turn", language, answer=answer, is_working=False, is_flipped=False, **shown)


def test_the_weather_and_the_date_are_fetched_side_by_side(load, scripted_chat):  # noqa: F811
    tools, today = load(WEATHER), datetime.now(SHOP.zone)
    module, both_are_running = sys.modules["shop_tools"], threading.Barrier(2, timeout=5)

    class Forecasts(dict):
        def __getitem__(self, city):
            both_are_running.wait()
            return super().__getitem__(city)

    module.FORECASTS = Forecasts(module.FORECASTS)
    module.datetime = SimpleNamespace(now=lambda zone: (both_are_running.wait(), today)[1])
    reply = f"上海今天多云。今天是{today.year}年{today.month}月{today.day}日。"
    steps = calls(call("get_weather", city="上海"), call("get_date")), say(reply)
    answer = scripted_chat(*steps, principal=WANG, setup={"tools": tools}).say(
        "上海今天的天气如何，今天是什么日期"
    )

    assert (answer.reply, answer.trace.answered_by) == (reply, "model")
    assert [step.result for step in answer.trace.steps if step.caller == "model"] == [
        {"success": True, "city": "上海", "weather": "多云"},
        {"success": True, "today": today.date().isoformat()},
    ]
    assert all("<dd>多云</dd>" in html_of(answer, language) for language in LANGUAGES)


def test_a_write_waits_for_the_yes_runs_once_and_holds_no_lock(invoicing, sample_shop):
    sent = []

    def invoice(*arguments, idempotency_key):
        with sample_shop.write():  # would wait for ever on a lock
            sent.append((*arguments, idempotency_key))
        return "INV-7"

    chat = invoicing(invoice)
    assert "company: Acme" in chat.proposed.reply
    assert "<dd>Acme</dd>" in html_of(chat.proposed, "en")
    assert not sent
    answers = at_once(lambda tab: tab.say(Button.CONFIRM), [other_tab(chat) for _ in range(3)])
    assert sent == [("SO20240002", "Acme", chat.card_id)]
    assert all("invoice no: INV-7" in answer.reply for answer in answers)


@pytest.mark.parametrize("mishap", ["error", "time-out", "crash"])
def test_a_write_with_no_clear_answer_is_never_retried_or_called_done(invoicing, monkeypatch, mishap):
    sent, is_over = [], threading.Event()

    def invoice(*arguments, idempotency_key):
        sent.append(arguments)
        if mishap == "error":
            raise OSError
        is_over.wait(20 if mishap == "time-out" else 0)

    def die(*_):
        raise Killed

    chat = invoicing(invoice, seconds=0.2 if mishap == "time-out" else 10)
    tabs = [other_tab(chat), other_tab(chat)]
    if mishap == "crash":
        monkeypatch.setattr("assistant.turn.confirmation.settle_sent_action", die)
        monkeypatch.setattr("db.leases.LEASE_TIME", timedelta(seconds=0.3))
        with pytest.raises(Killed):
            chat.say(Button.CONFIRM)
    for reply in (tab.say(Button.CONFIRM).reply for tab in tabs):
        assert "can't tell whether it went through" in reply
        assert "done" not in reply
    is_over.set()
    assert len(sent) == 1


def test_a_declined_write_says_why_and_drops_its_card(invoicing):
    def invoice(*_, idempotency_key):
        raise Decline("The order already has an invoice.")

    chat = invoicing(invoice)
    assert "already has an invoice" in chat.say("yes").reply
    assert chat.manager.answers(EMILY, chat.id)[0].proposal.status == "dropped"


def test_the_built_in_model_uses_a_replaced_read_within_the_persons_scope(load, chat_as):
    asked = []
    tools = load(
        CARRIER, carrier=SimpleNamespace(latest=lambda number: asked.append(number) or "At the depot")
    )
    assert "At the depot" not in chat_as(WANG, tools=tools).say("Where is order SO20240002?").reply
    assert not asked
    chat = chat_as(EMILY, tools=tools)
    assert "At the depot" in chat.say("Where is the parcel for order SO20240002?").reply
    assert "SO20240002" in chat.say("I want a refund for it because it is cracked").reply


def test_a_replaced_write_keeps_the_rules_and_the_card(chat_as, sample_shop):
    @own_tool
    def submit_refund_request(builtin, reason):
        return {"amount": builtin.amount, "because": reason}

    chat = chat_as(EMILY, tools={**TOOLS, "submit_refund_request": submit_refund_request})
    card = chat.say(ASK_FOR_REFUND).proposal.card
    assert card.kind == "RefundProposal"
    assert f"amount: {card.fields['amount']}" in chat.say("yes").reply
    assert not new_refunds(sample_shop)


def test_arguments_are_checked_and_results_masked(build):
    @own_tool
    async def pickup(order_no: str, day: date):
        """Finds the pickup."""
        driver = {"contact_name": "Zoe Quill", "phone": "13812345678"}
        return {"success": False, "fee": 1.5, "drivers": [driver], "pickup_address": "12 Elm Row, Leith"}

    build.order("A100")
    given, tools = {"order_no": "A100", "day": "2026-03-04"}, {"pickup": pickup}
    ask = build.caller(tools=tools)
    assert ask("pickup", **given | {"day": "2026-02-30"}).result["code"] == "invalid_arguments"
    assert build.caller(BOB, tools=tools)("pickup", **given).result["code"] == "not_found"
    assert build.caller(said="When?", tools=tools)("pickup", **given).result["code"] == "unverified_number"
    outcome = ask("pickup", **given)
    assert outcome.result == {
        "success": True,
        "success_given": "False",
        "fee": "1.5",
        "drivers_1_contact_name": "[name_1]",
        "drivers_1_phone": "[phone_1]",
        "pickup_address": "[address_1]",
    }
    assert "13812345678" in str(outcome.card)


def test_a_read_that_overruns_is_abandoned(build):
    is_over = threading.Event()

    @own_tool(seconds=0.05)
    def slow():
        """Waits."""
        is_over.wait(20)

    assert build.caller(tools={"slow": slow})("slow").result["code"] == "tool_timed_out"
    is_over.set()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "no function marked"),
        ("def broken(:", "line 2"),
        ("@own_tool\ndef f(): pass", "needs a docstring"),
        ("@own_tool\ndef f(city): 'Does.'", "give the parameter city a type"),
        ("@own_tool\ndef f(filters: dict): 'Does.'", "filters must be"),
        ("@own_tool\ndef f(order_no: int): 'Does.'", "order_no must be"),
        ("@own_tool\ndef query_logistics(parcel): pass", "can't take parcel"),
        ("@own_tool(writes=True)\ndef query_logistics(): pass", "can't write"),
        ("@own_tool\ndef transfer_to_human(): pass", "can't be replaced"),
    ],
)
def test_a_mistake_in_the_module_is_named_at_start_up(load, source, cause):
    with pytest.raises(BadTools, match=cause):
        load(f"from tools.own import own_tool\n{source}")
