import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from db.tables import Refund, WorkOrderLog
from db.vocabulary import Origin
from tests.support.scripted_provider import ScriptedProvider, http_error, say, stall
from tests.support.web import DESKTOP, PHONE, answered, button, pick_persona, running, send, type_message

CHINESE = [
    ("帮我查一下WO20240001的工单状态", ["WO20240001", "处理中"]),
    ("谁改过这个工单", ["陈静", "李伟"]),
    ("物流到哪了", ["SF1000000001", "已签收", "13900139001"]),
    ("帮我提交退单", ["原因"]),
    ("商品破损", ["SO20240001", "玻璃电热水壶", "退货退款", "¥268.50", "商品破损"]),
]
ENGLISH = [
    ("What's the status of ticket WO20240002?", ["WO20240002", "processing"]),
    ("Who changed this ticket?", ["Daniel Reed"]),
    ("Where is the parcel?", ["1Z1000000002", "delivered"]),
    ("Please submit a refund", ["reason"]),
    ("It arrived damaged", ["SO20240002", "Glass Electric Kettle", "return and refund", "$68.50", "damaged"]),
]


@pytest.mark.parametrize(
    ("persona", "viewport", "script", "confirm", "amount"),
    [("zh", DESKTOP, CHINESE, "确认", 26850), ("en", PHONE, ENGLISH, "Confirm", 6850)],
    ids=["chinese-desktop", "english-phone"],
)
def test_a_customer_goes_from_a_work_order_to_a_refund(
    demo, demo_database, new_page, persona, viewport, script, confirm, amount
):
    page = new_page(viewport)
    pick_persona(page, demo, persona)
    for message, facts in script:
        turn = send(page, message)
        for fact in facts:
            expect(turn).to_contain_text(fact)
    page.reload()
    answered(page, len(script))
    button(page, confirm).dblclick()

    expect(page.locator(".theirs").last).to_contain_text(re.compile(r"RF\d{8}"))
    with demo_database.read() as session:
        refund = session.scalars(select(Refund).where(Refund.origin == Origin.DESKHAND)).one()
        entry = session.scalars(select(WorkOrderLog).where(WorkOrderLog.origin == Origin.DESKHAND)).one()
    expect(page.locator(".theirs").last).to_contain_text(refund.refund_no)
    assert (refund.amount, refund.reason) == (amount, script[-1][0])
    assert (entry.work_order_id, entry.action) == (refund.work_order_id, "refund_requested")
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]


def test_the_page_keeps_conversations_and_shows_what_people_type_as_text(demo, new_page):
    page = new_page()
    pick_persona(page, demo, "en")
    button(page, "Where is my order SO20240006?").click()
    expect(answered(page, 1)).to_contain_text("1Z1000000016")

    button(page, "New conversation").click()
    expect(page.locator(".welcome")).to_be_visible()
    markup = "![x](http://127.0.0.1:9/x.png) <b>5$ 10$</b> :red[hi]"
    expect(send(page, markup).locator(".mine")).to_have_text(markup)
    expect(button(page, markup)).to_be_visible()

    type_message(page, "a" * 4001)
    expect(page.get_by_role("alert")).to_contain_text("4,000")
    button(page, "Where is my order SO20240006?").click()
    expect(page.locator(".turn")).to_contain_text("1Z1000000016")

    page.get_by_text("中文").first.click()
    expect(button(page, "新对话")).to_be_visible()
    page.reload()
    expect(button(page, "新对话")).to_be_visible()


def test_a_models_reply_streams_and_survives_a_refresh_and_a_second_message(home, new_page, monkeypatch):
    steps = stall("Order SO20240004 hasn't shipped yet. It"), say("Good afternoon!"), http_error(401)
    with ScriptedProvider(*steps) as provider:
        for name, value in {"MODEL": "scripted", "TURN_SECONDS": "6"}.items():
            monkeypatch.setenv(f"DESKHAND_{name}", value)
        monkeypatch.setenv("DESKHAND_OUTAGE_SECONDS", "0")
        monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
        with running("demo", "--no-browser", log=home / "log") as url:
            page = new_page()
            pick_persona(page, url, "en")
            type_message(page, "Has order SO20240004 shipped?")
            expect(page.locator(".turn:has(.typing) .theirs")).to_have_text(
                "Order SO20240004 hasn't shipped yet."
            )
            expect(page.locator(".card")).to_contain_text("SO20240004")

            page.reload()
            type_message(page, "good afternoon")
            expect(answered(page, 2).locator(".theirs")).to_have_text("Good afternoon!")
            turn = send(page, "Where is order SO20240006?")
            expect(turn).to_contain_text("1Z1000000006")
            expect(turn).to_contain_text("The built-in model finished this answer.")
