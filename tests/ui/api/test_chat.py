import threading
from datetime import timedelta

from db import leases
from db.access.rate_limits import message_limits
from db.access.sessions import start_session
from tests.support.api import bearer, error_of, events_in, new_key, signed
from tests.support.chat import EMILY, WANG
from tests.support.desk import at_once
from tests.support.scenes import ASK_FOR_REFUND, ASK_FOR_STATUS, new_refunds
from tests.support.scripted_provider import say

STREAM = {"Accept": "text/event-stream"}


def start(client, **options):
    return "/conversations/" + client.post("/conversations", **options).json()["id"]


def send(client, chat, text, headers=None, **fields):
    return client.post(f"{chat}/messages", json={"text": text, **fields}, headers=headers)


def test_an_action_is_carried_out_once_and_only_when_it_is_named(client, sample_shop):
    chat = start(client)
    action = send(client, chat, ASK_FOR_REFUND).json()["action"]
    assert action["details"]["order_no"] == "SO20240002"
    send(client, chat, "yes")
    assert error_of(client.post(f"{chat}/actions/other/confirm")) == (404, "no_such_action")
    assert not new_refunds(sample_shop)

    turns = at_once(lambda _: client.post(f"{chat}/actions/{action['id']}/confirm").json(), range(3))
    [refund] = new_refunds(sample_shop)
    assert all(refund.refund_no in turn["reply"] for turn in turns)
    assert client.get(chat).json()["turns"][0]["action"]["status"] == "done"


def test_a_cancelled_action_cannot_be_confirmed(client, sample_shop):
    chat = start(client)
    action_id = send(client, chat, ASK_FOR_REFUND).json()["action"]["id"]
    client.post(f"{chat}/actions/{action_id}/cancel")
    assert "no longer open" in send(client, chat, "yes", seen_action_id=action_id).json()["reply"]
    assert not new_refunds(sample_shop)


def test_retries_with_one_key_are_one_turn_and_spend_one_message(open_api, chat_as):
    client = open_api(chat_as(EMILY, message_limits=message_limits(1, 9)).manager)
    chat, key = start(client), {"Idempotency-Key": "first"}
    turns = at_once(lambda _: send(client, chat, ASK_FOR_STATUS, key).json(), range(4))
    assert turns == client.get(chat).json()["turns"] * 4
    assert error_of(send(client, chat, "Hello", key)) == (409, "idempotency_key_reused")
    refused = send(client, chat, "Hello")
    assert error_of(refused) == (429, "too_many_messages")
    assert 0 < int(refused.headers["retry-after"]) <= 60


def test_a_stream_carries_the_turn_from_storing_to_done(client):
    chat = start(client)
    events = events_in(send(client, chat, ASK_FOR_REFUND, STREAM).text)
    names, done = [name for name, _ in events], events[-1][1]
    assert list(dict.fromkeys(names)) == [
        "accepted",
        "tool_started",
        "tool_finished",
        "text",
        "action",
        "done",
    ]
    assert "".join(data["text"] for name, data in events if name == "text") == done["reply"]
    again = client.get(f"{chat}/turns/{done['id']}", headers=STREAM)
    assert events_in(again.text) == [("accepted", done), ("done", done)]


def test_a_turn_goes_on_without_its_request_and_no_one_else_can_join_it(open_api, scripted_chat):
    may_answer = threading.Event()
    client = open_api(scripted_chat(lambda _: may_answer.wait(20) and say("Hello there.")).manager)
    chat, wang = start(client), signed(sub=WANG.id)
    stored = client.post(f"{chat}/messages?wait=0", json={"text": "Hello"})
    assert (stored.status_code, stored.json()["is_finished"]) == (202, False)
    turn = f"/turns/{stored.json()['id']}"
    assert client.get(start(client, headers=wang) + turn, headers=wang | STREAM).status_code == 404
    may_answer.set()
    assert client.get(chat + turn).json()["reply"] == "Hello there."


def test_a_message_that_its_process_never_answered_is_picked_up(client, monkeypatch):
    site = client.site
    receipt = site.manager.send(EMILY, site.manager.start(EMILY, "en"), ASK_FOR_STATUS)
    assert site.manager.abandoned() == []  # its own process gets the first chance
    monkeypatch.setattr(leases, "LEASE_TIME", timedelta(0))
    assert site.manager.abandoned() == [receipt]
    followed, follow = [], site.workers.follow
    monkeypatch.setattr(site.workers, "follow", lambda each: followed.append(follow(each)))
    site.workers.pick_up_abandoned()
    followed[0].wait_until_over(20)
    assert "WO20240002" in site.manager.answer(receipt).reply


def test_someone_elses_conversation_looks_like_a_missing_one(client):
    chat, wang = start(client), signed(sub=WANG.id)
    action_id = send(client, chat, ASK_FOR_REFUND).json()["action"]["id"]
    missing = client.get("/conversations/none").json()
    assert client.get(chat, headers=wang).json() == missing
    assert send(client, chat, "yes", wang, seen_action_id=action_id).json() == missing
    assert client.post(f"{chat}/actions/{action_id}/confirm", headers=wang).json() == missing
    assert client.get("/conversations", headers=wang).json() == []


def test_a_guests_visit_is_the_sid_or_else_the_token(client):
    order = {"order": "SO20240002"}
    chat = start(client, headers=signed(**order, sid="a"))
    assert client.get(chat, headers=signed(500, **order, sid="a")).status_code == 200
    assert client.get(chat, headers=signed(**order, sid="b")).status_code == 404
    token = signed(**order)
    chat = start(client, headers=token)
    assert client.get(chat, headers=token).status_code == 200
    assert client.get(chat, headers=signed(500, **order)).status_code == 404


def test_only_a_signed_token_opens_chat(client, sample_shop):
    with sample_shop.write() as session:
        cookie = {"Cookie": f"deskhand_session={start_session(session, EMILY, 'en')}"}
    del client.headers["Authorization"]
    for headers in (cookie, signed(-120, sub=EMILY.id), bearer(new_key(sample_shop))):
        assert error_of(client.get("/conversations", headers=headers)) == (401, "bad_token")


def test_only_the_shops_own_pages_may_call_from_a_browser(open_api):
    client = open_api(embed_origins=("https://shop.example.com",))
    for origin, is_allowed in (("https://shop.example.com", True), ("https://other.example.com", False)):
        response = client.get("/conversations", headers={"Origin": origin})
        assert ("access-control-allow-origin" in response.headers) is is_allowed
