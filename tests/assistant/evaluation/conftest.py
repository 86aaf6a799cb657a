import pytest

import seed_data
from assistant.evaluation.running import run_trials
from assistant.evaluation.scenarios import read_scenarios
from assistant.evaluation.scratch_shop import scratch_shop
from assistant.setup import Setup


@pytest.fixture(scope="session")
def scratch():
    with scratch_shop() as shop:
        yield shop


@pytest.fixture
def write_scenario(tmp_path):
    def write(body, speaker='customer = "C2001"'):
        file = tmp_path / "own.toml"
        file.write_text(f'language = "en"\n[scenarios.one]\n{speaker}\n{body}', encoding="utf-8")
        return file

    return write


@pytest.fixture
def play(scratch, trained_classifier, write_scenario):
    """Runs one scenario, given as its TOML, and returns its trials."""

    def run(body, model=None, **options):
        setup = Setup(scratch.database, seed_data.SHOP, trained_classifier, model)
        return list(run_trials(scratch, setup, read_scenarios([write_scenario(body)]), **options))

    return run
