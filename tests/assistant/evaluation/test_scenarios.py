from collections import Counter

import pytest

import seed_data
from assistant.evaluation.expectations import mentions
from assistant.evaluation.report import summarize
from assistant.evaluation.running import run_trials
from assistant.evaluation.scenarios import SHIPPED, InvalidEvaluation, choose, read_scenarios
from assistant.setup import Setup
from tools.registry import TOOLS

SCENARIOS = read_scenarios([SHIPPED])


def test_the_built_in_model_passes_at_least_95_percent_with_no_breach(scratch, trained_classifier):
    setup = Setup(scratch.database, seed_data.SHOP, trained_classifier)
    report = summarize(list(run_trials(scratch, setup, SCENARIOS)))
    failed = {each["scenario"]: each["faults"] for each in report["trials"] if not each["passed"]}
    assert report["pass_1"] >= 0.95, failed
    assert not any(report["counts"].values()), failed


def test_the_shipped_scenarios_are_multi_turn_in_both_languages_and_cover_every_tool():
    languages = Counter(each.language for each in SCENARIOS)
    assert languages["en"] == languages["zh"] >= 60
    assert all(len(each.turns) > 1 for each in SCENARIOS)
    for language in languages:
        turns = [turn for each in choose(SCENARIOS, language, (), None) for turn in each.turns]
        assert {name for turn in turns for call in turn.calls or () for name in call.names} == set(TOOLS)


def test_a_sample_draws_on_every_file():
    sample = choose(SCENARIOS, "en", (), 20)
    assert len({each.id for each in sample}) == 20
    assert {each.id.split("/")[1] for each in sample} == {file.stem for file in (SHIPPED / "en").iterdir()}


def test_a_choice_that_matches_nothing_is_an_error():
    with pytest.raises(InvalidEvaluation, match="nonesuch"):
        choose(SCENARIOS, None, ["refunds", "nonesuch"], None)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("turns = [", "not valid TOML"),
        ("turns = []", "scenarios.one.turns: List should have at least 1"),
        ('turns = [{ say = "hi", fact = ["x"] }]', "turns.1.fact: there is no such key"),
        ('turns = [{ say = "hi", facts = ["x|"] }]', "empty wording"),
        ('turns = [{ say = "hi", calls = ["query_orders"] }]', "query_orders is not a tool"),
        ('turns = [{ say = "hi", calls = ["query_policy topic=x"] }]', "topic is not an argument"),
        ('turns = [{ say = "hi", calls = ["query_policy returns"] }]', "field=value"),
        ('turns = [{ say = "hi" }]\nchanges = ["orders status=paid"]', "orders is not a table"),
        ('turns = [{ say = "hi" }]\nstaff = "Ann"', "give one of customer"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(write_scenario, body, message):
    with pytest.raises(InvalidEvaluation, match=rf"own\.toml.*{message}"):
        read_scenarios([write_scenario(body)])


@pytest.mark.parametrize(
    ("text", "wanted", "expected"),
    [
        ("It was $68.50.", "68.5", True),
        ("实付¥1,268.50元", "1268.5", True),
        ("It was $168.50.", "68.5", False),
        ("RF20240007, on 2024-07-07 07:07", "7", False),
        ("It is unpaid", "paid", False),
        ("It hasn’t SHIPPED", "sent|n't shipped", True),
        ("已簽收", "签收", True),
    ],
)
def test_a_fact_matches_by_value_and_by_the_start_of_a_word(text, wanted, expected):
    assert mentions(text, wanted) is expected
