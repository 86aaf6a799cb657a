import pytest

from assistant.intents import Intent
from assistant.reading import read_message
from db.records import Records
from prompts import LANGUAGES, load
from tests.support.chat import EMILY


@pytest.fixture
def read(sample_shop, trained_classifier):
    with sample_shop.read() as session:
        yield lambda text: read_message(Records(session, EMILY), trained_classifier, text, "en")


def test_a_number_is_found_however_it_is_typed(read):
    for text in ["so20240002", "查ＳＯ２０２４０００２呢", "order SO 20240002", "#SO20240002."]:
        assert [each.number for each in read(text).whole.references] == ["SO20240002"], text


def test_someone_elses_number_is_unknown_and_a_quantity_is_no_number(read):
    assert read("2 mugs from SO20240001 for $120").whole.unknown_numbers == ["SO20240001"]


def test_a_piece_of_a_spaced_phone_number_is_not_looked_up(read):
    assert read("我的订单号是 139 1234 5678").whole.mentions == ()


def test_each_of_two_requests_keeps_its_own_number_and_context(read):
    first, second = read("Where is SO20240006? Also cancel SO20240004, I bought it by accident").requests
    assert [each.number for each in first.references] == ["SO20240006"]
    assert (second.intent, second.typed) == (
        Intent.REFUND_REQUEST,
        "cancel SO20240004, I bought it by accident",
    )


def test_a_reason_or_a_comment_is_not_a_second_request(read):
    for text in [
        "The kettle is cracked, I want a refund",
        "Add a note to WO20240002: please cancel my order, and where is my refund?",
    ]:
        assert len(read(text).requests) == 1, text


def test_every_choice_button_reads_as_what_it_says(read):
    for language in LANGUAGES:
        for intent, text in load(f"{language}/dialogue")["choice"].items():
            assert read(text).guess.intent == intent, text


def test_a_record_button_does_not_switch_the_language(read):
    assert read("SO20240002 · 玻璃电热水壶 · 已签收").language == "en"
