"""`results.json` holds tool results from the sample shop as of TODAY, and a few written for these tests."""

import json
from datetime import date
from pathlib import Path

import pytest

from assistant.reply_check import Facts, ReplyCheck

TODAY = date(2027, 1, 3)
RESULTS = json.loads(Path(__file__).with_name("results.json").read_text(encoding="utf-8"))
PLACEHOLDERS = {"[phone_1]", "[address_1]", "[address_2]", *(f"[name_{n}]" for n in range(1, 9))}


def make_check(*results, language="en", said="", earlier=()):
    """A result is a name in `results.json`, or a tool's name with a flat result."""

    def look_up(entries):
        return [tuple(RESULTS[language][each]) if isinstance(each, str) else each for each in entries]

    return ReplyCheck(Facts(language, [said], look_up(results), look_up(earlier), PLACEHOLDERS, TODAY))


def run_check(reply, *results, step=None, **facts):
    check = make_check(*results, **facts)
    step = step or len(reply) or 1
    passed = [each for at in range(0, len(reply), step) for each in check.feed(reply[at : at + step])]
    check.passed = passed + check.finish()
    return check


@pytest.fixture
def new_check():
    return make_check


@pytest.fixture
def checked():
    """Runs a whole reply through a check, and returns the check with `passed` set."""
    return run_check
