import time
from types import SimpleNamespace

import pytest

from assistant.models.interface import Usage
from tests.support.scripted_provider import http_error, say, stall


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(skipped=0, monotonic=lambda: time.monotonic() + clock.skipped)
    monkeypatch.setattr("assistant.models.provider.breaker.time", clock)
    return clock


def test_after_a_turn_of_silence_later_turns_fail_without_a_request(rig):
    chat = rig(stall())
    assert chat.failure(seconds=0.3).cause == "timeout"
    later = chat.failure()
    assert (later.cause, chat.usage.requests) == ("outage", 0)
    assert "DESKHAND_TURN_SECONDS" in str(later)


def test_three_quick_failures_in_a_row_are_an_outage(rig):
    chat = rig(then=http_error(503))
    assert [chat.failure().cause for _ in range(4)] == ["server", "server", "server", "outage"]


def test_an_answer_between_failures_starts_the_count_again(rig):
    denied = http_error(401)
    chat = rig(denied, denied, say("Fine."), denied, denied, say("Fine."))
    for _ in range(2):
        assert [chat.failure().cause, chat.failure().cause, chat.ask().text] == ["auth", "auth", "Fine."]


def test_one_conversations_trouble_is_no_outage(rig):
    chat = rig(then=http_error(400, code="content_filter"))
    assert {chat.failure().cause for _ in range(5)} == {"moderation"}


def test_running_out_of_time_in_a_later_round_is_no_outage(rig):
    chat = rig(stall(), say("Fine."))
    assert chat.failure(seconds=0.3, usage=Usage(requests=2)).cause == "timeout"
    assert chat.ask().text == "Fine."


def test_after_the_pause_one_turn_tries_and_its_answer_ends_the_outage(rig, clock):
    chat = rig(*[http_error(401)] * 3, say("Back again."), say("Fine."))
    for _ in range(3):
        chat.failure()
    clock.skipped = 31
    trial = chat.stream()
    next(trial)
    assert chat.failure().cause == "outage"
    assert list(trial)[-1].text == "Back again."
    assert chat.ask().text == "Fine."


def test_a_failed_trial_starts_another_pause(rig, clock):
    chat = rig(then=http_error(401))
    for _ in range(3):
        chat.failure()
    clock.skipped = 31
    assert [chat.failure().cause for _ in range(2)] == ["auth", "outage"]
