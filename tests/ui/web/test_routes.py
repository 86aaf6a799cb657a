import time

import httpx2
import jwt
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.web import deskhand, running

SECRET = "a-secret-that-is-long-enough-for-hs256"


@pytest.fixture(scope="module")
def url(tmp_path_factory, classifier_cache):
    home = tmp_path_factory.mktemp("served")
    (home / "cache").symlink_to(classifier_cache)
    (home / "orders.csv").write_text("order_no,customer_id,phone\nA1,u1,13700000001\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        patch.delenv("DESKHAND_DATABASE_URL", raising=False)
        patch.setenv("DESKHAND_HOME", str(home))
        patch.setenv("DESKHAND_LINK_SECRET", SECRET)
        deskhand("import", "orders", "orders.csv")
        with running("serve", log=home / "log") as address:
            yield address


@pytest.fixture
def client(url):
    with httpx2.Client(base_url=url, trust_env=False, timeout=30) as client:
        yield client


def link(secret=SECRET, algorithm="HS256", seconds=60, **claims):
    claims = {"sub": "u1", "aud": "deskhand", "exp": seconds and int(time.time()) + seconds} | claims
    token = jwt.encode({name: value for name, value in claims.items() if value}, secret, algorithm)
    return f"/sign-in/link?token={token}"


def test_without_a_session_there_is_only_sign_in_and_health(client):
    for path in ("/", "/inbox", "/photos/abc", "/media/abc"):
        assert client.get(path).headers["location"] == "/sign-in"
    assert client.get("/api/health").json() == {"status": "ok"}


def test_a_link_sets_a_cookie_that_scripts_cannot_read_and_signing_out_ends_it(client):
    cookie = client.get(link()).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie
    page = client.get("/")
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    client.post("/sign-out")
    assert client.get("/", headers={"Cookie": cookie.split(";")[0]}).status_code == 303


@pytest.mark.parametrize(
    "changes",
    [
        {"seconds": -120},
        {"seconds": 3600},
        {"seconds": None},
        {"secret": "another-secret-that-is-long-enough-too"},
        {"secret": None, "algorithm": "none"},
        {"aud": "another-app"},
        {"sub": None},
        {"order": "A1"},
        {"sub": None, "order": "no such order"},
    ],
    ids=str,
)
def test_a_bad_link_signs_no_one_in(client, changes):
    response = client.get(link(**changes))
    assert response.status_code == 401
    assert "set-cookie" not in response.headers


def test_demo_personas_cannot_be_reached(client):
    assert client.post("/sign-in", data={"persona": "staff"}).status_code == 401
    assert "persona" not in client.get("/sign-in").text


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://localhost:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}]
)
def test_a_form_from_another_site_is_refused(client, headers):
    form = {"order_no": "A1", "contact": "13700000001"}
    assert client.post("/sign-in", data=form, headers=headers).status_code == 403
    assert client.post("/sign-in", data=form).status_code == 303


def test_a_websocket_from_another_site_is_refused(url):
    with (
        pytest.raises(InvalidStatus, match="403"),
        connect(f"ws{url[4:]}/_stcore/stream", origin="http://localhost:1", proxy=None),
    ):
        pass


def test_an_unknown_host_name_is_refused(client):
    assert client.get("/sign-in", headers={"Host": "rebound.example.com"}).status_code == 400


def test_what_was_typed_comes_back_as_text_and_a_huge_form_is_refused(client):
    assert "<script>" not in client.post("/sign-in", data={"order_no": '"><script>', "contact": "\0"}).text
    assert client.post("/sign-in", data={"order_no": "1" * 9000}).status_code == 413
