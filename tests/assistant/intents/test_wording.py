import pytest

from assistant.intents.wording import tokenize


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("我的訂單還沒發貨", "我的订单还没发货"),
        ("ＷＨＥＲＥ　ｉｓ　ｉｔ？", "where is it?"),
        ("It doesn’t fit!!! 😡", "it doesnt fit"),
        ("hellooooo", "helloo"),
        ("能不能退", "是否能退"),
    ],
)
def test_ways_of_typing_the_same_thing_give_the_same_tokens(typed, plain):
    assert tokenize(typed) == tokenize(plain)


@pytest.mark.parametrize(
    "number",
    ["#W4817420", "12345", "1234567890123456789", "SF123456789X2", "1Z999AA10123456784", "AB123456789GB"],
)
def test_a_number_of_any_shape_is_one_token_even_beside_chinese(number):
    assert tokenize(f"查{number}呢") == ["查", "xnumber", "呢"]


def test_work_order_and_refund_numbers_keep_their_kind():
    assert tokenize("wo20240001 RF20240002") == ["xticket", "xrefund"]


def test_an_insistent_no_is_not_taken_for_a_question():
    assert tokenize("不退不退") == list("不退不退")


def test_a_long_message_keeps_its_opening_and_its_close():
    tokens = tokenize("hello " + "story " * 700 + "refund")
    assert (tokens[0], tokens[-1]) == ("hello", "refund")
    assert len(tokens) < 120
