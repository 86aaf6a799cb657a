import pytest

from prompts import LANGUAGES, say
from tests.support.chat import EMILY, WANG, tools_called

RETURN = "I want to return SO20240002"


def refunded_items(answer):
    return [(each["item"], each["quantity"]) for each in answer.proposal.card.fields["items"]]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_reason_button_becomes_the_reason(chat_as, language):
    for reason in say(language, "dialogue.common_reasons").splitlines():
        assert chat_as(EMILY).say(RETURN, reason).proposal.arguments["reason"] == reason


@pytest.mark.parametrize("text", ["I changed my mind", "不需要了"])
def test_the_same_words_are_a_reason_when_asked_why_and_a_no_to_the_card(chat_as, text):
    chat = chat_as(EMILY)
    assert chat.say(RETURN, text).proposal.arguments["reason"] == text
    assert chat.say(text).proposal is None


def test_a_question_or_a_pause_is_not_taken_for_the_reason(chat_as):
    for text in ["why do you need to know?", "hmm hang on", "yes"]:
        answer = chat_as(EMILY).say(RETURN, text)
        assert answer.proposal is None, text
        assert "reason" in answer.reply, text


def test_a_change_of_mind_can_go_on_to_ask_something_else(chat_as):
    answer = chat_as(WANG).say("SO20240003买错了，帮我取消", "算了，SO20240005到哪了？")
    assert answer.proposal is None
    assert tools_called(answer) == ["query_logistics"]


def test_a_side_question_with_its_own_choice_still_returns_to_the_refund(chat_as):
    chat = chat_as(EMILY)
    assert "Back to your request" in chat.say("I want a refund", "where is my order?", "the first one").reply
    assert refunded_items(chat.say("the kettle", "too small")) == [("Glass Electric Kettle", 1)]


def test_a_reason_given_before_the_order_is_chosen_is_kept(chat_as):
    arguments = chat_as(WANG).say("我要退款", "不喜欢", "第一个").proposal.arguments
    assert (arguments["order_no"], arguments["reason"]) == ("SO20240003", "不喜欢")


def test_a_record_button_chooses_the_whole_order(chat_as):
    chat = chat_as(EMILY)
    button = next(each for each in chat.say("I'd like a refund").choices if "Kettle" in each)
    assert len(refunded_items(chat.say(button, "The kettle is ugly"))) == 2


def test_items_that_are_kept_are_left_out_of_the_refund(chat_as):
    assert refunded_items(chat_as(WANG).say("水壶坏了，杯子没问题，我要退货")) == [("玻璃电热水壶", 1)]
    chat = chat_as(EMILY)
    assert refunded_items(chat.say(f"{RETURN}, too small", "keep the kettle")) == [("Ceramic Mug", 2)]
    assert refunded_items(chat.say("just one")) == [("Ceramic Mug", 1)]


def test_an_item_in_the_reason_does_not_narrow_a_refund_asked_for_by_number(chat_as):
    assert len(refunded_items(chat_as(EMILY).say(f"{RETURN} because the kettle is cracked"))) == 2


def test_a_reason_from_a_message_with_two_requests_keeps_its_spelling(chat_as):
    answer = chat_as(WANG).say("幫我查一下WO20240001，另外把SO20240003取消，因為買錯了")
    assert answer.proposal.arguments["reason"] == "買錯了"


def test_a_tracking_number_or_an_address_on_a_card_can_be_corrected(chat_as):
    answer = chat_as(EMILY).say("I sent it back, tracking 1Z999AA10123456784", "oops it's 1Z999AA10123456785")
    assert answer.proposal.arguments["tracking_no"] == "1Z999AA10123456785"
    answer = chat_as(WANG).say("SO20240003改地址", "北京市朝阳区建国路1号", "不对，是北京市朝阳区建国路2号")
    assert answer.proposal.arguments["description"] == "北京市朝阳区建国路2号"
    assert answer.proposal.arguments["order_no"] == "SO20240003"


def test_a_second_change_in_one_message_is_not_dropped_in_silence(chat_as):
    answer = chat_as(EMILY).say("make WO20240002 urgent and add a comment: I need it by Friday")
    assert answer.proposal.tool == "update_work_order_priority"
    assert say("en", "dialogue.one_at_a_time") in answer.reply


def test_both_looks_up_every_choice_and_neither_asks_for_a_number(chat_as):
    assert len(chat_as(EMILY).say("Where is my order?", "both").cards) == 2
    assert chat_as(WANG).say("查订单", "都不是").reply == say("zh", "dialogue.number_needed", kind="order")


def test_a_complaint_about_staff_is_the_description_that_was_asked_for(chat_as):
    assert chat_as(WANG).say("我要投诉", "你们客服态度太差了").proposal.tool == "create_work_order"


def test_a_figure_that_is_not_before_the_item_is_no_quantity(chat_as):
    answer = chat_as(EMILY).say("i want 2 cancel my air fryer order", "dont need it")
    assert refunded_items(answer) == [("Air Fryer", 1)]


@pytest.mark.parametrize(
    "message", ["别取消了，改地址到中山路88号", "wait, don't. just send it to 12 Oak Lane, Austin TX instead"]
)
def test_a_new_address_takes_the_place_of_a_cancellation(chat_as, message):
    answer = chat_as(EMILY).say("Cancel SO20240004, I ordered it by mistake", message)
    assert answer.proposal.arguments["category"] == "address_change"


def test_a_parcel_that_never_came_gets_an_offer_of_help(chat_as):
    answer = chat_as(EMILY).say("where is SO20240002", "it says delivered but nothing came", "yes")
    assert answer.proposal.arguments["category"] == "late_delivery"


def test_an_offered_work_order_outlives_a_side_question(chat_as):
    chat = chat_as(EMILY)
    chat.say("I want to return SO20240010, it is torn", "how long is the warranty?", "yes")
    assert chat.say("the seam has split").proposal.tool == "create_work_order"
