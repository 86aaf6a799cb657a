import pytest

from assistant.reading.text import after, clauses, detect_language, is_plain_no, is_plain_yes


@pytest.mark.parametrize("text", ["yes", "Yes, please!", "确认", "確認", "好的，提交吧"])
def test_a_message_that_only_agrees_is_a_plain_yes(text):
    assert is_plain_yes(text)


@pytest.mark.parametrize("text", ["ok?", "yes, but only the kettle", "不确认", "yesterday"])
def test_a_message_that_doubts_or_adds_is_not_a_plain_yes(text):
    assert not is_plain_yes(text)


@pytest.mark.parametrize("text", ["I changed my mind", "不需要了"])
def test_what_may_be_a_refunds_reason_is_not_a_plain_no(text):
    assert not is_plain_no(text)


@pytest.mark.parametrize(
    ("text", "current", "expected"),
    [
        ("SO20240001", "zh", "zh"),
        ("ok", "zh", "zh"),
        ("where is it", "zh", "en"),
        ("到哪了", "en", "zh"),
        ("Where is my 电热水壶", "zh", "en"),
    ],
)
def test_only_words_switch_the_language(text, current, expected):
    assert detect_language(text, current) == expected


def test_clauses_keep_the_persons_spelling():
    assert clauses("查訂單，另外退ＡＢＣ…謝謝") == ["查訂單", "退ＡＢＣ…謝謝"]


def test_a_character_that_widens_does_not_shift_what_is_cut_out():
    assert after("reason_follows", "唉…退貨，因為買錯了") == "買錯了"
