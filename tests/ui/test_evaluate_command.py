import json

from click.testing import CliRunner

from tests.support.examples import examples
from tests.support.scripted_provider import ScriptedProvider, http_error
from ui.cli import main

HALF_PASS = """language = "en"
[scenarios.passes]
customer = "C2001"
turns = [{ say = "Where is SO20240006?", facts = ["weather"] }]
[scenarios.fails]
customer = "C2001"
turns = [{ say = "Where is SO20240006?", facts = ["moon"] }]
"""


def run(folder, *arguments, text=HALF_PASS, **env):
    (folder / "own.toml").write_text(text, encoding="utf-8")
    return CliRunner().invoke(main, ["eval", str(folder / "own.toml"), *arguments], env=env)


def test_a_score_below_the_threshold_exits_1_and_the_real_database_is_never_opened(home, tmp_path):
    result = run(tmp_path, "--threshold", "0.6", DESKHAND_DATABASE_URL=f"sqlite:///{tmp_path}/real.db")
    assert result.exit_code == 1
    assert "en/own/fails, turn 1, facts: the reply doesn't say moon" in result.stdout
    assert "50.0%, is below" in result.stderr
    assert not (tmp_path / "real.db").exists()


def test_a_model_that_never_answers_is_not_credited_with_the_fallbacks_score(home, tmp_path):
    with ScriptedProvider(http_error(401)) as provider:
        settings = provider.settings()
        env = {"DESKHAND_MODEL": "m", "OPENAI_BASE_URL": settings.base_url, "OPENAI_API_KEY": "key"}
        result = run(tmp_path, "--only", "passes", "--json", **env)
    assert json.loads(result.stdout)["cost"]["model_failures"] == {"auth": 1}
    assert result.exit_code == 1
    assert "finished no turn" in result.stderr


def test_an_unknown_customer_exits_2(home, tmp_path):
    result = run(tmp_path, text=HALF_PASS.replace("C2001", "C9"))
    assert result.exit_code == 2
    assert "no customer C9" in result.stderr


def test_the_documented_scenario_and_message_run(home, tmp_path):
    (tmp_path / "own.toml").write_text(examples("evaluation", "toml")[0], encoding="utf-8")
    (tmp_path / "own.jsonl").write_text(examples("evaluation", "json")[0], encoding="utf-8")
    for arguments in (["own.toml"], ["--messages", "own.jsonl"]):
        result = CliRunner().invoke(main, ["eval", *arguments, "--threshold", "1"])
        assert result.exit_code == 0, result.output
