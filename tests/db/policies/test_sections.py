from db.policies.sections import MAX_SECTION_CHARACTERS, Section, split_page


def parts(page):
    return [(section.heading, section.text) for section in split_page(page, "page")]


def test_the_top_heading_is_the_title_and_the_others_cut_sections():
    page = "# Returns\n\nWe like you.\n\n## Window\n\n30 days.\n\nNo more.\n\n### Sale items\n\n14 days."
    assert split_page(page, "page") == [
        Section("Returns", None, "We like you.", "en"),
        Section("Returns", "Window", "30 days.\nNo more.", "en"),
        Section("Returns", "Window / Sale items", "14 days.", "en"),
    ]


def test_a_page_with_several_top_headings_keeps_the_default_title():
    sections = split_page("# Returns\n30 days.\n# Shipping\nFree.", "faq")
    assert [(section.title, section.heading) for section in sections] == [
        ("faq", "Returns"),
        ("faq", "Shipping"),
    ]


def test_without_headings_each_paragraph_is_a_section_and_keeps_its_list():
    page = "You may return:\n\n1. pans\n2. mugs\n\nShipping is free on\nall orders."
    assert parts(page) == [("You may return:", "1. pans\n2. mugs"), (None, "Shipping is free on all orders.")]


def test_a_caption_in_a_text_file_heads_the_paragraph_under_it():
    page = "一、退货\n七天内可退。\n\n**问：包邮吗？**\n\n满99元包邮。"
    assert parts(page) == [("一、退货", "七天内可退。"), ("问：包邮吗？", "满99元包邮。")]


def test_a_page_without_blank_lines_is_cut_at_its_lines():
    assert parts("七天内可退。\r\n满99元包邮。") == [(None, "七天内可退。"), (None, "满99元包邮。")]


def test_a_page_of_short_lines_loses_none():
    assert parts("Free shipping\n\nNo returns") == [(None, "Free shipping\nNo returns")]


def test_markup_becomes_plain_text():
    page = (
        "## Fees\n**Free** &amp; `fast`, see [rates](https://example.com/r).\n\n"
        "|Zone|Fee|\n|-|-|\n|UK|£3|\n\n<div>Prices <b>may</b> change.</div>"
    )
    assert parts(page) == [
        (None, "Free & fast, see rates (https://example.com/r).\nZone | Fee\nUK | £3"),
        (None, "Prices may change."),
    ]


def test_what_a_reader_of_the_page_would_not_see_is_left_out():
    page = (
        "---\ndraft: true\n---\n<!-- push store credit -->\n\n<script>track()</script>\n\nReturns are free."
    )
    assert parts(page) == [(None, "Returns are free.")]


def test_a_long_section_is_cut_between_sentences_and_loses_nothing():
    text = "签收后三十天内可以退货。" * 200
    pieces = [piece for _, piece in parts(text)]
    assert "".join(pieces) == text
    assert all(len(piece) <= MAX_SECTION_CHARACTERS and piece.endswith("。") for piece in pieces)


def test_text_without_any_full_stop_is_still_cut():
    pieces = [piece for _, piece in parts("退" * 2000)]
    assert [len(piece) for piece in pieces] == [800, 800, 400]


def test_each_section_of_a_bilingual_page_has_its_own_language():
    page = "支持 PayPal 和 Apple Pay 付款。\n\nWe accept PayPal and Alipay (支付宝)."
    assert [section.language for section in split_page(page, "page")] == ["zh", "en"]
