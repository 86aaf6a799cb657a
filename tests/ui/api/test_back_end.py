import pytest
from click.testing import CliRunner
from sqlalchemy.exc import OperationalError

from db.desk.refund_queue import decide
from db.vocabulary import RefundStatus
from seed_data import SHOP
from tests.support.api import bearer, error_of, new_key, signed, url_of
from tests.support.chat import AGENT, EMILY
from tests.support.desk import at_once, latest
from tests.support.scenes import new_log_entries, new_refunds, shop_records
from ui.api.errors import MAX_BODY_BYTES
from ui.cli import main


def upsert(client, kind, *rows, **options):
    return client.post(f"/records/{kind}", json={"rows": rows, **options})


def test_a_key_opens_only_what_it_allows_until_it_is_revoked(client, sample_shop):
    def keys(*arguments):
        return CliRunner().invoke(
            main, ["keys", *arguments], env={"DESKHAND_DATABASE_URL": url_of(sample_shop)}
        )

    key = keys("add", "prometheus", "--allow", "metrics").stdout.strip()
    assert keys("add", "prometheus").exit_code == keys("revoke", "other").exit_code == 2
    with sample_shop.engine.connect() as connection:
        assert key not in str(connection.exec_driver_sql("SELECT * FROM api_keys").all())
    assert error_of(client.get("/metrics", headers=signed(sub=EMILY.id))) == (401, "bad_key")

    client.headers.update(bearer(key))
    for refused in (client.get("/refunds"), client.post("/refunds/R1/paid"), upsert(client, "orders")):
        assert error_of(refused) == (403, "key_not_allowed")
    metrics = client.get("/metrics").text
    assert "deskhand_unanswered_messages 0.0" in metrics
    assert 'seconds_count{method="POST",route="/records/{kind}",status="403"} 1.0' in metrics

    keys("revoke", "prometheus")
    assert keys("list").stdout == "prometheus\tmetrics\trevoked\n"
    assert error_of(client.get("/metrics")) == (401, "bad_key")


def test_an_upsert_reaches_the_chat_and_is_safe_to_repeat(back_end, chat_as):
    order = {"order_no": 1234567890123456789, "customer_id": EMILY.id, "total_paid": 12.5, "currency": "USD"}
    reports = at_once(lambda _: upsert(back_end, "orders", order).json(), range(4))
    assert sorted((each["added"], each["unchanged"]) for each in reports) == [(0, 1)] * 3 + [(1, 0)]
    upsert(back_end, "orders", {"order_no": order["order_no"], "status": "shipped"})
    [card] = chat_as(EMILY).say("What's the status of order 1234567890123456789?").cards
    assert (card.fields["status"], card.fields["total_paid"]) == ("shipped", "$12.50")


@pytest.mark.parametrize("bad", [{"total_paid": "12.5.0"}, {"created_at": "03/04/2026"}, {"colour": "red"}])
def test_one_bad_row_refuses_the_batch_and_is_named(back_end, sample_shop, bad):
    before = shop_records(sample_shop)
    response = upsert(back_end, "orders", {"order_no": "N1"}, {"order_no": "N2", **bad})
    assert error_of(response) == (422, "invalid_rows")
    assert [(each["row"], each["field"]) for each in response.json()["error"]["problems"]] == [(2, *bad)]
    assert shop_records(sample_shop) == before


def test_only_an_approved_refund_is_marked_paid_and_only_once(back_end, sample_shop, chat_as):
    upsert(
        back_end, "orders", {"order_no": "N1001", "customer_id": EMILY.id, "status": "paid", "total_paid": 20}
    )
    chat = chat_as(EMILY)
    chat.say("Cancel order N1001 because I ordered the wrong size", "yes")
    [number] = [each.refund_no for each in new_refunds(sample_shop)]
    assert error_of(back_end.post(f"/refunds/{number}/paid")) == (409, "refund_cannot_move")
    with sample_shop.write() as session:
        decide(session, AGENT, SHOP, number, seen=RefundStatus.REQUESTED, decision=RefundStatus.APPROVED)

    paid = at_once(lambda _: back_end.post(f"/refunds/{number}/paid").json(), range(3))
    assert {(each["status"], each["amount"], each["order_no"]) for each in paid} == {
        ("paid", "20.00", "N1001")
    }
    assert [each.operator for each in new_log_entries(sample_shop) if each.action == "refund_paid"] == [
        "erp (API)"
    ]
    assert "has paid" in latest(chat).reply


def test_every_limit_and_mistake_has_the_same_shape(back_end):
    large = b" " * (MAX_BODY_BYTES + 1)
    responses = {
        "not_found": back_end.get("/nothing"),
        "method_not_allowed": back_end.delete("/refunds"),
        "invalid_request": upsert(back_end, "orders", *[{"order_no": "N1"}] * 1001),
        "too_large": back_end.post("/records/orders", content=large),
    }
    for code, response in responses.items():
        assert response.json()["error"].keys() == {"code", "message", "problems"}
        assert response.json()["error"]["code"] == code
    assert error_of(back_end.post("/records/orders", content=iter([large]))) == (413, "too_large")


def test_each_key_has_its_own_allowance_across_processes(open_api, sample_shop):
    first, second = (open_api(requests_per_minute=1) for _ in range(2))
    key = bearer(new_key(sample_shop))
    assert first.get("/refunds", headers=key).status_code == 200
    assert error_of(second.get("/refunds", headers=key)) == (429, "too_many_requests")
    assert second.get("/refunds", headers=bearer(new_key(sample_shop, "other"))).status_code == 200


def test_without_its_database_a_process_is_healthy_but_not_ready(client, sample_shop, monkeypatch):
    def refuse():
        raise OperationalError(None, None, OSError())

    assert client.get("/ready").status_code == 200
    monkeypatch.setattr(sample_shop.engine, "connect", refuse)
    assert client.get("/health").status_code == 200
    assert error_of(client.get("/ready")) == (503, "unavailable")
