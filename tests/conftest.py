import gc
import os
import shutil

import pytest
import structlog

import seed_data
from assistant.intents import Classifier
from assistant.manager import Manager
from assistant.setup import Setup
from db.shop import Shop
from db.transfer import Kind, import_file
from tests.support.chat import Chat
from tests.support.databases import POSTGRES_URL, scratch_database, template_url
from tests.support.records import Builder


def pytest_collection_modifyitems(config, items):
    """Tests of what only PostgreSQL does belong to the run on it."""
    left_out = [] if POSTGRES_URL else [item for item in items if item.get_closest_marker("postgresql")]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """No test reaches a real model or the developer's data by accident."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "DESKHAND_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    thresholds = gc.get_threshold()
    yield
    gc.set_threshold(*thresholds)  # commands that ran in this process changed these
    structlog.reset_defaults()


@pytest.fixture(scope="session")
def empty_template(tmp_path_factory):
    with template_url(tmp_path_factory.mktemp("empty") / "empty.db", lambda database: None) as url:
        yield url


@pytest.fixture
def database(empty_template, tmp_path):
    """An empty database of the test's own: SQLite, or PostgreSQL when TEST_POSTGRES_URL is set."""
    with scratch_database(tmp_path / "test.db", empty_template) as database:
        yield database


@pytest.fixture(scope="session")
def sample_shop_template(tmp_path_factory):
    with template_url(tmp_path_factory.mktemp("sample") / "shop.db", seed_data.load) as url:
        yield url


@pytest.fixture
def sample_shop(sample_shop_template, tmp_path):
    """A database of the test's own, holding the sample shop."""
    with scratch_database(tmp_path / "shop.db", sample_shop_template) as database:
        yield database


@pytest.fixture
def build(database):
    """Adds records to the empty database, one by one."""
    return Builder(database)


@pytest.fixture(scope="session")
def outside_data(request):
    folder = request.config.rootpath.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside shops' data isn't here")
    return folder


@pytest.fixture(scope="session")
def outside_shops_template(outside_data, tmp_path_factory):
    def load(database):
        import_file(database, Shop(), Kind.ORDERS, outside_data / "retail-en" / "orders.csv")
        import_file(database, Shop(currency="CNY"), Kind.ORDERS, outside_data / "retail-zh" / "orders.csv")
        import_file(database, Shop(), Kind.TRACKING, outside_data / "retail-zh" / "tracking.csv")

    with template_url(tmp_path_factory.mktemp("outside") / "shops.db", load) as url:
        yield url


@pytest.fixture
def outside_shops(outside_shops_template, tmp_path):
    """A database of the test's own, holding the English and the Chinese outside shop."""
    with scratch_database(tmp_path / "outside.db", outside_shops_template) as database:
        yield database


@pytest.fixture(scope="session")
def classifier_cache(request):
    folder = request.config.cache.mkdir("classifier")
    Classifier.load(folder)
    return folder


@pytest.fixture(scope="session")
def trained_classifier(classifier_cache):
    return Classifier.load(classifier_cache)


@pytest.fixture
def home(tmp_path, classifier_cache):
    """The data folder, with the classifier already trained, for tests that run the command."""
    shutil.copytree(classifier_cache, tmp_path / "home" / "cache")
    return tmp_path / "home"


@pytest.fixture
def chat_as(sample_shop, trained_classifier):
    """`chat_as(WANG).say("…")` talks to the sample shop. Keywords such as `model` go to Setup."""

    def open_chat(principal, **setup):
        defaults = {"database": sample_shop, "shop": seed_data.SHOP, "classifier": trained_classifier}
        return Chat(Manager(Setup(**defaults | setup)), principal)

    return open_chat
