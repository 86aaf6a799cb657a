from collections import Counter, defaultdict

import pytest

from assistant.intents import ExamplesError, Intent
from assistant.intents.examples import read_examples, shipped_files
from assistant.intents.intent import LEARNED
from assistant.intents.wording import tokenize


def test_a_file_may_have_comments_blank_lines_and_windows_habits(tmp_path):
    file = tmp_path / "own.txt"
    file.write_bytes(
        "# ours\r\n\r\n[Logistics]\r\n 到哪了 \r\n#1001 where\r\n[human]\r\nboss".encode("utf-8-sig")
    )
    assert read_examples(file) == [
        ("到哪了", Intent.LOGISTICS),
        ("#1001 where", Intent.LOGISTICS),
        ("boss", Intent.HUMAN),
    ]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"[human]\nboss\n[shipping]\nwhere", r"line 3: \[shipping\] is not an intent.*logistics"),
        (b"[unsure]\nhmm", r"line 1: \[unsure\] is not an intent"),
        (b"\nwhere is it", "line 2: put a heading"),
        ("[human]\n转人工".encode("gbk"), "line 2: this is not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_line(tmp_path, content, complaint):
    file = tmp_path / "own.txt"
    file.write_bytes(content)
    with pytest.raises(ExamplesError, match=rf"own\.txt, {complaint}"):
        read_examples(file)


def test_a_missing_file_is_refused_by_name(tmp_path):
    with pytest.raises(ExamplesError, match=r"absent\.txt can't be read"):
        read_examples(tmp_path / "absent.txt")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_intent_has_examples_in_each_language(language):
    files = [file for file in shipped_files() if file.parent.name == language]
    counts = Counter(example.intent for file in files for example in read_examples(file))
    assert [intent for intent in LEARNED if counts[intent] < 20] == []


def test_no_shipped_message_is_filed_under_two_intents():
    intents = defaultdict(set)
    for file in shipped_files():
        for text, intent in read_examples(file):
            intents[" ".join(tokenize(text))].add(intent)
    assert [text for text, found in intents.items() if len(found) > 1] == []
