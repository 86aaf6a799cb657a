"""Turning Chinese or English text into the terms that questions and pages are matched on."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from enum import Enum, auto
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby, pairwise
from typing import NamedTuple

import snowballstemmer  # type: ignore[import-untyped]

from prompts.spelling import simplified

_TOKEN = re.compile(r"[a-z0-9]+|[\u3400-\u9fff]|[,.;:?!。、\n]")
# Adverbs go too, since they split phrases: "how long does delivery usually take".
_UNSAID = re.compile(r"['’]|\b(?:usually|normally|typically|generally|roughly|actually)\b|一般|通常|大[概约]")
_LONGEST_PHRASE = 5  # in tokens


class Kind(Enum):
    SUBJECT = auto()  # a group of synonyms, such as "refund"
    ASPECT = auto()  # a group of ways to ask, such as "how long"
    WORD = auto()  # an English stem or two Chinese characters, outside the table of synonyms
    WORDING = auto()  # the synonym that was actually used


class Term(NamedTuple):
    kind: Kind
    text: str


# A page often gives an answer without naming the question: a price, a phone number, opening hours.
_SHAPES = {
    Term(Kind.ASPECT, "cost"): re.compile(r"[$£€¥] ?\d|\d ?元"),
    Term(Kind.ASPECT, "time"): re.compile(r"\d ?[天日]"),
    Term(Kind.SUBJECT, "contact"): re.compile(r"\d{3}[- ]\d{3,4}[- ]?\d{4}|\w@\w"),
    Term(Kind.SUBJECT, "hours"): re.compile(r"\d(?::\d\d|点| ?am) ?(?:[-–—~至到]|to) ?\d"),
}


def terms_of(text: str) -> list[Term]:
    text = unicodedata.normalize("NFKC", text).lower()
    tokens, phrases = _tokens(text), _phrases()
    terms = [term for term, shape in _SHAPES.items() if shape.search(text)]
    rest: list[str] = []  # tokens in no phrase, with a blank wherever one was taken out
    covered = 0
    for start, token in enumerate(tokens):
        # Phrases may overlap, as 多久到 and 到账 do, but one that lies within another doesn't count.
        for end in range(min(start + _LONGEST_PHRASE, len(tokens)), max(start, covered), -1):
            if tokens[start:end] in phrases:
                terms += phrases[tokens[start:end]]
                covered = end
                break
        rest.append("" if start < covered else token)
    for is_chinese, group in groupby(rest, key=lambda token: token >= "\u3400"):
        run = list(group)
        # Chinese has no spaces, and most of its words are two characters long.
        words = map("".join, pairwise(run)) if is_chinese else filter(str.isalnum, run)
        terms += (Term(Kind.WORD, word) for word in words)
    return terms


def _tokens(text: str) -> tuple[str, ...]:
    """English stems, single Simplified characters, and the punctuation that no phrase may span."""
    text = _UNSAID.sub("", text)
    text = simplified(" ".join(_TOKEN.findall(text)))
    return tuple(_stem(token) if token.isascii() else token for token in text.split(" ") if token)


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))  # a stemmer can't be shared by threads


@cache
def _phrases() -> dict[tuple[str, ...], set[Term]]:
    """The terms that each phrase stands for; for filler, none."""
    table = tomllib.loads(files(__package__).joinpath("synonyms.toml").read_text(encoding="utf-8"))
    phrases = defaultdict(
        set, {_tokens(phrase.strip()): set[Term]() for phrase in table["filler"].split(",")}
    )
    for kind, groups in ((Kind.SUBJECT, table["subjects"]), (Kind.ASPECT, table["aspects"])):
        for name, synonyms in groups.items():
            for phrase in synonyms.split(","):
                tokens = _tokens(phrase.strip())
                phrases[tokens].add(Term(kind, name))
                if len(wording := " ".join(tokens)) > 1:  # a lone 退 says no more than its subject does
                    phrases[tokens].add(Term(Kind.WORDING, wording))
    return dict(phrases)
