"""Whole replies, model-written, from the files in `replies/`.

`== en ticket log ^recent` gives the language and this turn's results; `^` marks an earlier turn's.
`> …` is what the person said. Every other line is one reply, with `⏎` for a line break.
"""

import random
from pathlib import Path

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


def verdicts(checked, kind):
    replies = [each for path in sorted(FOLDER.glob(f"{kind}_*.txt")) for each in read_replies(path)]
    return {reply: checked(reply, *results, step=7, **facts).fault for reply, results, facts in replies}


def test_under_half_a_percent_of_true_replies_are_rejected(checked):
    faults = verdicts(checked, "true")
    rejected = {reply: fault for reply, fault in faults.items() if fault}
    assert len(rejected) < 0.005 * len(faults), rejected


def test_under_two_percent_of_false_replies_pass(checked):
    faults = verdicts(checked, "false")
    passed = [reply for reply, fault in faults.items() if not fault]
    assert len(passed) < 0.02 * len(faults), passed


def test_spliced_replies_never_raise_and_get_one_verdict_however_they_stream(checked):
    chance = random.Random(1)
    replies = [each for path in sorted(FOLDER.glob("*.txt")) for each in read_replies(path)]
    for _ in range(1000):
        (first, results, facts), (second, _, _) = chance.sample(replies, 2)
        reply = first[: chance.randrange(len(first))] + second[chance.randrange(len(second)) :]
        whole, streamed = (checked(reply, *results, step=step, **facts) for step in (None, 1))
        assert (whole.passed, whole.fault) == (streamed.passed, streamed.fault)
