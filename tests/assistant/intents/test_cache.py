import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from structlog.testing import capture_logs

import assistant
from assistant.intents import Classifier, Intent
from assistant.intents.intent import LEARNED
from assistant.intents.weights import Weights


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, with so few shipped examples that training takes no time."""
    file = tmp_path / "few.txt"
    file.write_text("".join(f"[{intent}]\n{intent}\nabout {intent}\n" for intent in LEARNED))
    monkeypatch.setattr("assistant.intents.classifier.shipped_files", lambda: [file])
    return tmp_path / "cache"


def test_a_second_load_uses_the_cache_and_guesses_the_same(cache, monkeypatch):
    first = Classifier.load(cache)
    monkeypatch.delattr("assistant.intents.training.train")
    assert Classifier.load(cache).classify("policy") == first.classify("policy")


def test_a_warm_load_does_not_import_scikit_learn(classifier_cache):
    script = (
        "import sys, pathlib; from assistant.intents import Classifier;"
        "guess = Classifier.load(pathlib.Path(sys.argv[1])).classify('转人工');"
        "print(guess.intent, 'sklearn' in sys.modules)"
    )
    root = Path(assistant.__file__).parents[1]
    output = subprocess.check_output([sys.executable, "-c", script, classifier_cache], cwd=root, text=True)
    assert output.split() == ["human", "False"]


def test_an_operators_examples_are_learned_and_so_are_later_edits(cache, tmp_path):
    own = tmp_path / "own.txt"
    for intent in (Intent.REPORT_DAMAGE, Intent.LOGISTICS):
        own.write_text(f"[{intent}]\nmy bonsai is wilting\n")
        assert Classifier.load(cache, own).classify("bonsai wilting").intent is intent


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:5000] + b"x" * 9 + data[5009:],
    ],
    ids=["emptied", "cut short", "altered"],
)
def test_a_damaged_cache_is_trained_again(cache, damage):
    expected = Classifier.load(cache).classify("policy")
    [file] = cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert Weights.read(file) is None
    assert Classifier.load(cache).classify("policy") == expected
    assert Weights.read(file) is not None


def test_a_cache_that_holds_pickled_objects_is_not_loaded(tmp_path):
    objects = np.array([{}], dtype=object)
    np.savez(tmp_path / "weights.npz", features=objects, table=objects, bias=objects)
    assert Weights.read(tmp_path / "weights.npz") is None


def test_loads_that_race_all_work_and_leave_one_whole_file(cache):
    with ThreadPoolExecutor(4) as pool:
        classifiers = list(pool.map(Classifier.load, [cache] * 4))
    assert {classifier.classify("policy").intent for classifier in classifiers} == {Intent.POLICY}
    [file] = cache.iterdir()
    assert Weights.read(file) is not None


def test_a_cache_that_cannot_be_written_costs_only_a_warning(cache):
    cache.write_text("a file where the folder should be")
    with capture_logs() as logs:
        assert Classifier.load(cache).classify("policy").intent is Intent.POLICY
    assert [entry["event"] for entry in logs] == ["intent_cache_not_written"]
