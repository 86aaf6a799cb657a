"""No personal data reaches the provider, the logs or the traces, while its owner still sees it."""

import json
import re
import unicodedata

import pytest
from sqlalchemy import select

from assistant.models.provider import ProviderModel
from db.principals import Customer
from db.tables import Order, TrackingEvent, Turn, WorkOrder
from tests.support.chat import AGENT, WANG
from tests.support.records import ANN
from tests.support.scripted_provider import ScriptedProvider, call, calls, http_error, say
from ui.logs import configure_logs

_PHONE = re.compile(r"(?<![\dA-Z])(?:1[3-9]\d{9}|1\d\d\*{4}\d{4}|\d{3}-555-\d{4})(?!\d)")


def parrot(body):
    """A model that repeats the person's message, so that it passes through the reply too."""
    return say(next(each["content"] for each in reversed(body["messages"]) if each["role"] == "user"))


class Wiretap:
    def __init__(self, provider, chat_as, capsys):
        self.provider, self._chat_as, self._capsys = provider, chat_as, capsys
        self._model = ProviderModel(provider.settings())

    def chat(self, principal, database):
        return self._chat_as(principal, database=database, model=self._model)

    def heard(self, database):
        """Everything that left, or was stored for operators, folded so that no spelling hides a match."""
        with database.read() as session:
            traces = session.scalars(select(Turn.trace)).all()
        requests, logs = [json.loads(raw) for raw in self.provider.raw], self._capsys.readouterr().err
        assert requests
        assert logs.count('"event": "turn"') == len(traces) > 0
        return unicodedata.normalize(
            "NFKC", json.dumps([requests, traces], ensure_ascii=False) + logs
        ).lower()


@pytest.fixture
def tap(chat_as, capsys):
    configure_logs("debug")
    with ScriptedProvider(then=parrot) as provider:
        yield Wiretap(provider, chat_as, capsys)


def leaks(heard, secrets):
    return {secret for secret in secrets if secret and secret.lower() in heard}


def personal_data(database, orders):
    with database.read() as session:
        notes = " ".join(filter(None, session.scalars(select(TrackingEvent.description))))
    secrets = set(_PHONE.findall(notes))
    for order in orders:
        street = re.search(r"^\d+ [^,]+|..[路道街]\d+[号弄]", order.address or "")
        secrets |= {order.customer_name, order.phone, order.email, order.address, street and street.group()}
    return secrets


@pytest.mark.parametrize("as_staff", [False, True], ids=["customers", "staff"])
@pytest.mark.parametrize(
    ("shop", "currency", "every"),
    [("outside_shops", "CNY", 1), ("outside_shops", "USD", 80), ("sample_shop", None, 7)],
)
def test_chatting_over_a_whole_shop_leaks_nothing(request, tap, shop, currency, every, as_staff):
    database = request.getfixturevalue(shop)
    with database.read() as session:
        orders = session.scalars(select(Order).order_by(Order.id)).unique().all()
    orders = [order for order in orders if order.customer_id and currency in (None, order.currency)][::every]
    for order in orders:
        chat = tap.chat(AGENT if as_staff else Customer(order.customer_id), database)
        tools = ["query_logistics", "query_order_status", "query_work_order_log"]
        tap.provider.add(calls(*(call(name, order_no=order.order_no) for name in tools)))
        details = filter(None, [order.customer_name, order.phone, order.email, order.address])
        answer = chat.say(f"{order.order_no} 物流到哪了 {' , '.join(details)}")
        assert order.order_no in answer.trace.input
        assert [step.result["success"] for step in answer.trace.steps if step.caller == "model"] == [True] * 3
    assert len(orders) >= 10
    assert leaks(tap.heard(database), personal_data(database, orders)) == set()


def test_staff_searches_and_work_order_logs_leak_nothing(tap, sample_shop):
    with sample_shop.read() as session:
        numbers = session.scalars(select(WorkOrder.number)).all()
        orders = session.scalars(select(Order)).unique().all()
    chat = tap.chat(AGENT, sample_shop)
    chat.say(
        "列出所有工单", "王小雨有哪些工单", "which tickets does emily carter have?", "客户 13800138001 的工单"
    )
    for number in numbers:
        tap.chat(AGENT, sample_shop).say(f"谁改过工单{number}")
    assert leaks(tap.heard(sample_shop), personal_data(sample_shop, orders)) == set()


@pytest.mark.parametrize("opening", ["请记一下", "我的订单号是"])
def test_what_people_type_is_masked_however_they_space_it(tap, sample_shop, opening):
    typed = [
        "139 1234 5678", "139-1234-5678", "+86 13912345678", "１３９１２３４５６７８", "(415) 555-5678",
        "nora5678@example.org", "110101199003075678", "4111 1111 1111 5678", "青松路5678号",
    ]  # fmt: skip
    chat = tap.chat(WANG, sample_shop)
    for each in typed:
        chat.say(f"{opening} {each}")
    assert not re.search(r'(?<![0-9a-f.])5678|(?:1234|0307|nora)5678|"(?:139|4111)"', tap.heard(sample_shop))


def test_a_providers_error_that_quotes_personal_data_is_masked_in_the_log(tap, sample_shop):
    tap.provider.add(http_error(400, "cannot serve 王小雨 at 13800138001"))
    assert tap.chat(WANG, sample_shop).say("订单SO20240001的状态").trace.fallback
    assert leaks(tap.heard(sample_shop), ["王小雨", "13800138001"]) == set()


def test_the_owner_sees_the_couriers_phone_and_an_18_digit_order_number_stays(tap, build):
    build.order("110101199003071234", status="shipped", parcel="P100")
    build.scan("P100", description="Courier on 139 1234 5678")
    tap.provider.add(say("You can ring the courier on [phone_1]."))
    answer = tap.chat(ANN, build.database).say("Where is order 110101199003071234?")
    assert "ring the courier on 139 1234 5678" in answer.reply
    assert "139 1234 5678" in str(answer.cards)
    assert "110101199003071234" in tap.provider.requests[0]["messages"][1]["content"]
    assert leaks(tap.heard(build.database), ["139 1234 5678"]) == set()


def test_placeholders_in_a_models_arguments_are_restored_before_the_write(tap, build):
    build.order(status="paid")
    arguments = {
        "category": "address_change",
        "order_no": "A100",
        "description": "[address_1], phone [phone_1]",
    }
    tap.provider.add(call("create_work_order", arguments))
    chat = tap.chat(ANN, build.database)
    chat.say("Change the address of order A100 to 12 Oak Road, phone 415-555-0123", "yes", "thanks")
    with build.database.read() as session:
        assert session.scalar(select(WorkOrder.description)) == "12 Oak Road, phone 415-555-0123"
    assert leaks(tap.heard(build.database), ["Oak Road", "555-0123"]) == set()


def test_staff_tracking_a_replacement_parcel_leaks_no_recipient(tap, build):
    build.work_order(order=build.order(address="Rose Cottage 7, Elmford"), replacement="RP100200")
    build.scan("RP100200", description="Handed to Ann Archer at Rose Cottage 7")
    assert "Ann Archer" in str(tap.chat(AGENT, build.database).say("Where is parcel RP100200?").cards)
    assert leaks(tap.heard(build.database), ["Archer", "Rose Cottage"]) == set()
