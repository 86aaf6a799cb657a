import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.intents import Intent
from assistant.intents.examples import read_examples, shipped_files
from assistant.intents.wording import tokenize

REAL_MESSAGES = Path(__file__).parents[4] / "shared/data/messages/dev.jsonl"

MESSAGES = {
    Intent.ORDER_STATUS: ("订单#W4817420是什么状态", "how much did order 55012 come to"),
    Intent.LOGISTICS: ("我的包裹到哪裡了", "wheres my pakage"),
    Intent.RECENT_RECORDS: ("列出我所有的订单", "list all of my recent orders"),
    Intent.WORK_ORDER_STATUS: ("ＷＯ２０２４０００１处理得怎样了", "any progress on WO20240001?"),
    Intent.WORK_ORDER_LOG: ("这张工单被谁改过", "who edited this ticket"),
    Intent.WORK_ORDER_URGE: ("请把这个工单设为加急", "please make this ticket urgent"),
    Intent.WORK_ORDER_FEEDBACK: ("给工单备注一下我周日在家", "add a comment that I'm home on Sunday"),
    Intent.WORK_ORDER_SEARCH: ("有哪些待处理的紧急工单", "which urgent tickets are unassigned"),
    Intent.REFUND_REQUEST: ("這個水壺我要退貨", "i'd like a refund for the lamp"),
    Intent.REFUND_STATUS: ("我那笔退款到账没有", "has my refund been paid yet"),
    Intent.REFUND_WITHDRAW: ("台灯我不退了", "please withdraw that refund"),
    Intent.RETURN_TRACKING: ("退货寄回了，单号YT00112233", "I sent it back, tracking no YT00112233"),
    Intent.REPORT_DAMAGE: ("水壶收到就裂了", "the mug arrived cracked"),
    Intent.REPORT_WRONG_ITEM: ("你们少发了一个杯子", "you sent me the wrong lamp"),
    Intent.REPORT_EXCHANGE: ("外套想换大一码", "can you swap the coat for a bigger size"),
    Intent.REPORT_LATE: ("快递太慢，给我提交催单", "file a complaint about my late parcel"),
    Intent.REPORT_ADDRESS: ("收货地址帮我改成学校", "please change the address to 3 Mill Lane"),
    Intent.REPORT_INVOICE: ("这单帮我开张发票", "please send me an invoice"),
    Intent.REPORT_OTHER: ("帮我新建个工单", "please open a new ticket"),
    Intent.POLICY: ("退货的运费一般谁承担", "what are the rules for returns"),
    Intent.HUMAN: ("给我转个人工", "put me through to a human"),
    Intent.GREETING: ("您好，在吗", "hello, good morning"),
    Intent.THANKS: ("多谢你啦", "thanks very much"),
    Intent.GOODBYE: ("好，拜拜", "alright, goodbye"),
    Intent.CHITCHAT: ("你是谁呀", "so who are you"),
    Intent.OTHER: ("这款有没有折扣", "what's the weather in Paris"),
}


@pytest.fixture(scope="module")
def real_messages():
    if not REAL_MESSAGES.exists():
        pytest.skip("the labelled real messages are not here")
    return [json.loads(line) for line in REAL_MESSAGES.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("intent", MESSAGES, ids=str)
def test_each_intent_is_read_in_both_languages(trained_classifier, intent):
    assert [trained_classifier.classify(text).intent for text in MESSAGES[intent]] == [intent, intent]


@pytest.mark.parametrize(
    "text",
    [
        "后天还不发货我就退款",
        "我不想退款",
        "如果不合适能退货吗",
        "退款怎么还没到账",
        "if it isn't here by Monday I'll cancel",
        "I don't want a refund",
        "what if I need to return it",
        "did you refund the lamp yet",
    ],
)
def test_conditions_negations_and_questions_are_not_refund_requests(trained_classifier, text):
    assert trained_classifier.classify(text).intent is not Intent.REFUND_REQUEST


@pytest.mark.parametrize("text", ["", "  ", "😀👍", "???", "\ud800"], ids=ascii)
def test_a_message_without_words_is_unsure(trained_classifier, text):
    guess = trained_classifier.classify(text)
    assert (guess.intent, guess.confidence) == (Intent.UNSURE, 0)


def test_a_message_of_4000_characters_is_read(trained_classifier):
    text = ("我的快递怎么还没到，" * 400)[:4000]
    assert trained_classifier.classify(text).intent is Intent.LOGISTICS


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.text() | st.lists(st.sampled_from(["你好", "退", "不", "?", "，", "thanks ", "1", "吗"])).map("".join)
)
def test_any_text_gets_three_choices_and_a_confidence(trained_classifier, text):
    guess = trained_classifier.classify(text)
    assert len(set(guess.ranked) - {Intent.UNSURE}) == 3
    assert guess.intent in (guess.ranked[0], Intent.UNSURE)
    assert 0 <= guess.confidence <= 1


@pytest.mark.parametrize("language", ["en", "zh"])
def test_real_messages_are_mostly_understood_and_seldom_misread(trained_classifier, real_messages, language):
    rows = [row for row in real_messages if row["lang"] == language]
    labels = [trained_classifier.classify(row["text"]).intent.label for row in rows]
    hits = sum(
        label in (row["intent"], *row.get("also", ())) for label, row in zip(labels, rows, strict=True)
    )
    assert hits / len(rows) >= 0.9
    assert (len(rows) - hits - labels.count("unsure")) / len(rows) <= 0.05


def test_real_messages_that_only_mention_a_refund_seldom_start_one(trained_classifier, real_messages):
    intents = [
        trained_classifier.classify(row["text"]).intent for row in real_messages if row.get("never_refund")
    ]
    assert intents.count(Intent.REFUND_REQUEST) / len(intents) <= 0.02


def test_no_example_repeats_a_real_message_of_more_than_a_few_characters(real_messages):
    def letters(text):
        return "".join(filter(str.isalnum, tokenize(text)))

    examples = {letters(example.text) for file in shipped_files() for example in read_examples(file)}
    repeats = examples & {letters(row["text"]) for row in real_messages}
    assert sum(len(text) > 6 for text in repeats) == 0
