import pytest

from tests.support.records import refused
from tools.grounding import Evidence
from tools.registry import TOOLS

REFUND = TOOLS["submit_refund_request"]


@pytest.mark.parametrize(
    ("said", "number", "code"),
    [
        ("查一下ｗｏ２０２４０００１的状态", "WO20240001", None),
        ("order w 4817420 please", "#W4817420", None),
        ("order 123456", "12345", "unverified_number"),
        ("order 123456", "23456", "unverified_number"),
        ("I want a refund", "WO12345678", "unverified_number"),
        ("anything", "#", "unverified_number"),
        ("anything", ".*", "unverified_number"),
    ],
)
def test_a_number_must_be_one_that_the_person_typed(said, number, code):
    with refused(code):
        Evidence([said]).check(TOOLS["query_order_status"], {"order_no": number})


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("the kettle arrived cracked", "Kettle arrived cracked"),
        ("the kettle arrived cracked", "Item arrived damaged"),
        ("it's broken", "The product is defective"),
        ("it leaks everywhere", "Customer reports that the item is leaking"),
        ("the shoes are too small", "Shoes do not fit"),
        ("I changed my mind", "No longer needed"),
        ("it never came", "Order not received"),
        ("bought it twice", "Duplicate order"),
        ("my sister already has one", "Sister already has one"),
        ("the lid is cracked", "Cracked lid on order SO20240001"),
        ("2 of the mugs are chipped", "2 mugs chipped"),
        ("杯子碎了", "商品破损"),
        ("收到的水壶有裂纹", "水壶有裂纹，商品损坏"),
        ("充不进电", "商品无法充电"),
        ("拍错了", "用户买错了商品"),
        ("衣服太小了", "尺码不合适"),
        ("商品破损", "Item damaged"),
    ],
)
def test_a_faithful_rewording_of_the_reason_passes(said, reason):
    with refused(None):
        Evidence(["I want a refund", said], ["SO20240001"]).check(REFUND, {"reason": reason})


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("", "Item was damaged"),
        ("", "Customer requested a refund"),
        ("", "Not satisfied with the purchase"),
        ("for SO20240001", "SO20240001"),
        ("for the glass electric kettle", "Glass electric kettle damaged"),
        ("it is too small", "Too small and broken"),
        ("it is cracked", "Cracked in 3 places"),
        ("it is cracked", "Cracked and burned my hand badly, hospital visit"),
        ("I'll write later", "Late"),
        ("帮我退单", "商品质量问题"),
        ("帮我退单", "用户申请退款"),
        ("玻璃电热水壶退掉", "玻璃电热水壶破损"),
        ("不想要了", "发错货了"),
    ],
)
def test_an_invented_reason_is_refused(said, reason):
    with refused("unverified_words"):
        Evidence(["I want a refund", said], ["SO20240001"]).check(REFUND, {"reason": reason})


def test_a_refund_needs_the_person_to_have_asked_or_been_offered_one():
    with refused("not_requested"):
        Evidence(["it is cracked"]).check(REFUND, {"reason": "cracked"})
    with refused(None):
        Evidence(["it is cracked", "yes"], offered="Would you like a refund?").check(
            REFUND, {"reason": "cracked"}
        )
