import os
import shutil

import pytest
import structlog

import seed_data
from assistant.intents import Classifier
from assistant.manager import Manager
from assistant.setup import Setup
from db.database import Database
from tests.support.chat import Chat


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """No test reaches a real model or the developer's data by accident."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "DESKHAND_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    yield
    structlog.reset_defaults()


@pytest.fixture
def database(tmp_path):
    database = Database.at(tmp_path / "test.db")
    yield database
    database.close()


@pytest.fixture(scope="session")
def sample_shop_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "shop.db"
    database = Database.at(path)
    seed_data.load(database)
    database.close()
    return path


@pytest.fixture
def sample_shop(sample_shop_file, tmp_path):
    """A database of the test's own, holding the sample shop."""
    database = Database.at(shutil.copy(sample_shop_file, tmp_path / "shop.db"))
    yield database
    database.close()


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
