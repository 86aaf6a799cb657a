"""Find the concepts in a message, so that 退钱 and "money back" count as the same thing."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from assistant.intents.wording import tokenize

_LONGEST_TERM = 6  # in tokens
_COURTESIES = frozenset({"hello", "thanks", "okay", "politeness"})

# Close enough for a dropped letter ("refnd"), but not for "wanted" to pass as "waited".
_SHORTEST_TYPO = 5
_TYPO_LIKENESS = 0.86


class Span(NamedTuple):
    tokens: list[str]
    concepts: tuple[str, ...]  # empty for a token that the lexicon doesn't list

    @property
    def is_pause(self) -> bool:
        return self.tokens in ([","], ["?"])


class Lexicon:
    def __init__(self, terms_by_concept: Mapping[str, Iterable[str]]) -> None:
        # Terms are kept without spaces, so "goodmorning" matches as well.
        self._concepts: dict[str, tuple[str, ...]] = {}
        self._words_by_initial: dict[str, list[str]] = {}
        for concept, terms in terms_by_concept.items():
            for term in terms:
                key = term.replace(" ", "")
                self._concepts[key] = (*self._concepts.get(key, ()), concept)
                if term == key and len(term) >= _SHORTEST_TYPO:
                    self._words_by_initial.setdefault(term[0], []).append(term)
        self._concepts_of_typo = lru_cache(maxsize=4096)(self._look_up_typo)

    def read(self, text: str) -> list[Span]:
        """The message in spans, without its courtesies unless it has little else to say."""
        spans = list(self._split(tokenize(text)))
        rest = [span for span in spans if _COURTESIES.isdisjoint(span.concepts)]
        words = [span for span in rest if not span.is_pause]
        if len(words) < 4 and all(span.concepts in ((), ("question",)) for span in words):
            return spans
        while rest[0].is_pause:
            del rest[0]
        return rest[:-1] if rest[-1].tokens == [","] else rest

    def _split(self, tokens: list[str]) -> Iterator[Span]:
        """The longest term wins, so 不退了 is a change of mind rather than a refund."""
        start = 0
        while start < len(tokens):
            for end in range(min(start + _LONGEST_TERM, len(tokens)), start, -1):
                if concepts := self._concepts.get("".join(tokens[start:end]), ()):
                    break
            if not concepts and len(tokens[start]) >= _SHORTEST_TYPO:
                concepts = self._concepts_of_typo(tokens[start])
            yield Span(tokens[start:end], concepts)
            start = end

    def _look_up_typo(self, word: str) -> tuple[str, ...]:
        candidates = self._words_by_initial.get(word[0], [])
        jumbled = [term for term in candidates if len(term) == len(word) and sorted(term) == sorted(word)]
        matches = jumbled or get_close_matches(word, candidates, n=1, cutoff=_TYPO_LIKENESS)
        return self._concepts[matches[0]] if matches else ()
