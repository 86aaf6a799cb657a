"""The API inside the real `deskhand serve`."""

import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest

from db.desk.refund_queue import decide
from db.vocabulary import RefundStatus
from seed_data import SHOP
from tests.support.api import SECRET, bearer, new_key, server_environment, signed, url_of
from tests.support.chat import AGENT, WANG
from tests.support.databases import scratch_database
from tests.support.examples import examples
from tests.support.scenes import new_refunds
from tests.support.web import running


@pytest.fixture(scope="module")
def served(tmp_path_factory, sample_shop_template, classifier_cache):
    home = tmp_path_factory.mktemp("api")
    (home / "cache").symlink_to(classifier_cache)
    limits = dict.fromkeys(["requests_per_minute", "messages_per_minute"], 10_000)
    with (
        scratch_database(home / "shop.db", sample_shop_template) as database,
        running("serve", log=home / "log", env=server_environment(home, url_of(database), **limits)) as url,
    ):
        yield SimpleNamespace(url=url, database=database, key=new_key(database))


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def test_the_examples_in_the_docs_take_a_refund_from_request_to_payment(served, monkeypatch, capsys):
    for name, value in {
        "SUPPORT_URL": served.url,
        "SUPPORT_KEY": served.key,
        "DESKHAND_LINK_SECRET": SECRET,
    }.items():
        monkeypatch.setenv(name, value)
    names, payments = {}, []
    exec("\n".join(examples("api", "python")), names)
    [refund], printed = new_refunds(served.database), capsys.readouterr().out
    assert f"submitted as {refund.refund_no}" in printed
    assert "event: done" in printed
    assert printed.count("'added': 1") == 2

    cursor = names["pay_refunds"](0, payments.append)
    steps = [RefundStatus.REQUESTED, RefundStatus.APPROVED]
    steps += [RefundStatus.RECEIVED] if refund.refund_type == "return_and_refund" else []
    for seen, decision in pairwise(steps):
        with served.database.write() as session:
            decide(session, AGENT, SHOP, refund.refund_no, seen=seen, decision=decision)
    for _ in range(2):
        cursor = names["pay_refunds"](cursor, lambda number, *_: payments.append(number))
    assert payments == [refund.refund_no]
    assert new_refunds(served.database)[0].status == "paid"


def test_schemathesis_finds_no_server_error_and_no_undeclared_response(served):
    customer = signed(sub=WANG.id)
    conversation_id = httpx2.post(f"{served.url}/api/conversations", headers=customer).json()["id"]
    Path("schemathesis.toml").write_text(f"""
        headers = {{ Authorization = {json.dumps(bearer(served.key)["Authorization"])} }}
        [[operations]]
        include-tag = "chat"
        headers = {{ Authorization = {json.dumps(customer["Authorization"])} }}
        parameters = {{ conversation_id = "{conversation_id}" }}
    """)
    options = "--seed 1 --max-examples 15 --phases examples,coverage,fuzzing --generation-database none"
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{served.url}/api/openapi.json"]
    done = subprocess.run(
        [*command, *options.split(), "--checks", checks], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Authentication failed" not in done.stdout
    assert httpx2.get(f"{served.url}/api/conversations/{conversation_id}", headers=customer).json()["turns"]
