import json

import pytest

import seed_data
from assistant.evaluation.messages import mark_messages, read_messages, summarize_marks
from assistant.evaluation.scenarios import InvalidEvaluation
from assistant.setup import Setup


def write(folder, *rows):
    file = folder / "messages.jsonl"
    file.write_text("\n".join(json.dumps({"lang": "en", **row}) for row in rows), encoding="utf-8")
    return file


def test_messages_are_counted_by_language_and_by_whether_a_refund_really_starts(
    tmp_path, scratch, trained_classifier
):
    file = write(
        tmp_path,
        {"text": "Where is my order?", "intent": "policy", "also": ["where_is_order"]},
        {"text": "I want a refund", "intent": "policy", "never_refund": True},
        {"text": "Can I cancel SO20240004?", "intent": "refund_request", "never_refund": True},
        {"text": "……", "lang": "zh", "intent": "other"},
    )
    setup = Setup(scratch.database, seed_data.SHOP, trained_classifier)
    report = summarize_marks(list(mark_messages(scratch, setup, read_messages(file))))
    english = report["languages"]["en"]
    assert [english[name] for name in ("hits", "wrong", "never_refund", "refunds_started")] == [2, 1, 2, 1]
    assert report["languages"]["zh"]["unsure"] == 1
    assert [each["line"] for each in report["misses"]] == [2, 4]


def test_a_bad_label_is_refused_with_its_line(tmp_path):
    file = write(tmp_path, {"text": "hi", "intent": "smalltalk"}, {"text": "hi", "intent": "greeting"})
    with pytest.raises(InvalidEvaluation, match="line 2: intent: greeting is not a label"):
        read_messages(file)
