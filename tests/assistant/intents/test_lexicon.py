import pytest

from assistant.intents.examples import read_concepts
from assistant.intents.lexicon import Lexicon

LEXICON = Lexicon(
    {
        "hello": ["你好", "good morning"],
        "refund": ["退", "refund", "money back"],
        "keep": ["不退"],
        "money": ["money back"],
        "still": ["waited"],
    }
)


def concepts_in(text):
    return [concept for span in LEXICON.read(text) for concept in span.concepts]


def test_the_longest_term_wins():
    assert concepts_in("我不退了") == ["keep"]


def test_a_term_can_have_two_concepts():
    assert concepts_in("my money back") == ["refund", "money"]


@pytest.mark.parametrize("typo", ["refnd", "refudn", "reffund"])
def test_a_slip_of_the_finger_keeps_its_concept(typo):
    assert concepts_in(typo) == ["refund"]


def test_a_similar_word_is_not_a_typo():
    assert concepts_in("wanted") == []


def test_a_courtesy_counts_only_when_it_is_the_message():
    assert LEXICON.read("你好，退吧") == LEXICON.read("退吧")
    assert concepts_in("good morning!") == ["hello"]


def test_every_shipped_term_is_written_so_that_it_can_match():
    concepts = read_concepts()
    lexicon = Lexicon(concepts)
    unreachable = [
        term
        for concept, terms in concepts.items()
        for term in terms
        if not any(concept in span.concepts for span in lexicon.read(f"zz {term}"))
    ]
    assert unreachable == []
