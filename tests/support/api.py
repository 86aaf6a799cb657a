"""Calls the API as a customer's app or a back end does."""

import json
import os
import time
from contextlib import ExitStack

import jwt
import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from db.access.keys import Permission, add_key
from tests.support.chat import EMILY
from ui.api.app import build_api
from ui.web.guard import Guard
from ui.web.site import Site
from ui.web.workers import Workers

SECRET = "a-secret-that-is-long-enough-for-hs256"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def signed(seconds=800, **claims):
    return bearer(jwt.encode({"aud": "deskhand", "exp": int(time.time()) + seconds, **claims}, SECRET))


def new_key(database, name="erp", permissions=tuple(Permission)):
    with database.write() as session:
        return add_key(session, name, permissions)


def error_of(response):
    return response.status_code, response.json()["error"]["code"]


def events_in(text):
    messages = (dict(line.split(": ", 1) for line in each.split("\n")) for each in text.strip().split("\n\n"))
    return [(each["event"], json.loads(each["data"])) for each in messages]


def url_of(database):
    return database.engine.url.render_as_string(hide_password=False)


def server_environment(home, database_url, **settings):
    inherited = {
        name: each for name, each in os.environ.items() if not name.startswith(("DESKHAND_", "OPENAI_"))
    }
    settings |= {"home": home, "database_url": database_url, "link_secret": SECRET}
    return inherited | {f"DESKHAND_{name.upper()}": str(value) for name, value in settings.items()}


@pytest.fixture
def open_api(chat_as):
    """A client of the API over the sample shop, with Emily's token. Keywords go to Site."""
    with ExitStack() as stack:

        def open_client(manager=None, **options):
            manager = manager or chat_as(EMILY).manager
            site = Site(manager, Workers(manager), link_secret=SECRET, **options)
            app = Guard(Starlette(routes=[Mount("/api", build_api(site))]), site)
            client = TestClient(app, "http://testserver/api", headers=signed(sub=EMILY.id))
            client.site = site
            return stack.enter_context(client)

        yield open_client
