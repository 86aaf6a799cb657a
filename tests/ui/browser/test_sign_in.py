import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.web import button, deskhand, running, send, sign_in, wait_until_drawn

SECRET = "a-secret-that-is-long-enough-for-hs256"
PASSWORD = "correct horse battery"
ORDERS = """我的单号,用户ID,收件人,联系手机,订单状态,宝贝标题,买家实际支付金额,物流单号
A-1001,u1,林一,13700000001,已发货,台灯,"￥1,299.00",YT5550001
A-1002,u2,周二,13700000002,已发货,书架,88,YT5550002
"""


@pytest.fixture
def link_for(monkeypatch):
    """The documented example, run as it is written."""
    monkeypatch.setenv("DESKHAND_LINK_SECRET", SECRET)
    page = (Path(__file__).parents[3] / "docs" / "sign-in.md").read_text(encoding="utf-8")
    example = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], example)
    return lambda url, **claims: example["support_link"](**claims).replace("https://support.example.com", url)


@pytest.fixture
def orders_file(tmp_path):
    path = tmp_path / "订单.csv"
    path.write_bytes(ORDERS.encode("gbk"))
    return path


def test_an_empty_shop_imports_orders_and_answers_a_guest(home, new_page, orders_file):
    deskhand("staff", "add", "Ada", "--role", "admin", stdin=PASSWORD)
    with running("serve", log=home / "log") as url:
        admin = new_page()
        sign_in(admin, f"{url}/sign-in/staff", name="ada", password=PASSWORD)
        admin.get_by_role("link", name="Import").click()
        expect(admin.locator(".heading")).to_contain_text("Import")
        admin.locator("input[type=file]").set_input_files(orders_file)
        expect(admin.locator(".refused")).to_contain_text("order_no")
        wait_until_drawn(admin)
        admin.locator("[class*=st-key-mapping]").first.get_by_role("combobox").click()
        admin.get_by_role("option", name="order_no", exact=True).click()
        button(admin, "Import").click()
        expect(admin.locator(".report")).to_contain_text("2 added")

        guest = new_page(locale="zh-CN")
        sign_in(guest, url, order_no="A-1001", contact="13700000002")
        expect(guest.get_by_role("alert")).to_contain_text("不匹配")
        sign_in(guest, url, order_no="a-1001", contact="+86 137 0000 0001")
        expect(send(guest, "我的快递到哪了")).to_contain_text("YT5550001")
        expect(send(guest, "查一下订单A-1002")).to_contain_text("没有找到")
        assert guest.evaluate("document.cookie") == ""

        deskhand("staff", "disable", "Ada")
        expect(admin.get_by_text("Your session has ended")).to_be_visible()


def test_a_customer_opens_neither_anothers_conversation_nor_a_staff_page(
    home, new_page, orders_file, link_for
):
    deskhand("import", "orders", orders_file, "--map", "我的单号=order_no")
    with running("serve", log=home / "log") as url:
        owner, other = new_page(), new_page()
        owner.goto(link_for(url, sub="u1"))
        expect(send(owner, "where is my order?")).to_contain_text("YT5550001")
        expect(owner).to_have_url(re.compile(r"\?c=\w{24}"))

        other.goto(owner.url)
        expect(other).to_have_url(f"{url}/sign-in")
        other.goto(link_for(url, sub="u2"))
        other.goto(owner.url)
        expect(other.get_by_role("alert")).to_contain_text("no such conversation")
        expect(other.locator(".turn")).to_have_count(0)
        for path in ("inbox", "refunds", "work-orders", "traces", "overview", "import"):
            other.goto(f"{url}/{path}")
            expect(other.locator(".welcome")).to_be_visible()
            expect(other.locator(".heading")).to_have_count(0)

        owner.get_by_role("button", name="Sign out").click()
        owner.goto(url)
        expect(owner).to_have_url(f"{url}/sign-in")


def test_a_link_works_in_a_frame_on_a_listed_origin_only(home, new_page, orders_file, link_for, monkeypatch):
    class ShopPage(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<iframe width=600 height=700 src="{link_for(url, order="A-1002")}">'.encode())

    deskhand("import", "orders", orders_file, "--map", "我的单号=order_no")
    shop = ThreadingHTTPServer(("127.0.0.1", 0), ShopPage)
    threading.Thread(target=shop.serve_forever, daemon=True).start()
    # localhost and 127.0.0.1 are different sites, so the cookie is a third party's.
    monkeypatch.setenv("DESKHAND_EMBED_ORIGINS", f"http://localhost:{shop.server_port}")
    with running("serve", log=home / "log") as url:
        page = new_page()
        page.goto(f"http://localhost:{shop.server_port}")
        expect(send(page.frame_locator("iframe"), "where is my order?")).to_contain_text("YT5550002")

        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.goto(f"http://127.0.0.1:{shop.server_port}")
    shop.shutdown()
