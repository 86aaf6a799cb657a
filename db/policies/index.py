"""Ranking passages against a question: BM25, with titles and headings counting for more than text."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from db.policies.terms import Kind, Term, terms_of
from db.tables import PolicySection

_WEIGHTS = {Kind.SUBJECT: 1.0, Kind.ASPECT: 0.7, Kind.WORD: 0.7, Kind.WORDING: 0.25}
_SATURATION = 1.2  # BM25's k1
_LENGTH_PENALTY = 0.5  # BM25's b
_TITLE_BONUS = 0.4
_HEADING_BONUS = 0.8
_OPENING_BONUS = 0.3  # a page opens with its general rule, which is what a general question wants
_OTHER_LANGUAGE = 0.5
_NEARLY_AS_GOOD = 0.85


@dataclass(frozen=True)
class Passage:
    source: str
    title: str
    heading: str | None
    text: str


class Index:
    def __init__(self, sections: Sequence[PolicySection]) -> None:
        self._passages = [Passage(row.source, row.title, row.heading, row.text) for row in sections]
        self._languages = [row.language for row in sections]
        self._headings = [set(terms_of(row.heading or "")) for row in sections]
        self._strengths: dict[Term, dict[int, float]] = defaultdict(dict)
        texts = [Counter(terms_of(row.text)) for row in sections]
        usual_length = fmean([1, *(text.total() for text in texts)])
        for position, (row, heading, text) in enumerate(zip(sections, self._headings, texts, strict=True)):
            title = set(terms_of(row.title))
            opens_page = position == 0 or sections[position - 1].source != row.source
            damping = _SATURATION * (1 + _LENGTH_PENALTY * (text.total() / usual_length - 1))
            for term in {*title, *heading, *text}:
                self._strengths[term][position] = (
                    text[term] / (text[term] + damping)
                    + (_TITLE_BONUS + _OPENING_BONUS * opens_page) * (term in title)
                    + _HEADING_BONUS * (term in heading)
                )

    def search(self, question: str, language: str) -> list[Passage]:
        """The passage that fits best, then those in the same language that are nearly as good."""
        scores = self._scores(set(terms_of(question)), language)
        ranked = sorted(scores, key=lambda position: (-scores[position], position))
        return [
            self._passages[position]
            for position in ranked
            if scores[position] >= _NEARLY_AS_GOOD * scores[ranked[0]]
            and self._languages[position] == self._languages[ranked[0]]
        ]

    def _scores(self, question: set[Term], language: str) -> dict[int, float]:
        matches: dict[int, dict[Term, float]] = defaultdict(dict)
        for term in question & self._strengths.keys():
            strengths = self._strengths[term]
            rarity = math.log(1 + len(self._passages) / len(strengths))
            for position, strength in strengths.items():
                matches[position][term] = _WEIGHTS[term.kind] * rarity * strength
        topic = {term for term in question if term.kind in (Kind.SUBJECT, Kind.WORD)}
        scores = {}
        for position, match in matches.items():
            if _fits(topic, topic & match.keys(), self._headings[position]):
                # Answering every part of a question beats matching one part in a heading.
                breadth = math.sqrt(math.fsum(_WEIGHTS[term.kind] for term in match))
                preference = 1 if self._languages[position] == language else _OTHER_LANGUAGE
                scores[position] = math.fsum(match.values()) * breadth * preference
        return scores


def _fits(topic: set[Term], shared: set[Term], heading: set[Term]) -> bool:
    """A passage must share a subject with the question, or most of its words. The heading counts twice."""
    if any(term.kind is Kind.SUBJECT for term in shared):
        return True
    return len(shared) + len(shared & heading) > len(topic) / 2
