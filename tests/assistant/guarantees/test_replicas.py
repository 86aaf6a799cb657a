"""Two servers on one PostgreSQL, of which one is killed in mid-flight."""

import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx2
import pytest
from sqlalchemy import select

from db.leases import count_unanswered
from db.shop import Shop
from db.tables import Turn
from db.transfer import Kind, Row, import_rows
from tests.support.api import server_environment, signed, url_of
from tests.support.scenes import new_refunds
from tests.support.web import DESKHAND

pytestmark = pytest.mark.postgresql

CUSTOMERS = range(200)
AT_ONCE = 24


class Replicas:
    """Spreads requests over the servers, and retries on the second when the first is gone."""

    def __init__(self, servers, client):
        self._servers, self._client = servers, client
        self._urls = [server.stdout.readline().split()[-1] for server in servers]
        self._lock = threading.Lock()
        self.kill_after = None  # this many more acknowledgements from the first

    def post(self, customer, path, replica, key="", **options):
        headers = signed(sub=f"c{customer}") | ({"Idempotency-Key": key} if key else {})
        try:
            response = self._client.post(f"{self._urls[replica % 2]}/api{path}", headers=headers, **options)
        except httpx2.TransportError:
            assert replica % 2 == 0
            return self.post(customer, path, 1, key, **options)
        with self._lock:
            if self.kill_after and replica % 2 == 0 and response.status_code == 202:
                self.kill_after -= 1
                if not self.kill_after:
                    self._servers[0].kill()
        return response.raise_for_status().json()


@pytest.fixture
def replicas(database, home):
    environment = server_environment(home, url_of(database), log_level="warning")
    with ExitStack() as stack:
        servers = []
        for _ in range(2):
            command = [*DESKHAND, "serve", "--port", "0"]
            servers.append(
                stack.enter_context(
                    subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
                )
            )
            stack.callback(servers[-1].kill)
        yield Replicas(servers, stack.enter_context(httpx2.Client(trust_env=False, timeout=90)))


def test_killing_a_replica_loses_no_acknowledged_message_and_doubles_no_refund(database, replicas):
    paid = {"status": "paid", "total_paid": "20", "currency": "USD"}
    orders = [
        Row(each, {"order_no": f"A{1000 + each}", "customer_id": f"c{each}", **paid}) for each in CUSTOMERS
    ]
    import_rows(database, Shop(), Kind.ORDERS, orders)

    def ask(customer):
        chat = "/conversations/" + replicas.post(customer, "/conversations", customer)["id"]
        text = f"Cancel order A{1000 + customer} because I ordered the wrong size"
        turn = replicas.post(customer, f"{chat}/messages", customer + 1, "ask", json={"text": text})
        return f"{chat}/actions/{turn['action']['id']}/confirm?wait=0", turn["id"]

    def confirm(customer):
        """No one waits for the answer or asks again. Every fourth customer presses on both replicas."""
        path, presses = asked[customer][0], range(2 if customer % 4 == 0 else 1)
        return [replicas.post(customer, path, customer + press, f"press {press}")["id"] for press in presses]

    with ThreadPoolExecutor(AT_ONCE) as pool:
        asked = list(pool.map(ask, CUSTOMERS))
        replicas.kill_after = 50
        acknowledged = [turn for _, turn in asked] + [
            turn for each in pool.map(confirm, CUSTOMERS) for turn in each
        ]
    assert replicas.kill_after == 0

    deadline = time.monotonic() + 90
    with database.read() as session:
        while count_unanswered(session) and time.monotonic() < deadline:
            time.sleep(0.2)
        turns = session.scalars(select(Turn)).all()
    assert sorted(turn.id for turn in turns) == sorted(acknowledged)
    refunds = new_refunds(database)
    assert len({each.order_id for each in refunds}) == len(refunds) == len(CUSTOMERS)
    number_in = {each.conversation_id: each.refund_no for each in refunds}
    assert all(number_in[turn.conversation_id] in turn.reply for turn in turns if turn.button)
    assert not any(turn.has_failed for turn in turns)
