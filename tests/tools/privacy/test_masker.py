import pytest

from db.people import PersonalDetails
from tools.privacy.masker import Masker
from tools.privacy.patterns import name_candidates


@pytest.fixture
def masker():
    masker = Masker()
    names = {"宋敬明", "Will Brown", "James Li", "Mary-Jo McDonald"}
    addresses = {"湖南省长沙市岳麓区麓谷大道668号芯城科技园5栋", "9 Zinc Mews, Suite 991, New York, NY 10083"}
    masker.learn(PersonalDetails(names, addresses, {"62345678"}))
    return masker


PERSONAL = {
    "phone": [
        "13800138000", "138 0013 8000", "138-0013-8000", "+86 138 0013 8000", "+8613800138000",
        "138.0013.8000", "１３８００１３８０００", "１３８－００１３－８０００", "138\u200b0013\u200b8000",
        "1 3 8 0 0 1 3 8 0 0 0", "138/0013/8000", "138****5678", "0571-88886666", "(503) 555-0101",
        "+44 7911 123456", "06.12.34.56.78", "11213348266", "6234 5678",
    ],
    "email": ["a.b+c@example.co.uk", "ａｎｎ＠ｑｑ．ｃｏｍ", "13800138000@163.com", "x" * 80 + "@qq.com"],
    "id": ["11010119900307123X", "110101 19900307 1234", "078-05-1120"],
    "card": ["4111 1111 1111 1111", "378282246310005", "GB82 WEST 1234 5698 7654 32"],
    "number": ["6222 0212 3456 7890 123"],
    "name": ["宋敬明", "Will Brown", "will  brown", "BROWN", "James", "james_li", "McDonald"],
    "address": ["芯城科技园5栋", "麓谷大道668号", "9 zinc mews", "桂香路128弄6号502室", "21 Elm Lane, Apt 4"],
}  # fmt: skip


@pytest.mark.parametrize("kind", PERSONAL)
@pytest.mark.parametrize("sentence", ["Use {} from now on.", "改成{}，谢谢", "【({})】"])
def test_personal_data_becomes_a_placeholder_and_comes_back(masker, kind, sentence):
    for count, value in enumerate(PERSONAL[kind], start=1):
        masked = masker.mask(sentence.format(value))
        assert masked == sentence.format(f"[{kind}_{count}]"), value
        assert masker.restore(masked) == sentence.format(value)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("签收人：李小姐", "签收人：[name_1]"),
        ("my name is Nora Quinn", "my name is [name_1]"),
        ("hi i'm james", "hi i'm [name_1]"),
        ("收件人李四，谢谢", "收件人[name_1]，谢谢"),
        ("send it to 45 oak drive, reno", "send it to [address_1], reno"),
        ("it's 1600 Broadway, Apt 4B", "it's [address_1]"),
        ("改成科技园南区12栋501", "改成[address_1]"),
        ("write to josé@example.com", "write to [email_1]"),
        ("电话88886666", "电话[phone_1]"),
        ("passport E12345678", "passport [id_1]"),
        ("visa4111111111111111", "visa[card_1]"),
        ("2025-04-07 13800138000", "2025-04-07 [phone_1]"),
    ],
)
def test_the_words_before_it_give_personal_data_away(masker, text, masked):
    assert masker.mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "2025-04-07 14:00:00", "2025/4/7 - 2025/4/9", "07/04/2025 09:30", "2025年4月7日",
        "09:00–21:00 (UTC+8)", "¥1,234,567.89", "12345678.00", "199.00 45.00 268.50", "2 @ 45.00",
        "600*400*1200mm", "美的（Midea）60升电热水器3300W变频F6033-JE6(HE)", "SF1234567890123",
        "357962501027", "I cancelled 1234567", "it will be brown", "我叫了快递", "收件人是谁啊",
        "签收人：本人", "2 mugs on the way",
    ],
)  # fmt: skip
def test_dates_amounts_products_and_plain_words_stay(masker, text):
    assert masker.mask(text) == text


@pytest.mark.parametrize(
    "number", ["110101199003071234", "4111111111111111", "112-1234567-1234567", "24/0001234567"]
)
def test_a_record_number_in_scope_stays_whatever_it_looks_like(masker, number):
    assert Masker().mask(number) != number
    masker.keep([number])
    assert masker.mask(f"order{number} 13800138000") == f"order{number} [phone_1]"


def test_short_record_numbers_stay_but_shield_no_phone_or_address(masker):
    masker.keep(["8000", "218", "12345", "67890"])
    assert (
        masker.mask("12345 67890: 138 0013 8000, 218 Juniper Lane") == "12345 67890: [phone_1], [address_1]"
    )


def test_a_product_keeps_a_word_that_is_also_a_surname_but_not_an_engraved_name(masker):
    fields = {
        "items": [{"item": "Brown Wallet 6901234567892"}, {"item": "Pen for Will Brown"}],
        "note": "Mr Brown",
    }
    assert masker.mask_all(fields) == {
        "items": [{"item": "Brown Wallet 6901234567892"}, {"item": "Pen for [name_1]"}],
        "note": "Mr [name_2]",
    }


def test_a_placeholder_keeps_its_meaning_in_later_turns(masker):
    masked = masker.mask("宋敬明 13800138000")
    later = Masker(masker.placeholders)
    assert later.mask("宋敬明 13800138000") == later.mask(masked) == masked
    assert later.restore("[phone_1] [phone_2]") == "13800138000 [phone_2]"


def test_names_in_a_message_are_offered_for_lookup():
    assert {"宋敬明", "Emily Carter", "Sean O'Brien"} <= name_candidates(
        "查宋敬明的 emily carter's or Sean O'Brien"
    )


@pytest.mark.parametrize(
    "unit",
    [
        "1",
        "1 ",
        "1-",
        "1***",
        "a",
        "a'",
        "a@",
        "a@a.",
        "路1号",
        "村1",
        "苑一1栋",
        "1 A ",
        "省",
        "[",
        "İ",
        "James ",
    ],
)
def test_a_hostile_message_of_the_greatest_length_is_masked_without_loss(masker, unit):
    text = (unit * 4000)[:3985] + "，13800138000"
    masked = masker.mask(text)
    assert "13800138000" not in masked
    assert masker.restore(masked) == text
