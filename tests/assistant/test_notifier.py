import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from sqlalchemy import select, update

from assistant.notifier import Notifier, targets_at
from db.tables import Notification
from db.tables.base import now
from tests.support.chat import EMILY, WANG


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_down = self.path in self.server.down
        if not is_down:
            self.server.received.append((self.path, body["message"]))
        self.send_response(503 if is_down else 200)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    server = HTTPServer(("127.0.0.1", 0), Receiver)
    server.received, server.down, server.url = [], set(), f"json://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["退掉订单SO20240001，因为破损了，我是王小雨 13800138001", "确认"], "New refund request RF"),
        (["取消订单SO20240003，因为买错了", "确认"], "URGENT: cancel an unshipped order"),
        (["订单SO20240003改地址：上海市浦东新区世纪大道100号", "确认"], "URGENT: address change"),
        (["转人工", "转人工"], "waiting for a person"),
    ],
)
def test_the_team_is_told_once_with_a_number_and_nothing_personal(
    sample_shop, chat_as, receiver, messages, expected
):
    chat_as(WANG).say(*messages)
    Notifier(sample_shop, targets_at([receiver.url])).send_due()
    [(_, message)] = receiver.received
    assert expected in message
    assert not any(part in message for part in ("王小雨", "13800138001", "世纪大道", "C1001"))


def test_a_request_that_is_only_proposed_tells_no_one(sample_shop, chat_as, receiver):
    assert chat_as(EMILY).say("cancel order SO20240004 because I ordered it by mistake").proposal
    Notifier(sample_shop, targets_at([receiver.url])).send_due()
    assert receiver.received == []


def test_an_outage_of_one_target_loses_nothing_and_repeats_nothing(sample_shop, chat_as, receiver):
    urls = [f"{receiver.url}/chat", f"{receiver.url}/mail"]
    receiver.down.add("/mail")
    chat_as(WANG).say("转人工")
    Notifier(sample_shop, targets_at(urls)).send_due()
    assert [path for path, _ in receiver.received] == ["/chat"]

    receiver.down.clear()
    with sample_shop.write() as session:
        session.execute(update(Notification).values(due_at=now()))
    Notifier(sample_shop, targets_at(urls)).send_due()
    assert [path for path, _ in receiver.received] == ["/chat", "/mail"]
    with sample_shop.read() as session:
        assert session.scalars(select(Notification)).all() == []


def test_a_bad_url_is_refused_without_being_repeated():
    with pytest.raises(ValueError, match="number 1") as caught:
        targets_at(["nonsense://secret-token"])
    assert "secret-token" not in str(caught.value)
