import pytest

from prompts import say
from tests.support.chat import EMILY, WANG
from tests.support.records import ANN

WHOLE_ORDER = "订单SO20240005帮我退款，因为等太久了"


def on_card(answer):
    fields = answer.proposal.card.fields
    return [(each["item"], each["quantity"]) for each in fields["items"]], fields["reason"]


@pytest.mark.parametrize(
    ("corrections", "item"),
    [(["只退锅，砧板留着"], "珐琅铸铁锅"), (["只退锅", "哦不对，是退砧板，锅留着"], "竹制砧板")],
)
def test_a_correction_changes_the_items_and_keeps_the_reason(chat_as, corrections, item):
    assert on_card(chat_as(WANG).say(WHOLE_ORDER, *corrections)) == ([(item, 1)], "等太久了")


def test_an_item_is_added_to_those_on_the_card(chat_as):
    answer = chat_as(EMILY).say("I want to return the kettle from SO20240002, it leaks", "and one mug too")
    assert on_card(answer) == ([("Glass Electric Kettle", 1), ("Ceramic Mug", 1)], "it leaks")


def test_one_of_two_lines_with_one_name_is_the_cheaper_until_told_otherwise(chat_as, build):
    build.order(items=[("Backpack", 1, 6000), ("Backpack", 1, 4000)], total_paid=10000)
    chat = chat_as(ANN, database=build.database)
    answer = chat.say("return one backpack from A100, the zip is broken")
    assert answer.proposal.card.fields["amount"] == "$40.00"
    assert say("en", "dialogue.cheapest_alike") in answer.reply
    assert chat.say("the more expensive one").proposal.card.fields["amount"] == "$60.00"


def test_a_whole_order_with_one_faulty_item_says_so(chat_as):
    answer = chat_as(EMILY).say("I want a refund for order SO20240002 because the kettle is cracked")
    assert say("en", "dialogue.whole_order") in answer.reply
