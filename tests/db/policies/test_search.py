from pathlib import Path

import pytest

import seed_data
from db.database import Database
from db.policies import Passage, import_policies, search_policies


def search(database, question, language="en", **options):
    with database.read() as session:
        return search_policies(session, question, language, **options)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    database = Database.at(tmp_path_factory.mktemp("policies") / "test.db")
    import_policies(database, Path(seed_data.__file__).parent / "policies")
    yield database
    database.close()


@pytest.fixture
def publish(database, tmp_path):
    def publish(name, page, into=database):
        (tmp_path / name).write_text(page, encoding="utf-8")
        import_policies(into, tmp_path / name)

    return publish


@pytest.mark.parametrize(
    ("question", "language", "heading"),
    [
        ("能退吗", "zh", "退货期限和条件"),
        ("运费谁出", "zh", "退货运费"),
        ("退货运费谁出？", "zh", "退货运费"),
        ("多久到账", "zh", "退款到账时间"),
        ("几天能到", "zh", "多久送达"),
        ("刚买就降价了😭", "zh", "降价补差价"),
        ("請問多久到帳", "zh", "退款到账时间"),
        ("發貨了還能取消嗎", "zh", "取消订单"),
        ("how long do I have to send it back", "en", "Return window and conditions"),
        ("What is your return policy?", "en", "Return window and conditions"),
        ("when will I get my money back", "en", "When your refund arrives"),
        ("do you take ＰａｙＰａｌ", "en", "Payment methods"),
        ("are you open on sunday", "en", "Support hours"),
    ],
)
def test_a_question_in_a_customers_words_finds_its_section(sample, question, language, heading):
    assert search(sample, question, language)[0].heading == heading


@pytest.mark.parametrize(
    "question",
    [
        "",
        "？？",
        "😀\0\ud800",
        "你好",
        "今天天气怎么样",
        "有会员积分吗",
        "how long?",
        "do you gift wrap",
        "x" * 4000,
    ],
    ids=lambda question: ascii(question[:12]),
)
def test_nothing_is_returned_when_nothing_fits(sample, question):
    assert search(sample, question, "zh") == search(sample, question, "en") == []


def test_a_shop_without_pages_has_no_answer(database):
    assert search(database, "can I return it") == []


def test_a_second_passage_comes_only_if_it_is_nearly_as_good(database, publish):
    publish("faq.txt", "Pans have a warranty of two years.\n\nMugs have a warranty of one year.")
    assert len(search(database, "warranty")) == 2
    assert len(search(database, "warranty", limit=1)) == 1
    assert search(database, "warranty on mugs") == [
        Passage("faq.txt", "faq", None, "Mugs have a warranty of one year.")
    ]


def test_the_asked_language_is_preferred_and_the_other_fills_its_gaps(database, publish):
    publish("en.md", "You can return items within 30 days.")
    publish("zh.md", "三十天内可以退货。\n\n电器保修一年。")
    assert [passage.source for passage in search(database, "can I return it", "en")] == ["en.md"]
    assert [passage.source for passage in search(database, "能退吗", "zh")] == ["zh.md"]
    assert [passage.text for passage in search(database, "is there a warranty", "en")] == ["电器保修一年。"]


def test_subjects_outside_the_table_of_synonyms_are_found_by_their_words(database, publish):
    publish("faq.txt", "门店可以租帐篷，押金300元。\n\nAssembly of furniture is $40.\n\n七天内可以退货。")
    assert "押金" in search(database, "租帐篷押金多少", "zh")[0].text
    assert "Assembly" in search(database, "do you assemble furniture?")[0].text


def test_a_page_that_only_gives_a_number_still_answers_how_to_reach_the_shop(database, publish):
    publish("faq.txt", "七天内可以退货。\n\n请拨400-000-0000，每天8:30至23:00。")
    assert search(database, "电话多少", "zh") == search(database, "几点下班", "zh") != []


def test_an_import_through_another_connection_is_noticed(database, publish):
    publish("returns.md", "Return within 30 days.")
    assert "30 days" in search(database, "returns")[0].text
    other = Database(str(database.engine.url))
    publish("returns.md", "Return within 14 days.", into=other)
    other.close()
    assert "14 days" in search(database, "returns")[0].text
