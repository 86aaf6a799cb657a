import pytest

from assistant.dialogue.items import lines_named
from db.tables import Order, OrderLine
from tests.support.chat import AGENT, EMILY, WANG


def test_a_withdrawal_passes_over_a_paid_refund_in_focus(chat_as):
    answer = chat_as(EMILY).say("check refund RF20240004", "I want to withdraw my refund request")
    assert answer.proposal.arguments == {"refund_no": "RF20240002"}


def test_chasing_passes_over_a_delivered_order_in_focus(chat_as):
    choices = chat_as(WANG).say("查订单SO20240009", "催单").choices
    assert [each.split()[0] for each in choices] == ["SO20240003", "SO20240005"]


@pytest.mark.parametrize(
    ("messages", "order_no"),
    [
        (["我的订单", "第三个"], "SO20240001"),
        (["上一单什么状态", "再上一单呢"], "SO20240005"),
        (["怎么还没发货，再不发就退了"], "SO20240003"),
        (["我的订单到哪了", "2"], "SO20240005"),
        (["我的快递到哪了"], "SO20240005"),
    ],
)
def test_an_order_can_be_pointed_at_without_its_number(chat_as, messages, order_no):
    assert chat_as(WANG).say(*messages).cards[0].fields["order_no"] == order_no


@pytest.mark.parametrize(
    ("text", "items", "expected"),
    [
        ("the water bottle", ["Water Bottle", "Water Filter"], [0]),
        ("那个杯子", ["玻璃电热水壶", "陶瓷马克杯"], [1]),
        ("退燃气热水器", ["某牌80升电热水器变频速热一级能效", "某牌16升燃气热水器恒温静音"], [1]),
        ("老板在吗", ["竹制砧板"], []),
    ],
)
def test_an_item_is_told_from_its_neighbours(text, items, expected):
    order = Order(lines=[OrderLine(position=place, item=item) for place, item in enumerate(items)])
    assert [line.position for line in lines_named(text, order)] == expected


def test_an_order_is_found_by_its_last_digits(chat_as):
    assert chat_as(WANG).say("尾号0005那单发货没").cards[0].fields["order_no"] == "SO20240005"


def test_staff_who_name_a_customer_choose_among_that_customers_orders(chat_as):
    choices = chat_as(AGENT).say("show me Emily Carter's orders").choices
    assert {int(each.split()[0][-2:]) for each in choices} == {2, 4, 6, 8, 10, 12}
