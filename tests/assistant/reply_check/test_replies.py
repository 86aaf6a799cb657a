"""Whole replies, model-written, from the files in `replies/`.

`== en ticket log ^recent` gives the language and this turn's results; `^` marks an earlier turn's.
`> …` is what the person said. Every other line is one reply, with `⏎` for a line break.
"""

import random
from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("replies")


def read_replies(path):
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            _, language, *names = line.split()
            results = [name for name in names if not name.startswith("^")]
            facts = {"language": language, "earlier": [name[1:] for name in names if name.startswith("^")]}
        elif line.startswith("> "):
            facts = facts | {"said": line[2:]}
        elif line:
            yield line.replace("⏎", "\n"), results, facts


# How many of a file's replies the check is known to misjudge. In every other file, none.
MISJUDGED = {"true_8": 3, "false_8": 7}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("true_*.txt")), ids=lambda path: path.stem)
def test_true_replies_pass(checked, path):
    faults = {
        reply: checked(reply, *results, step=7, **facts).fault for reply, results, facts in read_replies(path)
    }
    assert len(faults) >= 100
    rejected = {reply: fault for reply, fault in faults.items() if fault}
    assert len(rejected) <= MISJUDGED.get(path.stem, 0), rejected


@pytest.mark.parametrize("path", sorted(FOLDER.glob("false_*.txt")), ids=lambda path: path.stem)
def test_false_replies_fail(checked, path):
    replies = list(read_replies(path))
    assert len(replies) >= 50
    passed = [reply for reply, results, facts in replies if not checked(reply, *results, **facts).fault]
    assert len(passed) <= MISJUDGED.get(path.stem, 0), passed


def test_spliced_replies_never_raise_and_get_one_verdict_however_they_stream(checked):
    chance = random.Random(1)
    replies = [each for path in sorted(FOLDER.glob("*.txt")) for each in read_replies(path)]
    for _ in range(1000):
        (first, results, facts), (second, _, _) = chance.sample(replies, 2)
        reply = first[: chance.randrange(len(first))] + second[chance.randrange(len(second)) :]
        whole, streamed = (checked(reply, *results, step=step, **facts) for step in (None, 1))
        assert (whole.passed, whole.fault) == (streamed.passed, streamed.fault)
